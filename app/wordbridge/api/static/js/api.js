// Calls the public API, and asks for a key when the server wants one.

const KEY = "wordbridge-key";

async function request(path, query = {}, init = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null);
  const key = sessionStorage.getItem(KEY);
  const headers = { ...init.headers, ...(key && { authorization: `Bearer ${key}` }) };
  const response = await fetch(`${path}?${new URLSearchParams(given)}`, { ...init, headers }).catch(() => {
    throw new Error("The server did not answer. Check that it is running, then try again.");
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => ({}));
  const message = body.detail ?? `The server answered ${response.status}. Try again in a moment.`;
  throw Object.assign(new Error(message), { status: response.status });
}

const asJson = (body) => ({ method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) });

export const get = async (path, query) => (await request(path, query)).json();
export const post = async (path, body) => (await request(path, {}, asJson(body))).json();
export const remove = (path) => request(path, {}, { method: "DELETE" });

export async function sendFile(path, file, query) {
  const init = { method: "POST", headers: { "content-type": "application/octet-stream" }, body: file };
  return (await request(path, query, init)).json();
}

// A version from an earlier release cannot guess. It is then asked again without, and the answer says why.
export async function guessing(ask) {
  try {
    return await ask({ guess: true });
  } catch (error) {
    if (error.status !== 409) throw error;
    return { ...(await ask({})), refusal: error.message };
  }
}

// Through a blob, because a plain link could not carry the key.
export async function download(path, body) {
  const response = await request(path, {}, body && asJson(body));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = response.headers.get("content-disposition").split('"')[1];
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  return link.download;
}

// `scope` is "read" or "write".
export async function ensureAccess(scope) {
  for (let tries = 0; ; tries++) {
    const state = (await get("access"))[scope];
    if (state === "allowed") return;
    if (state === "closed") throw new Error("This server takes no changes until WORDBRIDGE_WRITE_KEY is set on it.");
    const wanted = scope === "read" ? "an API key" : "a key that may write";
    const key = await askForKey(`${tries ? "That key was not accepted. " : ""}Enter ${wanted}. It is kept until this tab closes.`);
    if (!key) throw new Error(`This needs ${wanted}. Ask whoever runs the server for one, then try again.`);
    sessionStorage.setItem(KEY, key);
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
