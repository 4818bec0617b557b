// Make a dictionary: choose words, set a confidence threshold, download.

import { download, guessing, post, sendFile } from "./api.js";
import { action, badge, card, check, count, el, field, fill, meter, muted, percent, table, word } from "./dom.js";

const FORMATS = { xlsx: "Excel workbook", csv: "CSV", tsv: "TSV", jsonl: "JSON Lines", muse: "MUSE text", tbx: "TBX termbase" };
const SHOWN_ROWS = 30;

export function render({ src, tgt }, pair) {
  const [notes, results] = [el("div", { role: "status" }), el("div")];
  const pasted = el("textarea", { rows: 5, dir: "auto", placeholder: "One word on each line, or drop a file here" });
  const top = el("input", { type: "number", min: 1, max: 100_000, value: 1000, required: true });
  const k = el("input", { type: "number", min: 1, max: 10, value: 1, required: true });
  const [mutual, distinct] = [0, 1].map(() => el("input", { type: "checkbox" }));
  const read = (file) => sendFile("word-lists", file, { src, tgt });

  const takeFile = action(notes, "Reading the file…", async (event) => {
    const file = (event.dataTransfer ?? event.target).files[0];
    if (!file) return null;
    const found = await read(file);
    pasted.value = found.words.join("\n");
    return muted(`Read ${count(found.words.length)} words from ${file.name}. ${found.notes.join(" ")}`);
  });
  const translate = action(results, "Translating…", async () => {
    const typed = pasted.value.split("\n").map((line) => line.split("\t")[0].trim()).filter(Boolean);
    const words = typed.length ? { words: typed } : { top: top.valueAsNumber };
    const request = { src, tgt, ...words, k: k.valueAsNumber, mutual: mutual.checked, distinct: distinct.checked };
    const { results, refusal } = await guessing((more) => post("induce", { ...request, ...more }));
    return [refusal && muted(refusal), review({ ...request, guess: !refusal }, results, pair?.calibrated)];
  });
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  const dropping = { ondragover: (event) => hasFiles(event) && event.preventDefault(), ondrop: (event) => hasFiles(event) && takeFile(event) };
  return [
    card(
      el("h2", {}, `Make a dictionary from ${src} to ${tgt}`),
      el(
        "form",
        { onsubmit: translate, ...dropping },
        field("Your words", pasted),
        el("div", { class: "row" }, field("Or a word list (text, CSV or .xlsx)", el("input", { type: "file", onchange: takeFile }))),
        notes,
        el("div", { class: "row" }, field("Or else the most frequent", top), field("Translations per word", k), check("Only words that translate back", mutual), check("Only one form of each word", distinct)),
        el("button", {}, "Translate"),
      ),
    ),
    results,
  ];
}

function review(request, answers, calibrated) {
  const entries = answers.flatMap((answer) => answer.translations.map((entry) => ({ ...entry, source: answer.matched ?? answer.word, isGuess: answer.status === "guessed" })));
  const unknown = answers.filter((answer) => answer.matched == null && answer.translations.length === 0);
  const threshold = el("input", { type: "range", min: 0, max: 0.95, step: 0.05, value: 0, oninput: show });
  const format = el("select", {}, Object.entries(FORMATS).map(([value, name]) => el("option", { value }, name)));
  const [summary, preview, saved] = [el("p", { class: "figure", role: "status" }), el("div"), el("div", { role: "status" })];

  function show() {
    const kept = entries.filter((entry) => (entry.confidence ?? 0) >= threshold.valueAsNumber);
    // The user's own pairs are certain, and would flatter the model.
    const rated = kept.filter((entry) => entry.origin !== "dictionary" && entry.confidence != null);
    const precision = rated.reduce((sum, entry) => sum + entry.confidence, 0) / rated.length;
    const words = new Set(kept.map((entry) => entry.source)).size;
    fill(
      summary,
      calibrated && `At ${percent(threshold.valueAsNumber)} or more: `,
      el("strong", {}, `${count(kept.length)} pairs`),
      ` for ${count(words)} of ${count(answers.length)} words`,
      calibrated && rated.length > 0 && [`. The model's ${count(rated.length)} have an expected precision of `, el("strong", {}, percent(precision))],
    );
    const rows = kept.slice(0, SHOWN_ROWS).map((entry) => [[word(entry.source), entry.isGuess && [" ", badge("guessed")]], word(entry.word), meter(entry.confidence, "Confidence")]);
    fill(preview, rows.length ? table("Preview", [request.src, request.tgt, "Confidence"], rows) : muted("Nothing is left. Lower the threshold, or give other words."));
    if (kept.length > SHOWN_ROWS) preview.append(muted(`The first ${SHOWN_ROWS} are shown; the file has them all.`));
  }

  const save = action(saved, "Writing the file…", async () => {
    const name = await download("dictionary", { ...request, min_confidence: threshold.valueAsNumber || null, format: format.value });
    return muted(`Saved as ${name}.`);
  });
  show();
  return card(
    calibrated ? field("Minimum confidence", threshold) : muted("This pair has no confidences, so there is no threshold to set."),
    summary,
    unknown.length > 0 && muted(`${count(unknown.length)} got no answer: `, unknown.slice(0, 10).map((answer) => [word(answer.word), " "])),
    el("form", { class: "row", onsubmit: save }, field("Format", format), el("button", {}, "Download")),
    saved,
    preview,
  );
}
