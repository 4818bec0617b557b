// Look up: a word's translations, and the retrieval rules side by side.

import { trainLink } from "./account.js";
import { get, guessing, hasAccess, post } from "./api.js";
import { concordance, support } from "./concordance.js";
import { badge, card, check, el, example, list, meter, muted, originBadge, percent, table, word } from "./dom.js";
import { go, link, sourceLink, translationLink } from "./state.js";
import { lacksModel } from "./store.js";

const MAX_SHOWN = 1000;
// An unknown phrase of so many words is taken for a sentence.
const SENTENCE_WORDS = 4;
const RULES = { nn: "Nearest neighbour", csls: "CSLS", isf: "Inverted softmax", gc: "Global correction" };

const BASES = {
  segments: "the aligned segments that have it",
  lemma: "its other forms",
  compound: "its parts",
  parts: "its parts",
  subwords: "its letter sequences",
  letters: "its letters",
  encoder: "the multilingual encoder",
  typo: "a known word that is one slip away",
  accents: "a known word that differs only by its accents",
  itself: "its looks: names, numbers and codes often stay as they are",
};

export async function render({ src, tgt, word: asked, rules, distinct, k = "10" }, pair, store) {
  if (!/^\d+$/.test(k) || k < 1 || k > MAX_SHOWN) return card(el("p", {}, `This link asks for “${k.slice(0, 20)}” translations, but the page shows from 1 to ${MAX_SHOWN}. `, link({ k: null }, "Show ten")));
  if (asked?.length > 256) return card(el("p", {}, "The word in this link is too long. Type a shorter one."));
  if (!asked) return begin(src, tgt, "Type a word to translate it.");
  const answer = await guessing((more) => get("translate", { src, tgt, word: asked, k, back_translations: true, distinct: distinct && true, ...more }));
  if (answer.status !== "ok" && !answer.segments && asked.trim().split(/\s+/).length >= SENTENCE_WORDS) return wordByWord(src, tgt, asked);
  if (answer.status === "unknown") return [await unknown(src, tgt, asked), answer.refusal && muted(answer.refusal)];
  const toggle = (name, isOn) => el("input", { id: name, type: "checkbox", checked: !!isOn, onchange: () => go({ [name]: isOn ? null : 1 }) });
  const space = store.isOwnSpace(answer.via) && answer.via;
  const isGuess = answer.status === "guessed";
  const hasRules = !isGuess && !lacksModel(pair);
  return [
    card(
      el("h2", {}, word(answer.term ?? answer.matched ?? asked), isGuess && [" ", badge("guessed")]),
      example(answer.example, answer.matched ?? asked),
      isGuess && (await swapOffer(src, tgt, asked)),
      isGuess && muted(`It is not in the ${src} vocabulary. This is a guess from ${BASES[answer.basis] ?? answer.basis}.`),
      answer.suggestions?.length > 0 && el("div", { class: "row" }, "Did you mean:", list(answer.suggestions.map((text) => sourceLink(text)))),
      answer.refusal && muted(answer.refusal),
      answer.translations.length > 0 ? translations(answer) : !answer.parts?.length && el("p", {}, "No translation was found."),
      answer.parts?.length > 0 && parts(answer.parts),
      answer.via && muted(`There is no ${src}–${tgt} pair, so these go through ${answer.via} and have no confidence.`),
      pair && !pair.calibrated && muted("Confidences need a dictionary of a few hundred pairs to be checked against."),
      check("Hide other forms", toggle("distinct", distinct)),
      hasRules && check("Set the retrieval rules side by side", toggle("rules", rules)),
    ),
    answer.segments && !answer.refusal && card(concordance({ src, tgt }, answer, await hasAccess("own"))),
    space && !isGuess && (await acrossTheSpace(src, asked, space)),
    rules && hasRules && (await sideBySide(src, tgt, asked, pair).catch(withoutModel)),
  ];
}

// One of the two pairs that a pivot goes through may have only a memory.
const withoutModel = (error) => (error.code === "no-model" ? card(el("p", {}, error.message)) : Promise.reject(error));

function translations(answer) {
  const hasScores = answer.translations.some((entry) => entry.score != null);
  const rows = answer.translations.map((entry) => [
    [translationLink(entry), " ", support(answer, entry), example(entry.example, entry.word)],
    meter(entry.confidence, "Confidence"),
    originBadge(entry, answer.via),
    list(entry.back_translations.map((text) => sourceLink(text))),
    ...(hasScores ? [el("span", { class: "muted" }, entry.score?.toFixed(3) ?? "–")] : []),
  ]);
  return table("Translations", ["Translation", "Confidence", "Origin", "Translates back to", ...(hasScores ? ["Score"] : [])], rows, "translations");
}

