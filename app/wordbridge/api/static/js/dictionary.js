// Make a dictionary: choose words, set a confidence threshold, download what is shown.

import { download, guessing, post, sendFile } from "./api.js";
import { action, badge, card, check, count, counted, displayed, el, example, field, fill, meter, muted, originBadge, percent, repeatable, table, word } from "./dom.js";
import { choice, encodingControl, fileInput, flagControl, FORMATS, kept, KINDS, row } from "./forms.js";
import { CONTROLS } from "./messages.js";

const SHOWN_ROWS = 30;
// The file is written from the entries that the page holds, and a request has room for so many.
const MAX_ENTRIES = 200_000;

export function render({ src, tgt, terms }, pair, store) {
  const hasTerms = store.hasTerms(src, tgt);
  const { chooser, results, translate, preview } = kept(`dictionary ${src} ${tgt} ${hasTerms}`, () => maker(src, tgt, hasTerms));
  // The glossary or the version may have changed since the answers were given.
  if (preview.hasAnswers()) preview.renew();
  else if (terms) translate();
  return [chooser, results];
}

function maker(src, tgt, hasTerms) {
  const [notes, results] = [el("div", { role: "status" }), el("div")];
  const pasted = el("textarea", { rows: 5, dir: "auto", placeholder: "One word on each line, or drop a file here" });
  const top = el("input", { type: "number", min: 1, max: 100_000, value: hasTerms ? 500 : 1000, required: true });
  const k = el("input", { type: "number", min: 1, max: 10, value: 1, required: true });
  const kind = choice(KINDS);
  const [mutual, distinct, unreviewed, headwords] = [0, 1, 2, 3].map(() => el("input", { type: "checkbox" }));
  const [[encoding, encodingField], [guess, guessField]] = [encodingControl(), flagControl("guess")];
  const preview = previewOf(src, tgt, hasTerms, chosenRequest);
  let [file, fromFile, reading] = [null, null, null];
  const readFile = repeatable(notes, "Reading the file…", async (isLatest) => {
    if (!file) return (reading = null);
    const found = await (reading = sendFile("word-lists", file, { src, tgt, encoding: encoding.value }));
    if (!isLatest()) return null;
    pasted.value = found.words.join("\n");
    fromFile = { text: pasted.value, words: found.words };
    return muted(`Read ${counted(found.words.length, "word")} from ${file.name}. ${found.notes.join(" ")}`);
  });
  const takeFile = async (event) => {
    [file] = (event.dataTransfer ?? event.target).files;
    await readFile(event);
    if (file && preview.hasAnswers()) translate();
  };
  encoding.addEventListener("change", readFile);
  pasted.addEventListener("input", () => (reading = null));
  // What is pasted goes through the reader of files, so that a header or a second column means the same.
  async function chosenWords() {
    await reading?.catch(() => Promise.reject(new Error("The word list was not read. Choose another, or type the words.")));
    if (!pasted.value.trim()) return { top: top.valueAsNumber, terms: hasTerms, kind: kind.value };
    if (pasted.value === fromFile?.text) return { words: fromFile.words };
    const found = await sendFile("word-lists", new Blob([pasted.value]), { src, tgt });
    fill(notes, found.notes.length > 0 && muted(found.notes.join(" ")));
    return { words: found.words };
  }
  async function chosenRequest() {
    const request = { src, tgt, k: k.valueAsNumber, mutual: mutual.checked, distinct: distinct.checked, headwords: headwords.checked, guess: guess.checked, unreviewed: unreviewed.checked, ...(await chosenWords()) };
    if ((request.words?.length ?? request.top) * request.k > MAX_ENTRIES) throw new Error(`The page holds up to ${count(MAX_ENTRIES)} pairs. Ask for fewer words or translations at a time.`);
    return request;
  }
  const translate = repeatable(results, "Translating…", async (isLatest) => {
    const request = await chosenRequest();
    const found = await answersTo(request);
    return isLatest() && preview.show(request, found);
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
      row(field(hasTerms ? "Or else the documents' first terms" : "Or else the most frequent", top), hasTerms && field("Kind", kind), field("Translations per word", k)),
      row(check("Only unreviewed terms", unreviewed), check("Only words that translate back", mutual), check("Hide other forms", distinct), check("Only headwords", headwords), guessField),
      el("button", {}, "Translate"),
    ),
  );
  return { chooser, results, translate, preview };
}

const answersTo = (request) => guessing((more) => post("induce", { ...request, ...more }), { guess: request.guess });
const sourceOf = (answer) => answer.term ?? answer.matched ?? answer.word;

function exported(answer, entries, withUnanswered) {
  const own = { source: sourceOf(answer), source_example: answer.example };
  if (!entries.length) return withUnanswered ? [{ ...own, origin: "unanswered" }] : [];
  return entries.map(({ word: target, score, confidence, origin, example: target_example }) => ({ ...own, target, score, confidence, origin, target_example }));
}

