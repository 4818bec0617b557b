// Glossary: its entries, import and export, and the history.

import { download, ensureAccess, get, post } from "./api.js";
import { action, badge, card, count, el, field, muted, table, when, word } from "./dom.js";
import { choice, form, FORMATS, kept, row } from "./forms.js";
import { importCard } from "./importing.js";
import { go, link, redraw, sourceLink, targetLink } from "./state.js";

const PAGE = 25;

export async function render({ src, tgt, search, page }) {
  const [pair, number] = [{ src, tgt }, Math.max(1, parseInt(page) || 1)];
  const [found, { changes }] = await Promise.all([get("glossary", { ...pair, search, newest: true, offset: (number - 1) * PAGE, limit: PAGE }), get("glossary/history", { ...pair, limit: 10 })]);
  return [kept(`entry ${src} ${tgt}`, () => entryCard(pair)), entries(pair, found, search, number), kept(`files ${src} ${tgt}`, () => [importCard(pair), exportCard(pair)]), history(pair, changes)];
}

async function write(path, body) {
  await ensureAccess("write");
  await post(path, body);
  redraw();
}

function entryCard(pair) {
  const [source, target] = [0, 1].map(() => el("input", { dir: "auto", maxlength: 256, required: true }));
  const [state, note] = [choice({ approved: "approved", rejected: "rejected" }), el("input", { dir: "auto", maxlength: 2000 })];
  const submit = async (sent) => {
    await write("glossary", { ...pair, entries: [{ source: source.value, target: target.value, state: state.value, note: note.value || null }] });
    sent.reset();
    source.focus();
  };
  const inputs = row(field(`Term in ${pair.src}`, source), field(`Term in ${pair.tgt}`, target), field("State", state), field("Note", note));
  return card(el("h2", {}, `The ${pair.src}–${pair.tgt} glossary`), muted("Approved translations come first, and rejected ones never appear, in both directions."), form("Save the entry", "Saving…", inputs, submit));
}

const fieldsOf = (entry) => Object.entries(entry.fields).map(([name, value]) => muted(word(name), ": ", word(value)));

function entries(pair, found, search, number) {
  const [input, failure] = [el("input", { id: "term", type: "search", dir: "auto", maxlength: 256, value: search }), el("div", { role: "status" })];
  const onsubmit = (event) => {
    event.preventDefault();
    go({ search: input.value.trim() });
  };
  const removal = ({ source, target }) => action(failure, "Removing…", () => write("glossary", { ...pair, entries: [{ source, target, state: "removed" }] }));
  const rows = found.entries.map((entry) => [sourceLink(entry.source), targetLink(entry.target), badge(entry.state), [word(entry.note), fieldsOf(entry)], el("button", { class: "quiet", onclick: removal(entry) }, "Remove")]);
  const pages = Math.ceil(found.total / PAGE);
  return card(
    el("h3", {}, `${count(found.total)} ${found.total === 1 ? "entry" : "entries"}`),
    el("form", { class: "row", onsubmit }, field("With a term that holds", input), el("button", { class: "quiet" }, "Search")),
    failure,
    rows.length > 0 && table("Entries", [pair.src, pair.tgt, "State", "Note", "Action"], rows),
    pages > 1 && row(number > 1 && link({ search, page: number - 1 }, "Previous"), `Page ${number} of ${pages}`, number < pages && link({ search, page: number + 1 }, "Next")),
  );
}

const stepOf = (step) => [word(step.source), " → ", word(step.target), `: ${step.after ?? "removed"}`];

function exportCard(pair) {
  const format = choice(FORMATS);
  const save = async () => muted(`Saved as ${await download("glossary/export", { ...pair, format: format.value })}.`);
  return card(el("h3", {}, "To a file"), muted("Edit a workbook and import it again: only your edits take effect."), form("Download", "Writing the file…", row(field("Format", format)), save));
}

function history(pair, changes) {
  const failure = el("div", { role: "status" });
  const summary = (change) => (change.added + change.changed + change.removed === 1 ? stepOf(change.steps[0]) : `${count(change.added)} added, ${count(change.changed)} changed, ${count(change.removed)} removed`);
  const undoing = (change) => el("button", { class: "quiet", onclick: action(failure, "Undoing…", () => write("glossary/undo", { ...pair, change: change.id })) }, "Undo");
  const rows = changes.map((change) => [when(change.time), word(change.action), summary(change), change.undone ? "undone" : undoing(change)]);
  return card(el("h3", {}, "The latest changes"), failure, rows.length ? table("History", ["When", "What", "Effect", "Action"], rows) : muted("None yet."));
}
