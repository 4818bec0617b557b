// From documents: a memory, or two sets of files, in; the glossary of their terms out. One job does all of it.

import { ensureAccess, offers, upload } from "./api.js";
import { card, el, field, fill, muted } from "./dom.js";
import { dropZone } from "./drop-zone.js";
import { encodingControl, fileInput, flagControl, form, kept, nameInput, row } from "./forms.js";
import { jobList, jobNote, start } from "./jobs.js";
import { forgetRemovals, servedDocuments } from "./served-documents.js";
import { current, go, link } from "./state.js";

const UPLOADS_AT_ONCE = 4;

export async function render(state, pair) {
  const served = await servedDocuments(state, pair);
  if (offers("write")) return [served, documents(), await jobList()];
  return [served, card(muted(!pair?.documents && "This pair has no documents in this project. ", "Adding and removing documents needs a manager's key."))];
}

export const documents = () => kept("documents", extractCard);

async function uploadAll(files, encoding, report) {
  const ids = [];
  for (let first = 0; first < files.length; first += UPLOADS_AT_ONCE) {
    report(first);
    ids.push(...(await Promise.all(files.slice(first, first + UPLOADS_AT_ONCE).map((file) => upload(file, encoding)))));
  }
  return ids;
}

function extractCard() {
  const names = [nameInput("en"), nameInput("fr")];
  const zones = { files: dropZone("Translation memories"), src_texts: dropZone("First set of documents"), tgt_texts: dropZone("Second set of documents") };
  const glossary = fileInput();
  const [encoding, encodingField] = encodingControl();
  const [encoder, replace, force] = ["encoder", "replace-documents", "force"].map(flagControl);
  const submit = async (_, output) => {
    const [src, tgt] = names.map((name) => name.value);
    const [sent, terms] = [Object.entries(zones).map(([name, zone]) => [name, zone.files()]), glossary.files[0]];
    if (src === tgt) throw new Error("Give the two languages different codes.");
    if (sent.every(([, files]) => !files.length)) throw new Error("Choose or drop a translation memory, or the documents of both languages.");
    await ensureAccess("write");
    // The page downloads the served version, so the job's own file gets the format that is quickest to write.
    const body = { src, tgt, format: "tsv", encoder: encoder[0].checked, replace: replace[0].checked, force: force[0].checked };
    // Always sent anew, since an upload keeps the encoding that it came with.
    for (const [name, files] of sent) {
      body[name] = await uploadAll(files, encoding.value, (done) => fill(output, muted(`Sending the files: ${done} of ${files.length}. Keep this page open.`)));
    }
    const { ended } = await start("jobs/extract", { ...body, dictionary: await upload(terms, encoding.value) });
    forgetRemovals();
    ended.then(({ state }) => {
      if (state !== "succeeded") return;
      // What has been done must not go with the next run, which may be for another pair.
      for (const [name, files] of sent) zones[name].takeOff(files);
      if (glossary.files[0] === terms) glossary.value = "";
      replace[0].checked = false;
      if (current().view !== "documents") return;
      go({ src, tgt });
      scrollTo(0, 0);
    });
    return jobNote(ended, () => link({ src, tgt, view: "documents" }, "Its result is at the top of “From documents”."));
  };
  return card(
    el("h2", {}, "A glossary from a memory or from documents"),
    muted("Give bilingual files (TMX, XLIFF, PO, or a table), or a set of documents in each language. Translations of each other are found and aligned, and the rest need only share the subject. The files join those that the pair has."),
    form(
      "Make the glossary",
      "Sending…",
      [
        row(field("First language", names[0]), field("Second language", names[1])),
        zones.files.element,
        el("div", { class: "grid" }, zones.src_texts.element, zones.tgt_texts.element),
        row(field("Terms that you have already, for the pair's glossary (optional)", glossary), encodingField),
        row(encoder[1], replace[1], force[1]),
      ],
      submit,
    ),
  );
}
