// Check a text: marks the glossary's terms in a text, and reports where its translation departs from the glossary.

import { offers, post, sendFile } from "./api.js";
import { card, check, count, counted, el, field, fill, muted, percent, problem, table, word } from "./dom.js";
import { findingsView, marked, named } from "./findings.js";
import { chosenFile, encodingControl, fileInput, form, kept, nameInput, row } from "./forms.js";
import { importCard } from "./importing.js";
import { keepList } from "./own-lists.js";
import { go, href } from "./state.js";

const [SHOWN_UNMATCHED, SHOWN_USES, SHOWN_TERMS, NEW_TERMS] = [50, 3000, 50, 100];
const BILINGUAL = /\.(po|mo|tmx|xlf|xliff|sdlxliff|mqxliff|mxliff|sdlppx|sdlrpx|mqxlz|ts|xcstrings|csv|tsv|xlsx)(\.(gz|xz|bz2|zst))?$/i;

export function render({ src, tgt }, pair, store) {
  const hasPair = store.ways.some(([one, other]) => one === src && other === tgt);
  const checking = hasPair && kept(`check ${src} ${tgt}`, () => checker({ src, tgt }));
  return offers("review") ? [checking, kept("termbase", termbaseCard)] : checking || card(muted("There is no glossary to check a text against."));
}

function checker(pair) {
  const [encoding, encodingField] = encodingControl();
  const [wantsNew, results, status] = [el("input", { type: "checkbox" }), el("div"), el("div", { role: "status" })];
  const file = fileInput({ onchange: () => file.files[0] && run() });
  // Counts the runs, so that a slow answer is never shown over a later one.
  let latest = 0;
  let shown = null;

  function takeBilingual(dropped) {
    const carrier = new DataTransfer();
    carrier.items.add(dropped);
    file.files = carrier.files;
    run();
  }

  const zones = [[pair.src, `The text, in ${pair.src}`], [pair.tgt, `Its translation, in ${pair.tgt}, if there is one`]];
  const [source, target] = zones.map(([language, label]) => textZone(language, label, encoding, takeBilingual, () => (file.value = "")));

  async function entered() {
    await Promise.all([source.reading, target.reading]);
    if (file.files[0]) return { chosen: await chosenFile(file) };
    if (!source.input.value.trim()) throw new Error("Paste or drop a text first.");
    return { text: source.input.value, translation: target.input.value };
  }

  async function ask({ chosen, text, translation }) {
    if (chosen) return { checked: await sendFile("check/file", chosen, { ...pair, name: chosen.name.slice(-200), encoding: encoding.value }) };
    const [annotated, checked] = await Promise.all([
      post("annotate", { ...pair, text, new_terms: wantsNew.checked ? NEW_TERMS : 0 }),
      translation.trim() !== "" && post("check/texts", { ...pair, source: text, target: translation }),
    ]);
    return { annotated, checked };
  }

  // After an approval, `done` says what was approved, and what is shown is checked again.
  async function run(done = null) {
    const turn = ++latest;
    fill(status, muted(done, "Checking…"));
    try {
      const given = done ? shown.given : await entered();
      const { annotated, checked } = await ask(given);
      if (turn !== latest) return;
      shown = { given, checked };
      fill(status, muted(done, checked ? summary(checked) : `${counted(annotated.terms.length, "use")} of the glossary's terms.`));
      const cards = [annotated && markedCard(given.text, annotated.terms), annotated?.new_terms && newTermsCard(pair, annotated.new_terms)];
      fill(results, checked && [showFindings(checked, Boolean(done)), unmatchedCard(checked.unmatched)], cards, checked && sharesCard(checked.terms));
    } catch (error) {
      if (turn !== latest) return;
      fill(status, done && muted(done), problem(error));
      if (done) throw new Error(`It is approved, but the findings below are from before. ${error.message}`);
      fill(results);
    }
  }

  async function approved(term, translation) {
    await run([word(term), " → ", word(translation), " is approved. "]);
    if (document.activeElement === document.body && !results.querySelector(".finding")) submit.focus();
  }

  const showFindings = findingsView(pair, approved, (findings, dismissed) => fill(status, muted(summary({ ...shown.checked, findings, dismissed }))));
  const submit = el("button", {}, "Check");
  const onsubmit = (event) => {
    event.preventDefault();
    run();
  };
  const inputs = [el("div", { class: "grid" }, source.element, target.element), row(field("Or a bilingual file: PO, XLIFF, TMX or a table", file), encodingField), row(submit, check("List the terms that the glossary lacks", wantsNew))];
  return [card(el("h2", {}, "Check a text"), muted("The glossary's terms are marked in any inflection. With a translation, you also see where it departs from the glossary."), el("form", { onsubmit }, inputs), status), results];
}

