// Glossary: its entries, import and export, and the history.

import { download, ensureAccess, get, offers, post } from "./api.js";
import { action, badge, card, count, counted, el, field, fill, muted, table, when, word } from "./dom.js";
import { choice, clearing, form, FORMATS, kept, row } from "./forms.js";
import { importCard } from "./importing.js";
import { pageOf, pager } from "./paging.js";
import { current, go, redraw, sourceLink, targetLink } from "./state.js";
import { asExpected, cleaned, entryText, isUntouched, stateName, termsText, writeEntry } from "./writing.js";

const [ENTRIES_A_PAGE, CHANGES_A_PAGE] = [25, 10];
const CHECKS = { "": "always", case: "only in this letter case", no: "never" };
const KINDS = { "": "All pairs", approved: "Approved", rejected: "Rejected", ignored: "Words that are not terms" };

export async function render({ src, tgt, search, state, page, changes }, _, store) {
  const pair = { src, tgt };
  const [found, past] = await Promise.all([
    pageOf(page, ENTRIES_A_PAGE, (part) => get("glossary", { ...pair, search, state, newest: true, ...part })),
    pageOf(changes, CHANGES_A_PAGE, (part) => get("glossary/history", { ...pair, ...part })),
  ]);
  const [editor, query] = [kept(`entry ${src} ${tgt}`, () => entryEditor(pair)), { search, state, page, changes }];
  const inherited = store.base && muted(`Only this project's entries are listed. The glossary of its base, ${store.base}, also answers in lookups and checks, unless an entry here says otherwise.`);
  const mayChange = offers("review");
  return [
    mayChange ? editor.element : el("h2", {}, `The ${src}–${tgt} glossary`),
    el("div", { class: "grid transfers" }, mayChange && kept(`import ${src} ${tgt}`, () => importCard(pair)), kept(`export ${src} ${tgt}`, () => exportCard(pair))),
    entries(pair, found, query, mayChange && editor, inherited),
    history(pair, past, query, mayChange),
  ];
}

// A write may end after the user has gone to another view, which is then left alone.
const showChange = () => current().view === "glossary" && redraw();

function fitToText(area) {
  area.style.height = "auto";
  area.style.height = `${area.scrollHeight + area.offsetHeight - area.clientHeight}px`;
}

const growingText = (more, text) => el("textarea", { rows: 1, dir: "auto", oninput: ({ target }) => fitToText(target), ...more }, text);

// One form adds entries and corrects them.
function entryEditor(pair) {
  const [source, target] = [0, 1].map(() => el("input", { dir: "auto", maxlength: 256, required: true }));
  const [state, note] = [choice({ approved: "approved", admitted: "admitted, but not preferred", rejected: "rejected", ignored: "not a term" }), growingText({ maxlength: 2000 })];
  const [about, more] = [el("div"), el("div", { class: "texts" })];
  const checked = choice(CHECKS);
  // An admitted translation is an approved one with this field.
  const mark = `admitted (${pair.tgt})`;
  let [edited, fields] = [null, []];
  const followState = () => (target.disabled = checked.disabled = state.value === "ignored");
  state.addEventListener("change", followState);

  function edit(entry) {
    edited = entry;
    [source.value, target.value, state.value, note.value] = [entry?.source ?? "", entry?.target ?? "", entry?.state ?? "approved", entry?.note ?? ""];
    // The setting is the field `check`. One that a file spelled in another way is edited as any other field.
    const held = Object.entries(entry?.fields ?? {}).filter(([name, value]) => name !== mark || value !== "yes");
    if (entry?.state === "approved" && entry.fields[mark] === "yes") state.value = "admitted";
    const others = held.filter(([name, value]) => name !== "check" || !Object.hasOwn(CHECKS, value));
    checked.value = others.length < held.length ? entry.fields.check : "";
    fields = others.map(([name, value]) => [name, growingText({}, value)]);
    fill(more, fields.map(([name, input]) => field(word(name), input)));
    fill(about, entry && el("p", { class: "notice" }, "Correcting ", termsText(entry), ". ", el("button", { type: "button", class: "quiet", onclick: () => edit(null) }, "Cancel")));
    followState();
    element.querySelectorAll("textarea").forEach(fitToText);
    (entry?.target ? target : source).focus();
  }

  // Returns the entry as it is filled in, and what the glossary should have if no one else has changed it.
  function planned() {
    const entry = { source: cleaned(source.value), target: target.disabled ? "" : cleaned(target.value), state: state.value, note: edited ? note.value : note.value || null };
    const absent = { source: entry.source, target: entry.target, state: null };
    const values = Object.fromEntries(fields.map(([name, input]) => [name, input.value]));
    if (checked.value && !checked.disabled) values.check = checked.value;
    else if (edited?.fields.check) values.check ??= "";
    if (entry.state === "admitted") [entry.state, values[mark]] = ["approved", "yes"];
    else if (edited?.fields[mark] && entry.state === "approved") values[mark] ??= "";
    if (Object.keys(values).length) entry.fields = values;
    if (!edited) return [entry, [absent]];
    if (entry.source === edited.source && entry.target === edited.target) return [entry, [asExpected(edited)]];
    return [{ ...entry, replaces: { source: edited.source, target: edited.target } }, [asExpected(edited), absent]];
  }

  const submit = async (sent) => {
    const [[entry, expected], before, clear] = [planned(), edited, clearing(sent)];
    const { change, agreed, wereAsked } = before && isUntouched(entry, before) ? {} : await writeEntry(pair, entry, expected, { edited: before });
    if (edited === before && (change || !wereAsked) && clear()) edit(null);
    showChange();
    return change ? muted(agreed ? "The glossary already had " : "Saved ", entryText(entry), ".") : muted("Nothing was changed.");
  };
  const inputs = [about, el("div", { class: "row growing" }, field(`Term in ${pair.src}`, source), field(`Term in ${pair.tgt}`, target), field("State", state), field("Check it", checked)), field("Note", note), more];
  const element = card(el("h2", {}, `The ${pair.src}–${pair.tgt} glossary`), muted("Approved translations come first, and rejected ones never appear, in both directions."), form("Save the entry", "Saving…", inputs, submit));
  return { element, edit };
}

