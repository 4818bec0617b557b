// Says which project the page is in and whose key it has, and lets the user change both.

import { changeKey, knownRights, offers } from "./api.js";
import { card, el, fill, options, word } from "./dom.js";
import { DEFAULT, enterAsOwner, forgetKey, hidesOwnersKey, keyInUse, PROJECT } from "./project.js";
import { link } from "./state.js";

const element = document.getElementById("account");
let [projects, drawn] = [[], null];

const button = (id, label, onclick) => el("button", { id, type: "button", class: "quiet", onclick }, label);

export const keyOffer = (...message) => card(message, el("button", { type: "button", onclick: changeKey }, knownRights()?.role ? "Use another key" : "Enter a key"));

// A link to "Train", for a key that may train.
export const trainLink = (text, before = "", after = "") => offers("write") && [before, link({ view: "train" }, text), after];

// A new page has nothing of what the key has shown. The user may still choose to stay, to save their work.
function forget() {
  forgetKey();
  location.reload();
}

function switcher() {
  const onchange = () => {
    const chosen = select.value;
    // The user may stay, or come back to this page as it is now.
    select.value = PROJECT;
    enterAsOwner(chosen);
  };
  const select = el("select", { id: "project", onchange }, options(projects));
  select.value = PROJECT;
  return [el("label", { for: select.id }, "Project"), select];
}

function identity({ role, name }) {
  if (role) return el("span", {}, "Key: ", el("strong", {}, name && name !== role ? [word(name), ` (${role})`] : role));
  if (keyInUse()) return el("span", { class: "error", role: "alert" }, "Your key is not accepted here. It may have been revoked.");
  return el("span", {}, "No key. A key may show more.");
}

// `names` are those of all the projects, which only the owner gets.
export function showAccount(names = projects) {
  const rights = knownRights() ?? {};
  projects = names;
  const state = JSON.stringify([rights, projects, !keyInUse(), hidesOwnersKey()]);
  if (state === drawn) return;
  drawn = state;
  const [isOwner, focused] = [rights.role === "owner", element.contains(document.activeElement) && document.activeElement.id];
  const place = isOwner && projects.length > 1 ? switcher() : PROJECT !== DEFAULT && el("span", {}, "Project ", el("strong", {}, PROJECT));
  const manage = isOwner && el("a", { id: "manage", href: "?view=projects" }, "Projects and keys");
  fill(
    element,
    el("div", {}, place, rights.base && el("span", {}, "builds on ", el("strong", {}, rights.base)), manage),
    el("div", {}, rights.project && identity(rights), button("change-key", keyInUse() ? "Change key" : "Give a key", changeKey), keyInUse() && button("forget-key", hidesOwnersKey() ? "Back to the owner's key" : "Forget key", forget)),
  );
  // The owner of a single project has little use for all this.
  document.querySelector(place || (rights.project && !isOwner) ? "header" : "footer").prepend(element);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}