// A place for a text, which may be typed, or read from a document that is dropped or chosen.
function textZone(language, label, encoding, takeBilingual, onchange) {
  const [input, status] = [el("textarea", { rows: 8, dir: "auto", oninput: () => typed() }), el("div", { role: "status" })];
  const zone = { input, reading: null };
  let latest = 0;

  function typed() {
    latest++;
    fill(status);
    onchange();
  }

  async function read(file) {
    const turn = ++latest;
    fill(status, muted("Reading…"));
    try {
      const { text, notes } = await sendFile("read", file, { lang: language, name: file.name.slice(-200), encoding: encoding.value });
      if (turn !== latest) return;
      input.value = text;
      onchange();
      fill(status, muted("Read ", word(file.name), `. ${notes.join(" ")}`));
    } catch (error) {
      if (turn === latest) fill(status, problem(error));
    }
  }

  const take = (file) => (BILINGUAL.test(file.name) ? takeBilingual(file) : (zone.reading = read(file)));
  const onpick = () => {
    if (picker.files[0]) take(picker.files[0]);
    picker.value = "";
  };
  const ondrop = (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    take(event.dataTransfer.files[0]);
  };
  const picker = fileInput({ onchange: onpick });
  zone.element = el("div", { class: "drop", ondrop, ondragover: (event) => event.preventDefault() }, field(label, input), field(`Or drop a document in ${language}`, picker), status);
  return zone;
}

function summary({ findings, dismissed, checked, untranslated, uses, notes }) {
  const leftOut = dismissed.length ? ` ${count(dismissed.length)} dismissed.` : "";
  return `${counted(findings.length, "finding")} in ${counted(checked, "segment")}; ${count(untranslated)} untranslated.${leftOut} Checked ${counted(uses, "use")} of terms. ${notes.join(" ")}`;
}

function markedCard(text, uses) {
  const mark = (written, { approved, rejected, projects }) => [
    el("mark", { class: "term" }, written),
    el("span", { class: "gloss" }, named(approved, projects, ", "), rejected.length > 0 && [approved.length > 0 && " · ", "not ", named(rejected, projects, ", ", "s")]),
  ];
  return card(
    el("h3", {}, "The terms in the text"),
    uses.length > SHOWN_USES && muted(`The first ${count(SHOWN_USES)} of ${count(uses.length)} are marked.`),
    el("div", { class: "marked", dir: "auto", role: "group", "aria-label": "The text with its terms", tabindex: 0 }, marked(text, uses.slice(0, SHOWN_USES), mark)),
  );
}

function unmatchedCard(unmatched) {
  const rows = unmatched.slice(0, SHOWN_UNMATCHED).map(({ side, paragraph, text }) => [side === "source" ? "The text" : "Its translation", count(paragraph), word(text)]);
  const more = unmatched.length > SHOWN_UNMATCHED && muted(`And ${count(unmatched.length - SHOWN_UNMATCHED)} more.`);
  return rows.length > 0 && card(el("h3", {}, "With no counterpart, and so not checked"), table("No counterpart", ["In", "Paragraph", "Sentence"], rows, "wrapping"), more);
}

function sharesCard(terms) {
  const rows = terms.slice(0, SHOWN_TERMS).map(({ term, uses, right }) => [word(term), count(uses), count(right), percent(Math.floor((100 * right) / uses) / 100)]);
  const more = terms.length > SHOWN_TERMS && muted(`${count(terms.length - SHOWN_TERMS)} more terms have fewer findings, or none.`);
  return rows.length > 0 && card(el("h3", {}, "Right uses of each term"), table("Right uses", ["Term", "Uses", "Right", "Share"], rows, "wrapping"), more);
}

function newTermsCard(pair, terms) {
  const review = async (sent) => {
    const words = terms.map(({ term }) => term);
    const list = await keepList(words, new File([["term", ...words].join("\n")], "new terms.txt"));
    if (sent.isConnected) go({ view: "review", list });
  };
  const rated = ({ suggestions, confidences }) => suggestions.map((text, place) => (confidences[place] == null ? text : `${text} (${percent(confidences[place])})`));
  const rows = terms.map((one) => [word(one.term), count(one.count), word(rated(one).join(", "))]);
  return card(el("h3", {}, "Terms that the glossary lacks"), rows.length ? [offers("review") && form("Review these", "Sending…", [], review), table("New terms", ["Term", "Uses", "Suggestions"], rows, "wrapping")] : muted("None."));
}

// For someone who has only a termbase, and no languages in the store.
function termbaseCard() {
  const [src, tgt, place] = [nameInput("en"), nameInput("fr"), el("div")];
  const choose = () => {
    const pair = { src: src.value, tgt: tgt.value };
    const imported = () => {
      history.pushState(null, "", href(pair));
      dispatchEvent(new Event("store-changed"));
    };
    fill(place, importCard(pair, imported));
  };
  const inputs = row(field("The termbase's first language", src), field("Its second language", tgt));
  return [card(el("h3", {}, "Begin with a termbase"), muted("A glossary alone is enough to look terms up and to check texts. It needs no training."), form("Choose its file", "", inputs, choose)), place];
}