const fieldsOf = (entry) => Object.entries(entry.fields).map(([name, value]) => muted(word(name), ": ", word(value)));

// There is no `editor` for a key that may only read.
function entries(pair, found, query, editor, inherited) {
  const [input, failure] = [el("input", { id: "term", type: "search", dir: "auto", maxlength: 256, value: query.search }), el("div", { role: "status" })];
  const onsubmit = (event) => {
    event.preventDefault();
    go({ search: input.value.trim(), state: kind.value });
  };
  const kind = Object.assign(choice(KINDS), { id: "kind", value: query.state ?? "", onchange: onsubmit });
  const removal = (entry) =>
    action(failure, "Removing…", async () => {
      await writeEntry(pair, { source: entry.source, target: entry.target, state: "removed" }, [asExpected(entry)]);
      showChange();
    });
  const rows = found.entries.map((entry) => [
    sourceLink(entry.source),
    entry.target && targetLink(entry.target),
    badge(entry.state, stateName(entry.state)),
    [entry.note && word(entry.note), fieldsOf(entry)],
    ...(editor ? [el("div", { class: "actions" }, el("button", { class: "quiet", onclick: () => editor.edit(entry) }, "Edit"), el("button", { class: "quiet", onclick: removal(entry) }, "Remove"))] : []),
  ]);
  return card(
    el("h3", {}, counted(found.total, "entry", "entries")),
    inherited,
    el("form", { class: "row", onsubmit }, field("Show", kind), field("With a term that holds", input), el("button", { class: "quiet" }, "Search")),
    pager(found, "page", query),
    failure,
    rows.length > 0 && table("Entries", [pair.src, pair.tgt, "State", "Note", ...(editor ? ["Action"] : [])], rows, editor ? "stacking" : "stacking plain"),
  );
}

function exportCard(pair) {
  const format = choice({ ...FORMATS, pairs: "Plain pairs (DeepL and other engines)" });
  const others = el("input", { placeholder: "es, ru", maxlength: 200 });
  const targets = () => [pair.tgt, ...others.value.toLowerCase().split(/[\s,;]+/).filter(Boolean)].join(",");
  const save = async () => muted(`Saved as ${await download("glossary/export", { ...pair, tgt: targets(), format: format.value })}.`);
  return card(el("h3", {}, "To a file"), muted("A workbook can be edited and imported again: only the edits take effect."), form("Download", "Writing the file…", row(field("Format", format), field("More languages", others)), save));
}

function effectOf({ added, changed, removed, steps }) {
  const outcome = ({ before, after, differences }) => (before !== after ? stateName(after ?? "removed") : differences.length ? `${differences.map((one) => one.name).join(", ")} changed` : `still ${stateName(after)}`);
  if (added + changed + removed <= 2) return steps.map((step) => el("div", {}, termsText(step), `: ${outcome(step)}`));
  return `${count(added)} added, ${count(changed)} changed, ${count(removed)} removed`;
}

function history(pair, past, query, mayUndo) {
  const failure = el("div", { role: "status" });
  const undoing = (change) =>
    action(failure, "Undoing…", async () => {
      await ensureAccess("review");
      // If it has been undone elsewhere, the new history shows that.
      await post("glossary/undo", { ...pair, change: change.id }).catch((error) => error.status === 404 || Promise.reject(error));
      showChange();
    });
  const rows = past.changes.map((change) => [
    [el("span", { class: "muted" }, `${change.id}. `), word(change.action)],
    effectOf(change),
    change.author ? word(change.author) : "–",
    el("span", { class: "muted" }, when(change.time)),
    el("div", { class: "actions" }, change.undone ? badge("count", "undone") : mayUndo && el("button", { class: "quiet", onclick: undoing(change) }, "Undo")),
  ]);
  return card(el("h3", {}, "History"), pager(past, "changes", query), failure, rows.length ? table("History", ["Change", "Effect", "Author", "When", mayUndo ? "Action" : "State"], rows, "stacking") : muted("No changes yet."));
}