function parts(answers) {
  const rows = answers.map((part) => [
    [sourceLink(part.word), part.status !== "ok" && [" ", badge(part.status)]],
    list(part.translations.slice(0, 3).map((entry) => translationLink(entry))),
  ]);
  return table("Its parts", ["Part", "Translations"], rows);
}

async function wordByWord(src, tgt, text) {
  const { words } = await post("annotate", { src, tgt, text, every_word: true });
  const rated = (entry) => [translationLink(entry), entry.confidence != null && el("span", { class: "muted" }, ` ${percent(entry.confidence)}`)];
  const rows = words.map((one) => [sourceLink(one.text), word(one.lemma), list(one.translations.map(rated))]);
  return card(el("h2", {}, word(text)), table("Word by word", ["Word", "Lemma", "Translations"], rows));
}

async function acrossTheSpace(lang, asked, space) {
  const { neighbors } = await get("neighbors", { lang, word: asked, space, k: 20 });
  return neighbors.length > 0 && card(el("h3", {}, `Nearest in all of ${space}`), list(neighbors.map((one) => [word(one.word), " ", badge("count", one.lang)])));
}

async function sideBySide(src, tgt, asked, pair) {
  const answers = await Promise.all(Object.keys(RULES).map((retrieval) => get("translate", { src, tgt, word: asked, retrieval })));
  const detail = pair?.src === src && !pair.base ? await get(`pairs/${src}/${tgt}`) : { held_out: [], test: [] };
  const reports = [...detail.held_out, ...detail.test].filter((report) => report.retrieval === "nn");
  const hubs = new Set(reports.flatMap((report) => report.hubs.map((hub) => hub.word)));
  const corrected = new Set(answers.slice(1).flatMap((answer) => answer.translations.map((entry) => entry.word)));
  const item = (entry) => el("li", {}, translationLink(entry), " ", (hubs.has(entry.word) || !corrected.has(entry.word)) && badge("hub", "hub?"));
  const columns = Object.values(RULES).map((name, place) => card(el("h3", {}, name), el("ol", {}, answers[place].translations.map(item))));
  return [
    el("div", { class: "grid narrow" }, columns),
    muted("A hub is near very many words. Marked here: the pair's worst hubs, and words that all three corrections push out."),
  ];
}

export async function begin(src, tgt, invitation, view = null) {
  const { words } = await get("completions", { src, tgt, prefix: "", k: 100 });
  const examples = words.filter((text) => /^\p{L}[\p{L}\p{M}]+/u.test(text)).slice(-8);
  if (!examples.length) return card(el("p", {}, invitation));
  return card(el("p", {}, `${invitation} For example:`), list(examples.map((text) => sourceLink(text, view))));
}

export async function unknown(src, tgt, asked, view = null) {
  const { suggestions } = await get("translate", { src, tgt, word: asked });
  return card(
    el("h2", {}, word(asked), ` is not in the ${src} vocabulary`),
    await swapOffer(src, tgt, asked, view),
    suggestions?.length ? [el("p", {}, "Did you mean:"), list(suggestions.map((text) => sourceLink(text, view)))] : el("p", {}, "No known word is spelled like it."),
  );
}

async function swapOffer(src, tgt, asked, view = null) {
  const { status } = await get("translate", { src: tgt, tgt: src, word: asked, k: 1 });
  return status === "ok" && el("p", {}, `It is a word of ${tgt}. `, link({ src: tgt, tgt: src, word: asked, view }, `Swap to ${tgt} → ${src}`));
}

// `pair` is given if it exists, and has only a memory.
export function needsTraining(src, tgt, what, pair) {
  if (pair?.base) return card(el("p", {}, `${src}–${tgt} is answered by the memory of the base, ${pair.base}. To get ${what}, it needs a model.`));
  if (pair) return card(el("p", {}, `${src}–${tgt} has a memory but no model. `, trainLink("add a model", `To get ${what}, `, ". It learns from the pair's own texts.")));
  return card(el("p", {}, `${src}–${tgt} has no model of its own. `, trainLink("train it", `To get ${what}, `, ".")));
}
