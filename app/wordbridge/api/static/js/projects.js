// Projects and keys, for the store's owner.

import { get, post, remove } from "./api.js";
import { action, badge, card, counted, el, field, fill, muted, noteList, table, when, word } from "./dom.js";
import { choice, clearing, form, kept, nameInput, row } from "./forms.js";
import { addressOf, DEFAULT, enterAsOwner, forgetProject, PROJECT } from "./project.js";
import { ask } from "./questions.js";

const HERE = "?view=projects";
const ROLES = { reader: "reader", reviewer: "reviewer", manager: "manager" };

// These outlive each drawing, since a new key cannot be shown a second time.
const [deletion, newKeys, revocation] = [el("div"), el("div"), el("div", { role: "status" })];

export async function render() {
  const [{ projects }, { keys }] = await Promise.all([get("projects"), get("keys")]);
  return [keysCard(keys), projectsCard(projects), kept("new project", newProjectCard)(projects)];
}

// Also after a failure, since the server may have done the work and only its reply was lost.
const showChange = () => dispatchEvent(new Event("projects-changed"));

function projectLink(name, query, text) {
  const onclick = (event) => {
    event.preventDefault();
    enterAsOwner(name, query);
  };
  return el("a", { href: addressOf(name) + query, onclick }, text);
}

function projectsCard(projects) {
  const cells = ({ name, base, pairs, keys, problem }) => [
    [projectLink(name, "", name), name === PROJECT && [" ", badge("count", "you are here")], problem && el("p", { class: "error" }, problem)],
    base && `builds on ${base}`,
    pairs.length ? pairs.join(", ") : el("span", { class: "muted" }, "no pairs of its own"),
    projectLink(name, HERE, counted(keys, "key")),
    el("div", { class: "actions" }, name !== DEFAULT && el("button", { class: "quiet", "aria-label": `Delete ${name}`, onclick: () => confirmDeletion(name) }, "Delete")),
  ];
  return card(el("h2", {}, "Projects"), muted("Each has its own pairs, glossaries, documents, jobs and keys."), deletion, table("Projects", ["Name", "Base", "Pairs", "Keys", "Action"], projects.map(cells), "stacking files"));
}

function confirmDeletion(name) {
  const [typed, failure] = [el("input", { required: true, autocomplete: "off", autocapitalize: "none", spellcheck: "false" }), el("div", { role: "status" })];
  const onsubmit = action(failure, "Deleting…", async () => {
    if (typed.value.trim() !== name) throw new Error(`That is not “${name}”. Nothing was deleted.`);
    await remove(`projects/${name}`, { confirm: name });
    forgetProject(name);
    if (name === PROJECT) return enterAsOwner(DEFAULT, HERE);
    box.replaceWith(el("p", { role: "status" }, `The project ${name} was deleted.`));
    showChange();
  });
  const warning = el("p", {}, el("strong", {}, `Delete ${name}?`), " This erases its pairs, documents, glossaries, jobs and keys, and cannot be undone.");
  const controls = row(field(`Type “${name}” to confirm`, typed), el("button", {}, "Delete the project"), el("button", { type: "button", class: "quiet", onclick: () => fill(deletion) }, "Keep it"));
  const box = el("form", { class: "notice", onsubmit }, warning, controls, failure);
  fill(deletion, box);
  typed.focus();
}

function newProjectCard() {
  const [name, base, warning] = [nameInput("acme"), el("select", { onchange: () => warn() }), el("div", { role: "status" })];
  const warn = () => fill(warning, base.value && el("p", { class: "notice" }, `All of ${base.value} can then be read from the new project, with any of its keys: the glossaries, the models, and the documents' sentences. Nothing flows back.`));
  const submit = async (sent) => {
    const clear = clearing(sent);
    const made = await post("projects", { name: name.value, base: base.value || null }).finally(showChange);
    clear();
    warn();
    return [el("p", {}, `The project ${made.name} was created. `, projectLink(made.name, "", "Open it"), ", or ", projectLink(made.name, HERE, "make its keys"), "."), noteList(made.notes)];
  };
  const about = muted("A project may build on a base, such as a general model. Lookups and checks then use both. Bases do not chain: a project that has a base cannot be one.");
  const element = card(el("h2", {}, "A new project"), about, form("Create the project", "Creating…", [row(field("Name of the project", name), field("Base (optional)", base)), warning], submit));
  return (projects) => {
    const [chosen, bases] = [base.value, projects.filter((one) => !one.base && !one.problem).map((one) => one.name)];
    fill(base, ["", ...bases].map((value) => el("option", { value }, value || "No base")));
    base.value = bases.includes(chosen) ? chosen : "";
    warn();
    return element;
  };
}

