// Look up: a word's translations, and the retrieval rules side by side.

import { get } from "./api.js";
import { badge, card, check, el, list, meter, muted, table, word } from "./dom.js";
import { go, sourceLink, targetLink } from "./state.js";

const RULES = { nn: "Nearest neighbour", csls: "CSLS", isf: "Inverted softmax", gc: "Global correction" };

export async function render({ src, tgt, word: asked, rules }, pair) {
  if (!asked) return begin(src, tgt, "Type a word to translate it.");
  const answer = await get("translate", { src, tgt, word: asked, back_translations: true });
  if (answer.status === "unknown") return unknown(src, tgt, asked);
  const origin = (entry) => ({ dictionary: "your dictionary", model: "model", pivot: `via ${answer.via}` })[entry.origin];
  const rows = answer.translations.map((entry) => [
    targetLink(entry.word),
    meter(entry.confidence, "Confidence"),
    badge(entry.origin, origin(entry)),
    list(entry.back_translations.map((text) => sourceLink(text))),
    el("span", { class: "muted" }, entry.score.toFixed(3)),
  ]);
  const toggle = el("input", { id: "rules", type: "checkbox", checked: !!rules, onchange: () => go({ rules: rules ? null : 1 }) });
  return [
    card(
      el("h2", {}, word(answer.matched)),
      table("Translations", ["Translation", "Confidence", "Origin", "Translates back to", "Score"], rows, "translations"),
      answer.via && muted(`There is no ${src}–${tgt} pair, so these go through ${answer.via} and have no confidence.`),
      pair && !pair.calibrated && muted("Confidences need a dictionary of a few hundred pairs to be checked against."),
      check("Set the retrieval rules side by side", toggle),
    ),
    rules && (await sideBySide(src, tgt, asked, pair)),
  ];
}

async function sideBySide(src, tgt, asked, pair) {
  const answers = await Promise.all(Object.keys(RULES).map((retrieval) => get("translate", { src, tgt, word: asked, retrieval })));
  const detail = pair?.src === src ? await get(`pairs/${src}/${tgt}`) : { held_out: [], test: [] };
  const reports = [...detail.held_out, ...detail.test].filter((report) => report.retrieval === "nn");
  const hubs = new Set(reports.flatMap((report) => report.hubs.map((hub) => hub.word)));
  const corrected = new Set(answers.slice(1).flatMap((answer) => answer.translations.map((entry) => entry.word)));
  const item = (entry) => el("li", {}, targetLink(entry.word), " ", (hubs.has(entry.word) || !corrected.has(entry.word)) && badge("hub", "hub?"));
  const columns = Object.values(RULES).map((name, place) => card(el("h3", {}, name), el("ol", {}, answers[place].translations.map(item))));
  return [
    el("div", { class: "grid narrow" }, columns),
    muted("A hub is near very many words. Marked here: the pair's worst hubs, and words that all three corrections push out."),
  ];
}

export async function begin(src, tgt, invitation, view = null) {
  const { words } = await get("completions", { src, tgt, prefix: "", k: 100 });
  const examples = words.filter((text) => /^\p{L}[\p{L}\p{M}]+/u.test(text)).slice(-8);
  return card(el("p", {}, `${invitation} For example:`), list(examples.map((text) => sourceLink(text, view))));
}

export async function unknown(src, tgt, asked, view = null) {
  const { suggestions } = await get("translate", { src, tgt, word: asked });
  return card(
    el("h2", {}, word(asked), ` is not in the ${src} vocabulary`),
    suggestions.length
      ? [el("p", {}, "Did you mean:"), list(suggestions.map((text) => sourceLink(text, view)))]
      : el("p", {}, `Check the spelling, or swap the languages if it is a word of ${tgt}.`),
  );
}

export function needsTraining(src, tgt, what) {
  return card(el("p", {}, `${src}–${tgt} is answered through another language. To get ${what}, train it under “Judge and train”.`));
}
