// Make a dictionary: choose words, set a confidence threshold, download what is shown.

import { download, guessing, post, sendFile } from "./api.js";
import { action, badge, card, check, count, el, example, field, fill, meter, muted, percent, table, word } from "./dom.js";
import { choice, encodingControl, fileInput, flagControl, FORMATS, kept, row } from "./forms.js";

const SHOWN_ROWS = 30;
// The file is written from the entries that the page holds, and a request has room for so many.
const MAX_ENTRIES = 200_000;

export function render({ src, tgt, terms }, pair, store) {
  const made = kept(`dictionary ${src} ${tgt} ${store.withTerms.includes(src)}`, () => maker(src, tgt, store.withTerms.includes(src)));
  if (terms && made.version !== pair?.version) made.translate(new Event("submit"));
  made.version = pair?.version;
  return made.elements;
}

function maker(src, tgt, hasTerms) {
  const [notes, results] = [el("div", { role: "status" }), el("div")];
  const pasted = el("textarea", { rows: 5, dir: "auto", placeholder: "One word on each line, or drop a file here" });
  const top = el("input", { type: "number", min: 1, max: 100_000, value: hasTerms ? 500 : 1000, required: true });
  const k = el("input", { type: "number", min: 1, max: 10, value: 1, required: true });
  const [mutual, distinct] = [0, 1].map(() => el("input", { type: "checkbox" }));
  const [encoding, encodingField] = encodingControl();
  let [file, fromFile] = [null, null];
  const readFile = action(notes, "Reading the file…", async () => {
    if (!file) return null;
    const found = await sendFile("word-lists", file, { src, tgt, encoding: encoding.value });
    pasted.value = found.words.join("\n");
    fromFile = { text: pasted.value, words: found.words };
    return muted(`Read ${count(found.words.length)} words from ${file.name}. ${found.notes.join(" ")}`);
  });
  const takeFile = (event) => {
    [file] = (event.dataTransfer ?? event.target).files;
    readFile(event);
  };
  encoding.addEventListener("change", readFile);
  // What is pasted goes through the reader of files, so that a header or a second column means the same.
  async function chosenWords() {
    if (!pasted.value.trim()) return { top: top.valueAsNumber, terms: hasTerms };
    if (pasted.value === fromFile?.text) return { words: fromFile.words };
    const found = await sendFile("word-lists", new Blob([pasted.value]), { src, tgt });
    fill(notes, found.notes.length > 0 && muted(found.notes.join(" ")));
    return { words: found.words };
  }
  const translate = action(results, "Translating…", async () => {
    const request = { src, tgt, ...(await chosenWords()), k: k.valueAsNumber, mutual: mutual.checked, distinct: distinct.checked };
    if ((request.words?.length ?? request.top) * request.k > MAX_ENTRIES) throw new Error(`The page holds up to ${count(MAX_ENTRIES)} pairs. Ask for fewer words or translations at a time.`);
    const { results: answers, refusal } = await guessing((more) => post("induce", { ...request, ...more }));
    return [refusal && muted(refusal), preview(src, tgt, answers)];
  });
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  const dropping = { ondragover: (event) => hasFiles(event) && event.preventDefault(), ondrop: (event) => hasFiles(event) && takeFile(event) };
  const chooser = card(
    el("h2", {}, `Make a dictionary from ${src} to ${tgt}`),
    el(
      "form",
      { onsubmit: translate, ...dropping },
      field("Your words", pasted),
      row(field("Or a word list (text, CSV or .xlsx)", fileInput({ onchange: takeFile })), encodingField),
      notes,
      row(field(hasTerms ? "Or else the documents' first terms" : "Or else the most frequent", top), field("Translations per word", k), check("Only words that translate back", mutual), check("Hide other forms", distinct)),
      el("button", {}, "Translate"),
    ),
  );
  return { elements: [chooser, results], translate };
}

const sourceOf = (answer) => answer.term ?? answer.matched ?? answer.word;

function exported(answer, entries, withUnanswered) {
  const own = { source: sourceOf(answer), source_example: answer.example };
  if (!entries.length) return withUnanswered ? [{ ...own, origin: "unanswered" }] : [];
  return entries.map(({ word: target, score, confidence, origin, example: target_example }) => ({ ...own, target, score, confidence, origin, target_example }));
}

function preview(src, tgt, answers) {
  const calibrated = answers.some((answer) => answer.translations.some((entry) => entry.origin !== "dictionary" && entry.confidence != null));
  const threshold = el("input", { type: "range", min: 0, max: 0.95, step: 0.05, value: 0, oninput: show });
  const [format, [unanswered, unansweredField]] = [choice(FORMATS), flagControl("unanswered")];
  const [summary, missing, rows, saved] = [el("p", { class: "figure", role: "status" }), el("div"), el("div"), el("div", { role: "status" })];
  const passing = (answer) => answer.translations.filter((entry) => (entry.confidence ?? 0) >= threshold.valueAsNumber);

  function show() {
    const shown = answers.flatMap((answer) => passing(answer).map((entry) => [answer, entry]));
    const without = answers.filter((answer) => !passing(answer).length);
    // The user's own pairs are certain, and would flatter the model.
    const rated = shown.map(([, entry]) => entry).filter((entry) => entry.origin !== "dictionary" && entry.confidence != null);
    const precision = rated.reduce((sum, entry) => sum + entry.confidence, 0) / rated.length;
    fill(
      summary,
      calibrated && `At ${percent(threshold.valueAsNumber)} or more: `,
      el("strong", {}, `${count(shown.length)} pairs`),
      ` for ${count(answers.length - without.length)} of ${count(answers.length)} words`,
      rated.length > 0 && [`. The model's ${count(rated.length)} have an expected precision of `, el("strong", {}, percent(precision))],
    );
    const named = el("p", { class: "unanswered", dir: "auto", tabindex: 0 }, without.map(sourceOf).join(", "));
    fill(missing, without.length > 0 && el("details", { open: without.length <= SHOWN_ROWS }, el("summary", {}, `${count(without.length)} got no answer`), named));
    const cells = shown.slice(0, SHOWN_ROWS).map(([answer, entry]) => [
      [word(sourceOf(answer)), answer.status === "guessed" && [" ", badge("guessed")], example(answer.example, sourceOf(answer))],
      [word(entry.word), example(entry.example, entry.word)],
      meter(entry.confidence, "Confidence"),
    ]);
    fill(rows, cells.length ? table("Preview", [src, tgt, "Confidence"], cells, "wrapping") : muted("Nothing is left. Lower the threshold, or give other words."));
    if (shown.length > SHOWN_ROWS) rows.append(muted(`The first ${SHOWN_ROWS} are shown; the file has them all.`));
  }

  const save = action(saved, "Writing the file…", async () => {
    const entries = answers.flatMap((answer) => exported(answer, passing(answer), unanswered.checked));
    return muted(`Saved as ${await download("exports", { src, tgt, format: format.value }, entries)}.`);
  });
  show();
  return card(
    calibrated ? field("Minimum confidence", threshold) : muted("These answers have no confidences, so there is no threshold to set."),
    summary,
    missing,
    el("form", { class: "row", onsubmit: save }, field("Format", format), unansweredField, el("button", {}, "Download")),
    saved,
    rows,
  );
}