// It is made once for a pair, so that its threshold and its format outlive each translation.
// `chosenRequest` gives what the form asks for now.
function previewOf(src, tgt, hasTerms, chosenRequest) {
  const threshold = el("input", { type: "range", min: 0, max: 0.95, step: 0.05, value: 0, oninput: draw });
  const [format, [unanswered, unansweredField]] = [choice(FORMATS), flagControl("unanswered")];
  const [thresholdField, noThreshold] = [field("Minimum confidence", threshold), muted("These answers have no confidences, so there is no threshold to set.")];
  const [summary, missing, rows, saved] = [el("p", { class: "figure", role: "status" }), el("div"), el("div"), el("div", { role: "status" })];
  let [request, answers, via, refusal, isCalibrated] = [null, [], null, null, false];
  const passing = (answer) => answer.translations.filter((entry) => !isCalibrated || (entry.confidence ?? 0) >= threshold.valueAsNumber);

  function take(found) {
    ({ results: answers, via, refusal } = found);
    isCalibrated = answers.some((answer) => answer.translations.some((entry) => entry.origin !== "dictionary" && entry.confidence != null));
    [thresholdField.hidden, noThreshold.hidden] = [!isCalibrated, isCalibrated];
    draw();
  }

  function draw() {
    const shown = answers.flatMap((answer) => passing(answer).map((entry) => [answer, entry]));
    const without = answers.filter((answer) => !passing(answer).length);
    const guesses = shown.filter(([, entry]) => entry.origin === "guess").length;
    // The user's own pairs are certain, and would flatter the model.
    const rated = shown.map(([, entry]) => entry).filter((entry) => entry.origin !== "dictionary" && entry.confidence != null);
    const precision = rated.reduce((sum, entry) => sum + entry.confidence, 0) / rated.length;
    fill(
      summary,
      isCalibrated && `At ${percent(threshold.valueAsNumber)} or more: `,
      el("strong", {}, counted(shown.length, "pair")),
      ` for ${count(answers.length - without.length)} of ${counted(answers.length, "word")}`,
      guesses > 0 && `, with ${counted(guesses, "guess", "guesses")}`,
      rated.length > 0 && [`. The ${count(rated.length)} that are not from your dictionary have an expected precision of `, el("strong", {}, percent(precision))],
    );
    const named = el("p", { class: "unanswered", dir: "auto", tabindex: 0 }, without.map(sourceOf).join(", "));
    const unknown = request.guess ? 0 : without.filter((answer) => answer.status === "unknown").length;
    const advice = unknown > 0 && muted(`The ${src} vocabulary lacks ${count(unknown)} of them. To get guesses, tick “${CONTROLS.guess}” and translate again.`);
    fill(missing, refusal && muted(refusal), without.length > 0 && el("details", { open: without.length <= SHOWN_ROWS }, el("summary", {}, `${count(without.length)} got no answer`), named, advice));
    const cells = shown.slice(0, SHOWN_ROWS).map(([answer, entry]) => [
      [word(sourceOf(answer)), answer.status === "guessed" && [" ", badge("guessed")], example(answer.example, sourceOf(answer))],
      [word(displayed(entry)), example(entry.example, entry.word)],
      meter(entry.confidence, "Confidence"),
      originBadge(entry, via),
    ]);
    fill(rows, cells.length ? table("Preview", [src, tgt, "Confidence", "Origin"], cells, "wrapping preview") : muted("Nothing is left. Lower the threshold, or give other words."));
    if (shown.length > SHOWN_ROWS) rows.append(muted(`The first ${SHOWN_ROWS} are shown; the file has them all.`));
  }

  // Asks for the same words again. Returns whether an answer has changed.
  async function refresh() {
    const asked = request;
    const found = await answersTo(asked);
    if (asked !== request) return refresh();
    const hasChanged = JSON.stringify(found.results) !== JSON.stringify(answers);
    if (hasChanged) take(found);
    return hasChanged;
  }

  const renew = repeatable(saved, "Checking that these answers still hold…", async () => (await refresh()) && muted("The glossary or the version has changed. These are the new answers."));

  function writeFile() {
    // The sheet for a client has counts, notes and documents' names, which the page does not hold.
    if (hasTerms && format.value === "xlsx") {
      const min_confidence = (isCalibrated && threshold.valueAsNumber) || null;
      return download("dictionary", {}, { ...request, format: "xlsx", min_confidence, unanswered: unanswered.checked });
    }
    const entries = answers.flatMap((answer) => exported(answer, passing(answer), unanswered.checked));
    return download("exports", { src, tgt, format: format.value }, entries);
  }

  const save = action(saved, "Writing the file…", async () => {
    request = await chosenRequest();
    const hasChanged = await refresh();
    const name = await writeFile();
    return muted(`Saved as ${name}.`, hasChanged && " Your choices, the glossary or the version had changed, so the file and the preview have the new answers.");
  });
  const element = card(thresholdField, noThreshold, summary, missing, el("form", { class: "row", onsubmit: save }, field("Format", format), unansweredField, el("button", {}, "Download")), saved, rows);

  function show(asked, found) {
    request = asked;
    take(found);
    fill(saved);
    return element;
  }

  return { show, renew, hasAnswers: () => request !== null };
}
