// Asks for a key, which may be pasted alone or in its link.

import { placeOf, PROJECT, ROOT } from "./project.js";

export const keyInLink = (address) => new URLSearchParams(address.hash.slice(1)).get("key");

// Returns the key and the project that it is for. The key of another server must not be sent to this one.
export function readKey(text) {
  if (!/^https?:\/\/|#key=/i.test(text)) return { key: text, project: PROJECT };
  const address = /^https?:/i.test(text) && URL.canParse(text) && new URL(text);
  if (!address || !keyInLink(address)) throw new Error("That link is not complete. It must begin with “http” and end with “#key=” and the key.");
  const { root, project } = placeOf(address);
  if (root !== ROOT) throw new Error("That link has another server's address. Open it in a new tab, or paste only the key after “#key=”.");
  return { key: keyInLink(address), project };
}

// Returns what was entered, or false if the user cancels.
export function askForKey(title, reason) {
  const [dialog, input] = ["key-dialog", "key"].map((id) => document.getElementById(id));
  document.getElementById("key-title").textContent = title;
  document.getElementById("key-reason").textContent = reason;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    const onclose = () => {
      resolve(dialog.returnValue === "use" && input.value.trim());
      input.value = "";
    };
    dialog.addEventListener("close", onclose, { once: true });
  });
}
