// Calls the public API, and asks for a key when the server wants one.

import { explained } from "./messages.js";

const KEY = "wordbridge-key";
const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
let [rights, asking] = [null, null];

// The link that the server prints carries its key. It must not stay in the address, which may be shared.
function takeKeyFromLink() {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (!key) return;
  sessionStorage.setItem(KEY, key);
  rights = null;
  history.replaceState(null, "", location.pathname + location.search);
}
takeKeyFromLink();
addEventListener("popstate", takeKeyFromLink);

async function send(path, query = {}, init = {}, key = sessionStorage.getItem(KEY)) {
  const given = Object.entries(query).flatMap(([name, values]) => [values].flat().filter((value) => value != null).map((value) => [name, value]));
  const headers = { ...init.headers, ...(key && { authorization: `Bearer ${key}` }) };
  const response = await fetch(`${path}?${new URLSearchParams(given)}`, { ...init, headers }).catch(() => {
    throw new Error("The server did not answer. Check that it is running, then try again.");
  });
  if (response.ok) return response;
  if (isAboutKey(response)) rights = null;
  const body = await response.json().catch(() => ({}));
  const message = body.code ? explained(body) : `The server answered ${response.status}. Try again in a moment.`;
  throw Object.assign(new Error(message), { status: response.status, code: body.code, parameters: body.parameters, wait: Number(response.headers.get("retry-after")) });
}

export const isAboutKey = ({ status }) => status === 401 || status === 403;

// The server's keys may change under an open tab. The user is then asked for one, and the request is sent again.
async function request(path, query, init) {
  try {
    return await send(path, query, init);
  } catch (error) {
    if (!isAboutKey(error) || !error.code) throw error;
    await ensureAccess(error.parameters.need ?? "write");
    return send(path, query, init);
  }
}

const asJson = (body) => ({ method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) });

export const get = async (path, query) => (await request(path, query)).json();
// For what the user has not asked for, and so must not be interrupted by.
export const getQuietly = async (path, query) => (await send(path, query)).json();
export const post = async (path, body) => (await request(path, {}, asJson(body))).json();
export const remove = (path) => request(path, {}, { method: "DELETE" });

export async function sendFile(path, file, query) {
  const init = { method: "POST", headers: { "content-type": "application/octet-stream" }, body: file };
  return (await request(path, query, init)).json();
}

// For long work, which a rate limit should slow down but not end.
export async function patiently(ask) {
  for (;;) {
    try {
      return await ask();
    } catch (error) {
      if (error.status !== 429) throw error;
      await pause(error.wait || 5);
    }
  }
}

// Returns the upload's id. A long name keeps its end, which tells the file's kind.
export const upload = async (file, encoding) => file && (await patiently(() => sendFile("uploads", file, { name: file.name.slice(-200), encoding }))).id;

// What each of these refusals is about.
const OPTION_REFUSED = { "outdated-version": "guess", "language-replaced": "examples" };

// Asks for guesses, and for examples if the key allows. What a version cannot give is left out, and the answer says why.
export async function guessing(ask, wanted = { guess: true }) {
  const options = { examples: await hasAccess("own"), ...wanted };
  try {
    return await ask(options);
  } catch (error) {
    const refused = OPTION_REFUSED[error.code];
    if (!options[refused]) throw error;
    return { ...(await guessing(ask, { ...options, [refused]: false })), refusal: error.message };
  }
}

// Through a blob, because a plain link could not carry the key.
export async function download(path, query, body, namePrefix = "") {
  const response = await request(path, query, body && asJson(body));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = namePrefix + response.headers.get("content-disposition").split('"')[1];
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  return link.download;
}

export const hasAccess = async (scope) => (rights ??= await getQuietly("access"))[scope] === "allowed";

// `scope` is "read", "own" or "write". Requests that are refused together share one question.
export async function ensureAccess(scope) {
  while (!(await hasAccess(scope))) await (asking ??= obtainKey(scope).finally(() => (asking = null)));
}

// A key takes the place of the one in use only once it has been accepted.
async function obtainKey(scope) {
  const wanted = scope === "write" ? "a key that may write" : "an API key";
  for (let tries = 0; ; tries++) {
    const key = await askForKey(`${tries ? "That key was not accepted. " : ""}Enter ${wanted}. The link that the server printed as it started has one. It is kept until this tab closes.`);
    if (!key) throw new Error(`This needs ${wanted}. Ask whoever runs the server for one, then try again.`);
    const offered = await (await send("access", {}, {}, key)).json();
    if (offered[scope] === "allowed") {
      sessionStorage.setItem(KEY, key);
      rights = offered;
      return;
    }
  }
}

function askForKey(reason) {
  const [dialog, input] = ["key-dialog", "key"].map((id) => document.getElementById(id));
  document.getElementById("key-reason").textContent = reason;
  input.value = dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "use" && input.value.trim()), { once: true });
  });
}
