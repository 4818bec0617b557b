// From documents: two sets of files in, the dictionary of their terms out.

import { ensureAccess, upload } from "./api.js";
import { card, count, el, field, fill, muted } from "./dom.js";
import { encodingControl, fileInput, flagControl, form, kept, nameInput, row } from "./forms.js";
import { jobList, start } from "./jobs.js";
import { failureOf } from "./messages.js";
import { current, go } from "./state.js";

const UPLOADS_AT_ONCE = 4;

export const render = async (state, pair, store) => [documents(store), await jobList()];

let languages = [];

export function documents(store) {
  languages = store.languages;
  return kept("documents", documentsCard);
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

function dropZone(which, placeholder) {
  const [name, tally] = [nameInput(placeholder), el("p", { class: "muted", role: "status" })];
  const zone = { name, files: [] };
  const take = (files) => {
    zone.files = files;
    fill(tally, files.length ? `${count(files.length)} file${files.length === 1 ? "" : "s"}` : "Or drop files, folders or zip archives here.");
  };
  const picker = fileInput({ multiple: true, onchange: () => take([...picker.files]) });
  const ondrop = async (event) => {
    event.preventDefault();
    const dropped = [...event.dataTransfer.items].filter((item) => item.kind === "file").map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
    picker.value = "";
    take((await Promise.all(dropped.map(([entry, file]) => (entry ? filesUnder(entry) : [file])))).flat());
  };
  take([]);
  zone.element = el("div", { class: "drop", ondrop, ondragover: (event) => event.preventDefault() }, field(`${which} language`, name), field(`${which} set of documents`, picker), tally);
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

async function finish(started) {
  const job = await (await started).ended;
  if (job.state !== "succeeded") throw new Error(`${job.title}: ${failureOf(job) ?? job.state}`);
}

function documentsCard() {
  const zones = [dropZone("First", "en"), dropZone("Second", "fr")];
  const glossary = fileInput();
  const [encoding, encodingField] = encodingControl();
  const [encoder, replace, force] = ["encoder", "replace", "force"].map(flagControl);
  // What has been read is not sent again when a later step fails.
  const read = new Map();
  const submit = async (_, output) => {
    const [src, tgt] = zones.map((zone) => zone.name.value);
    if (src === tgt) throw new Error("Give the two languages different codes.");
    const lacking = zones.find((zone) => !zone.files.length && !languages.includes(zone.name.value));
    if (lacking) throw new Error(`Choose or drop the documents of ${lacking.name.value}.`);
    await ensureAccess("write");
    const say = (text) => fill(output, muted(`${text} Keep this page open.`));
    for (const { name: { value: lang }, files } of zones) {
      if (!files.length || read.get(lang) === files) continue;
      const texts = await uploadAll(files, encoding.value, (done) => say(`Sending the ${lang} documents: ${done} of ${files.length}.`));
      say(`Reading the ${lang} documents.`);
      await finish(start("jobs/add", { lang, texts, replace: replace[0].checked || read.has(lang) }));
      read.set(lang, files);
    }
    say("Matching the terms, which takes a few minutes.");
    await finish(start("jobs/train", { src, tgt, dictionary: await upload(glossary.files[0], encoding.value), encoder: encoder[0].checked, force: force[0].checked }));
    if (element.isConnected || current().view === "judge") go({ src, tgt, view: "dictionary", terms: 1, word: null });
    return muted(`The ${src}–${tgt} terms are under “Make a dictionary”.`);
  };
  const element = card(
    el("h2", {}, "A glossary from two sets of documents"),
    muted("They must be about the same subject, but need not be translations of each other. Text, Markdown, HTML, PDF, Word, PowerPoint, Excel, OpenDocument, subtitles, PO, XLIFF and TMX are read."),
    form(
      "Make the glossary",
      "Sending…",
      [el("div", { class: "grid" }, zones.map((zone) => zone.element)), row(field("Terms that you have already (optional)", glossary), encodingField), row(encoder[1], replace[1], force[1])],
      submit,
    ),
  );
  return element;
}
