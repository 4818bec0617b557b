// From documents: a memory, or two sets of files, in; the glossary of their terms out. One job does all of it.

import { download, ensureAccess, getQuietly, hasAccess, upload } from "./api.js";
import { action, badge, card, count, counted, el, field, fill, list, muted, word } from "./dom.js";
import { choice, encodingControl, fileInput, flagControl, form, FORMATS, kept, nameInput, row } from "./forms.js";
import { jobList, jobNote, start } from "./jobs.js";
import { link } from "./state.js";

const UPLOADS_AT_ONCE = 4;
const SHOWN_CHANGES = 30;

export const render = async () => [await latestResult(), documents(), await jobList()];

export const documents = () => kept("documents", documentsCard);

// From the job's record, so that it is there after a reload too.
async function latestResult() {
  const { jobs } = (await hasAccess("own")) ? await getQuietly("jobs", { limit: 50 }).catch(() => ({})) : {};
  const job = jobs?.find(({ kind }) => kind === "extract");
  return job?.state === "succeeded" && job.outcome && result(job);
}

function result({ id, title, outcome: { verdict, terms, segments, skipped, new_terms, gone_terms, changed } }) {
  const [, src, tgt] = title.split(" ");
  const status = el("div", { role: "status" });
  const save = action(status, "Fetching…", async () => muted(`Saved ${await download(`jobs/${id}/result`)}.`));
  const listed = (heading, items) =>
    items.length > 0 && el("details", {}, el("summary", {}, `${heading}: ${count(items.length)}`), list(items.slice(0, SHOWN_CHANGES)), items.length > SHOWN_CHANGES && muted(`And ${count(items.length - SHOWN_CHANGES)} more.`));
  const warnings = [
    ...skipped,
    ...(segments?.unpaired_documents ?? []).map((name) => `no translation was found for ${name}`),
    ...(segments?.runs ?? []).map((run) => `${run.document}: units ${count(run.first_unit)} to ${count(run.last_unit)} do not correspond, and were left out`),
  ];
  return card(
    el("h2", {}, `${counted(terms, "term")}, ${src} to ${tgt} `, badge(verdict.status)),
    verdict.reasons.map((reason) => el("p", {}, reason)),
    warnings.length > 0 && el("ul", { "aria-label": "What was left out" }, warnings.slice(0, SHOWN_CHANGES).map((text) => el("li", {}, text)), warnings.length > SHOWN_CHANGES && el("li", {}, `and ${count(warnings.length - SHOWN_CHANGES)} more`)),
    listed("New terms", new_terms.map(word)),
    listed("Terms that left the list", gone_terms.map(word)),
    listed("Changed translations", changed.map((one) => [word(one.term), ": ", word(one.before), " → ", word(one.after)])),
    row(el("button", { onclick: save }, "Download"), link({ src, tgt, view: "review", word: null }, "Review the terms")),
    status,
  );
}

async function filesUnder(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const [reader, files] = [entry.createReader(), []];
  // A folder is read a batch at a time, until one is empty.
  for (let batch; (batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
    for (const inner of batch) files.push(...(await filesUnder(inner)));
  }
  return files;
}

function dropZone(label) {
  const tally = el("p", { class: "muted", role: "status" });
  const zone = { files: [] };
  const take = (files) => {
    zone.files = files;
    fill(tally, files.length ? counted(files.length, "file") : "Or drop files, folders or zip archives here.");
  };
  const picker = fileInput({ multiple: true, onchange: () => take([...picker.files]) });
  const ondrop = async (event) => {
    event.preventDefault();
    const dropped = [...event.dataTransfer.items].filter((item) => item.kind === "file").map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
    picker.value = "";
    take((await Promise.all(dropped.map(([entry, file]) => (entry ? filesUnder(entry) : [file])))).flat());
  };
  take([]);
  zone.element = el("div", { class: "drop", ondrop, ondragover: (event) => event.preventDefault() }, field(label, picker), tally);
  return zone;
}

async function uploadAll(files, encoding, report) {
  const ids = [];
  for (let first = 0; first < files.length; first += UPLOADS_AT_ONCE) {
    report(first);
    ids.push(...(await Promise.all(files.slice(first, first + UPLOADS_AT_ONCE).map((file) => upload(file, encoding)))));
  }
  return ids;
}

function documentsCard() {
  const names = [nameInput("en"), nameInput("fr")];
  const zones = { files: dropZone("Translation memories"), src_texts: dropZone("First set of documents"), tgt_texts: dropZone("Second set of documents") };
  const [glossary, format] = [fileInput(), choice(FORMATS)];
  const top = el("input", { type: "number", required: true, min: 1, max: 60000, value: 500 });
  const [encoding, encodingField] = encodingControl();
  const [encoder, replace, force] = ["encoder", "replace", "force"].map(flagControl);
  const submit = async (_, output) => {
    const [src, tgt] = names.map((name) => name.value);
    if (src === tgt) throw new Error("Give the two languages different codes.");
    if (Object.values(zones).every((zone) => !zone.files.length)) throw new Error("Choose or drop a translation memory, or the documents of both languages.");
    await ensureAccess("write");
    const body = { src, tgt, top: Number(top.value), format: format.value, encoder: encoder[0].checked, replace: replace[0].checked, force: force[0].checked };
    // Always sent anew, since an upload keeps the encoding that it came with.
    for (const [name, { files }] of Object.entries(zones)) {
      body[name] = await uploadAll(files, encoding.value, (done) => fill(output, muted(`Sending the files: ${done} of ${files.length}. Keep this page open.`)));
    }
    const { ended } = await start("jobs/extract", { ...body, dictionary: await upload(glossary.files[0], encoding.value) });
    ended.then(({ state }) => {
      if (state !== "succeeded") return;
      // Asked for once is not asked for again.
      replace[0].checked = false;
      if (element.isConnected) scrollTo(0, 0);
    });
    return jobNote(ended, () => link({ src, tgt, view: "documents" }, "Its result is at the top of “From documents”."));
  };
  const element = card(
    el("h2", {}, "A glossary from a memory or from documents"),
    muted("Give bilingual files (TMX, XLIFF, PO, or a table), or a set of documents in each language. Translations of each other are found and aligned, and the rest need only share the subject. Later files join the earlier ones."),
    form(
      "Make the glossary",
      "Sending…",
      [
        row(field("First language", names[0]), field("Second language", names[1])),
        zones.files.element,
        el("div", { class: "grid" }, zones.src_texts.element, zones.tgt_texts.element),
        row(field("Terms that you have already (optional)", glossary), encodingField, field("How many terms", top), field("File format", format)),
        row(encoder[1], replace[1], force[1]),
      ],
      submit,
    ),
  );
  return element;
}
