// The served version of a pair under "From documents": its terms to download, and its documents to remove.

import { download, ensureAccess, get, getQuietly, hasAccess, offers, post } from "./api.js";
import { action, badge, card, count, counted, el, field, fill, list, muted, noteList, problem, table, when, word } from "./dom.js";
import { choice, FORMATS, kept, row } from "./forms.js";
import { jobNote, start } from "./jobs.js";
import { pageOf, pager } from "./paging.js";
import { ask } from "./questions.js";
import { current, go, link, redraw } from "./state.js";

const [SHOWN_CHANGES, DOCUMENTS_A_PAGE] = [30, 20];
// A workbook shows a term's other translations beside it. Any other format gets the first alone.
const WORKBOOK_ANSWERS = 4;

// It stands outside the pair's cards, since a removal may leave nothing of the pair.
const removals = el("div", { role: "status" });
export const forgetRemovals = () => fill(removals);

export async function servedDocuments(state, pair) {
  const failed = (error) => card(el("h2", {}, "The pair's documents did not load"), problem(error), el("button", { onclick: redraw }, "Try again"));
  return [removals, pair?.version && (await cards(state, pair).catch(failed))];
}

async function cards({ src, tgt, page }, pair) {
  // With no key, only pairs without documents are listed.
  if (!(await hasAccess("own"))) return null;
  const [served, { jobs }] = await Promise.all([get("documents", { src, tgt }), getQuietly("jobs", { limit: 50 }).catch(() => ({ jobs: [] }))]);
  if (!served.documents.length) return null;
  const outcomes = jobs.filter((job) => job.outcome?.version === served.version).map((job) => job.outcome);
  return [termsCard({ src, tgt }, served, outcomes), await documentsCard({ src, tgt }, served, page)];
}

// `outcomes` are those of the jobs that ended at this version, newest first. The oldest made it.
function termsCard(pair, { version, documents, segments, verdict }, outcomes) {
  const hasEarlier = documents.some((one) => one.added !== documents[0].added || one.replaces.length > 0);
  const warnings = [...(outcomes[0]?.skipped ?? []), ...(segments ? leftOut(segments) : [])];
  return card(
    el("h2", {}, `The terms, ${pair.src} to ${pair.tgt} `, verdict && badge(verdict.status)),
    verdict?.reasons.map((reason) => el("p", {}, reason)),
    muted(`This is the served version, ${version}. `, link({ view: "judge" }, "See all versions")),
    warnings.length > 0 && [el("h3", {}, "What was left out"), noteList(shortened(warnings), "What was left out")],
    outcomes.length > 0 && changes(outcomes.at(-1)),
    downloads(pair, hasEarlier),
    offers("review") && el("p", {}, link({ view: "review", word: null }, "Review the terms")),
  );
}

const shortened = (texts) => (texts.length > SHOWN_CHANGES ? [...texts.slice(0, SHOWN_CHANGES), `And ${count(texts.length - SHOWN_CHANGES)} more.`] : texts);

function leftOut({ unpaired_documents, runs, left_out, superseded }) {
  const numbers = (one) => `${one.count > 1 ? "units" : "unit"} ${one.first_units.join(", ")}${one.count > one.first_units.length ? " and more" : ""}`;
  return [
    ...runs.map((run) => `${run.document}: units ${count(run.first_unit)} to ${count(run.last_unit)} were left out, because their two sides do not correspond.`),
    ...left_out.map((one) => `${one.document}: ${counted(one.count, "unit was", "units were")} left out (${one.reason}): ${numbers(one)}.`),
    ...(superseded ? [`${counted(superseded, "segment has", "segments have")} a later translation in another file. Only the later one counts.`] : []),
    ...unpaired_documents.map((name) => `No translation was found for ${name}.`),
  ];
}

