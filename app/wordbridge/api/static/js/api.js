// Calls the public API, and asks for a key when the server wants one.

import { askForKey, keyInLink, readKey } from "./key-dialog.js";
import { explained } from "./messages.js";
import { addressOf, DEFAULT, keepKey, keyInUse, PROJECT } from "./project.js";

// For each right that `GET /access` names, and for the owner's: the key that has it.
const WANTED = { read: "an API key", own: "an API key", review: "a key that may change the glossary", write: "a manager's key", owner: "the owner's key" };
const RIGHT_OF_ROLE = { reader: "own", reviewer: "review", manager: "write", owner: "owner" };
const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
// `rights` is the server's latest answer, and `accepted` its latest about a key that it took.
let [rights, accepted, checking, asking] = [null, null, null, null];

// The link that the server prints carries its key. It must not stay in the address, which may be shared.
function takeKeyFromLink() {
  const key = keyInLink(location);
  if (!key) return;
  keepKey(key);
  checking = null;
  history.replaceState(null, "", location.pathname + location.search);
}
takeKeyFromLink();
addEventListener("popstate", takeKeyFromLink);

export const changedOnDisk = (file) => `${file.name} has been changed or moved since you chose it. Choose it again.`;

async function send(path, query = {}, init = {}, key = keyInUse()) {
  const given = Object.entries(query).flatMap(([name, values]) => [values].flat().filter((value) => value != null).map((value) => [name, value]));
  const headers = { ...init.headers, ...(key && { authorization: `Bearer ${key}` }) };
  const response = await fetch(`${path}?${new URLSearchParams(given)}`, { ...init, headers }).catch(async () => {
    const isUnreadable = init.body instanceof File && (await init.body.stream().getReader().read().then(() => false, () => true));
    throw new Error(isUnreadable ? changedOnDisk(init.body) : "The server did not answer. Check that it is running, then try again.");
  });
  if (response.ok) return response;
  if (isAboutKey(response)) checking = null;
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
    await ensureAccess(RIGHT_OF_ROLE[error.parameters?.role] ?? error.parameters?.need ?? "own");
    return send(path, query, init);
  }
}

const asJson = (body) => ({ method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) });

export const get = async (path, query) => (await request(path, query)).json();
// For what the user has not asked for, and so must not be interrupted by.
export const getQuietly = async (path, query) => (await send(path, query)).json();
export const post = async (path, body) => (await request(path, {}, asJson(body))).json();
export const remove = (path, query) => request(path, query, { method: "DELETE" });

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

const allows = (given, scope) => (scope === "owner" ? given.role === "owner" : given[scope] === "allowed");
const rightsOf = async (key, project = PROJECT) => (await send(`${addressOf(project)}access`, {}, {}, key)).json();

function takeRights(key, given) {
  if (given.role) keepKey(key, given.role);
  const isOtherKey = rights !== null && (rights.role !== given.role || rights.name !== given.name);
  [rights, accepted] = [given, given.role ? given : key && accepted];
  dispatchEvent(new CustomEvent("rights-known", { detail: { isOtherKey } }));
  return given;
}

// Asks the server anew what the key in use may do.
export function checkKey() {
  const key = keyInUse();
  const asked = rightsOf(key).then(
    (given) => (key === keyInUse() ? takeRights(key, given) : (checking !== asked && checking) || checkKey()),
    (error) => {
      if (checking === asked) checking = null;
      throw error;
    },
  );
  return (checking = asked);
}

export const knownRights = () => rights;
export const hasAccess = async (scope) => allows(await (checking ?? checkKey()), scope);
// With no key all is offered, and asks for one. What a revoked key could do stays, with all that has been typed into it.
export const offers = (scope) => !accepted || allows(accepted, scope);

const sharedQuestion = (scope) => (asking ??= obtainKey(scope).finally(() => (asking = null)));

// `scope` is one of `WANTED`. Requests that are refused together share one question.
export async function ensureAccess(scope) {
  while (!(await hasAccess(scope))) {
    if (!(await sharedQuestion(scope))) throw new Error(`This needs ${WANTED[scope]}. Ask whoever runs the server for one, then try again.`);
  }
}

export const changeKey = () => sharedQuestion("own");

// Returns whether the user gave a key. It takes the place of the one in use only once it has been accepted.
async function obtainKey(scope) {
  const source = PROJECT === DEFAULT ? "The link that the server printed as it started has one." : `Whoever runs the server makes the keys of ${PROJECT}.`;
  const isRefused = keyInUse() && rights && !rights.role;
  const title = isRefused ? "Your key is not accepted" : rights?.role ? "Use another key" : "This server wants a key";
  let refusal = isRefused ? "It may have been revoked. What you have not saved stays on this page." : "";
  for (let text; (text = await askForKey(title, `${refusal} Enter ${WANTED[scope]}, or paste its link. ${source} The key is kept until this tab closes.`)); ) {
    try {
      return await tryKey(readKey(text), scope);
    } catch (error) {
      refusal = error.message.replace(/\.?$/, ".");
    }
  }
  return false;
}

// A key is shown only to the project that its link names. The owner's is good in this one too.
async function tryKey({ key, project }, scope) {
  const given = await rightsOf(key, project);
  if (!given.role) throw new Error("That key was not accepted.");
  if (project !== PROJECT && given.role !== "owner") {
    location.assign(`${addressOf(project)}#${new URLSearchParams({ key })}`);
    return false;
  }
  if (!allows(given, scope)) throw new Error(`That key is a ${given.role}'s, and may not do this.`);
  checking = Promise.resolve(takeRights(key, project === PROJECT ? given : await rightsOf(key)));
  return true;
}