function keysCard(keys) {
  const cells = (key) => [word(key.name), badge("count", key.role), el("span", { class: "muted" }, when(key.created)), el("div", { class: "actions" }, revokeButton(key))];
  return card(
    el("h2", {}, `The keys of ${PROJECT}`),
    muted("A key opens this project only. The glossary's history names the key that made each change."),
    revocation,
    keys.length ? table("Keys", ["Name", "Role", "Made", "Action"], keys.map(cells), "stacking files") : el("p", {}, "None yet. The owner's key opens every project."),
    kept("new key", newKeyForm),
    newKeys,
  );
}

function revokeButton({ name }) {
  const onclick = action(revocation, "Revoking…", async () => {
    fill(revocation);
    const message = el("p", {}, el("strong", {}, "Revoke the key ", word(name), "?"), " It stops working at once, for all who have it. Their changes stay.");
    if ((await ask(message, { keep: "Keep it", revoke: "Revoke it" }, { takesFocus: true })) === "keep") return button.focus();
    fill(revocation, muted("Revoking…"));
    await remove(`keys/${encodeURIComponent(name)}`).finally(showChange);
    for (const box of [...newKeys.children]) if (box.dataset.name === name) box.remove();
    return muted("The key ", word(name), " was revoked.");
  });
  const button = el("button", { class: "quiet", "aria-label": `Revoke ${name}`, onclick }, "Revoke");
  return button;
}

function newKeyForm() {
  const [name, role] = [el("input", { required: true, dir: "auto", maxlength: 64, placeholder: "translators", autocomplete: "off" }), choice(ROLES)];
  const submit = async (sent) => {
    const clear = clearing(sent);
    const made = await post("keys", { name: name.value.trim(), role: role.value }).finally(showChange);
    clear();
    newKeys.prepend(shownOnce(made));
    newKeys.querySelector("button").focus();
  };
  const about = muted("A reader looks up, checks, and reads the glossary and the concordance. A reviewer also changes the glossary. A manager also uploads, runs jobs, removes documents and rolls back.");
  return form("Create the key", "Creating…", [row(field("Name of the key", name), field("Role", role)), about], submit);
}

function shownOnce({ name, role, key }) {
  const status = el("div", { role: "status" });
  const copyable = (label, value, buttonLabel) => {
    const input = el("input", { readonly: true, value, onfocus: () => input.select() });
    const onclick = async () => {
      input.select();
      // A page that is not served over HTTPS has no `clipboard`.
      const isCopied = (await navigator.clipboard?.writeText(value).then(() => true, () => false)) || document.execCommand("copy");
      fill(status, muted(isCopied ? "Copied." : "The browser did not copy it. It is selected, so copy it yourself."));
    };
    return el("div", { class: "row growing" }, field(label, input), el("button", { type: "button", class: "quiet", onclick }, buttonLabel));
  };
  const box = el(
    "div",
    { class: "notice new-key", "data-name": name },
    el("p", {}, el("strong", {}, "The new key ", word(name), ` (${role}) is shown only this once.`), " Anyone who has the link can use it."),
    // Behind a proxy, the server may not know the address at which its users reach it.
    copyable("Link to hand on", `${addressOf(PROJECT)}#key=${key}`, "Copy the link"),
    copyable("The key alone, for programs", key, "Copy the key"),
    status,
    el("p", {}, el("button", { type: "button", onclick: () => box.remove() }, "I have copied it")),
  );
  return box;
}