function changes({ replaced, new_terms, gone_terms, changed }) {
  const listed = (heading, items) =>
    items.length > 0 && el("details", {}, el("summary", {}, `${heading}: ${count(items.length)}`), list(items.slice(0, SHOWN_CHANGES)), items.length > SHOWN_CHANGES && muted(`And ${count(items.length - SHOWN_CHANGES)} more.`));
  return [
    listed("Files that a new edition replaced", replaced.map(word)),
    listed("New terms", new_terms.map(word)),
    listed("Terms that left the list", gone_terms.map(word)),
    listed("Changed translations", changed.map((one) => [word(one.term), ": ", word(one.before), " → ", word(one.after)])),
  ];
}

function downloads(pair, hasEarlier) {
  const [top, format] = kept("term file", () => [el("input", { type: "number", required: true, min: 1, max: 60000, value: 500 }), choice(FORMATS)]);
  const status = el("div", { role: "status" });
  const onlyNew = hasEarlier && el("button", { class: "quiet" }, "Download only the new terms");
  const save = action(status, "Writing the file…", async ({ submitter }) => {
    const terms = { ...pair, terms: true, only_new: submitter === onlyNew };
    if (terms.only_new && !(await post("induce", { ...terms, top: 1, k: 1 })).results.length) return muted("The latest documents brought no new terms.");
    const file = { top: top.valueAsNumber, format: format.value, k: format.value === "xlsx" ? WORKBOOK_ANSWERS : 1, guess: true, distinct: true };
    return muted(`Saved ${await download("dictionary", {}, { ...terms, ...file }, terms.only_new ? "new-" : "")}.`);
  });
  return [el("form", { class: "row", onsubmit: save }, field("How many terms", top), field("File format", format), el("button", {}, "Download"), onlyNew), status];
}

async function documentsCard(pair, { documents }, page) {
  const found = await pageOf(page, DOCUMENTS_A_PAGE, async ({ offset, limit }) => ({ total: documents.length, shown: documents.toReversed().slice(offset, offset + limit) }));
  const mayRemove = offers("write");
  const cells = (one) => [word(one.name), one.languages.join(", "), counted(one.segments, "segment"), when(one.added), ...(mayRemove ? [el("div", { class: "actions" }, removeButton(pair, one))] : [])];
  return card(el("h2", {}, `${counted(documents.length, "document")} in ${pair.src}–${pair.tgt}`), table("Documents", ["Name", "Languages", "Size", "Added", ...(mayRemove ? ["Action"] : [])], found.shown.map(cells), mayRemove ? "stacking files" : "stacking files plain"), pager(found, "page"));
}

function removeButton(pair, file) {
  let isBusy = false;
  const onclick = async () => {
    if (isBusy) return;
    isBusy = true;
    const isConfirmed = await confirmRemoval(pair, file);
    button.focus({ preventScroll: true });
    if (isConfirmed) await removeDocument(pair, file);
    isBusy = false;
  };
  const button = el("button", { class: "quiet", "aria-label": `Remove ${file.name}`, onclick }, "Remove");
  return button;
}

async function confirmRemoval({ src, tgt }, { name }) {
  const message = [
    el("p", {}, el("strong", {}, "Remove ", word(name), ` from ${src}–${tgt}?`), " This cannot be undone."),
    el("p", {}, "Its text is also erased from older versions and jobs, and a model that learned from it is deleted. Glossary entries and backups stay."),
  ];
  return (await ask(message, { keep: "Keep it", remove: "Remove and erase it" }, { takesFocus: true })) === "remove";
}

async function removeDocument(pair, { id, name }) {
  const [status, report] = [el("div", {}, muted("Starting…")), kept(`removal ${pair.src} ${pair.tgt} ${id}`, card)];
  fill(report, el("h2", {}, "Removal of ", word(name)), status);
  removals.prepend(report);
  scrollTo(0, 0);
  try {
    await ensureAccess("write");
    const { ended } = await start("jobs/remove", { ...pair, documents: [id] });
    fill(status, jobNote(ended));
    const { removal, notes } = await ended;
    if (!removal) return;
    fill(status, el("p", {}, "The document was removed."), noteList(notes, "What was removed"));
    const { src, tgt } = current();
    if (!removal.version && [src, tgt].every((language) => language === pair.src || language === pair.tgt)) go({ src: null, tgt: null, word: null });
  } catch (error) {
    fill(status, problem(error));
  }
}
