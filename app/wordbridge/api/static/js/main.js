// Shows the view that the address names, and keeps the pair chooser and the search box in step with it.

import { ensureAccess, get, getQuietly } from "./api.js";
import * as documents from "./documents.js";
import { card, el, fill, options, problem } from "./dom.js";
import { current, go, href, link, visit } from "./state.js";
import { training } from "./training.js";
import { tabs, viewNamed, VIEWS } from "./views.js";

// Both keep the page's own requests few, since they count towards a rate limit.
const [STORE_MILLISECONDS, TYPING_MILLISECONDS] = [60_000, 350];

const $ = (id) => document.getElementById(id);
let [store, loading, loaded] = [null, null, 0];
let [latest, shownWord, typing, swapping] = [0, "", null, null];

async function loadStore() {
  await ensureAccess("read");
  const [{ pairs, pivots, glossaries }, { languages }] = await Promise.all([get("pairs"), get("languages")]);
  const ways = [...pairs, ...pivots, ...glossaries].flatMap(({ src, tgt }) => [[src, tgt], [tgt, src]]);
  const names = (listed) => listed.map((language) => language.name);
  // A pair that was made from documents has languages that were never added.
  const known = [...new Set([...names(languages), ...pairs.flatMap(({ src, tgt }) => [src, tgt])])].sort();
  const withTerms = [...names(languages.filter((language) => language.text_words)), ...pairs.flatMap((pair) => pair.with_terms)];
  const hasTerms = (language, pair) => (pair?.with_terms ?? withTerms).includes(language);
  return { pairs, pivots, ways, languages: known, hasTerms, withDocuments: names(languages.filter((language) => language.documents)) };
}

async function freshStore() {
  if (Date.now() > loaded + STORE_MILLISECONDS) [loading, loaded] = [loadStore(), Date.now()];
  return loading.catch((error) => {
    loaded = 0;
    throw error;
  });
}

const targetsOf = (source) => store.ways.filter(([src]) => src === source).map(([, tgt]) => tgt);

async function content(turn) {
  store = await freshStore();
  if (turn !== latest) return null;
  const view = viewNamed(current().view);
  $("pair").hidden = !store.ways.length;
  if (!store.ways.length) {
    fill($("views"), tabs(view, VIEWS.filter((one) => one.needsNoPair)));
    return view.needsNoPair ? view.module.render(current(), null, store) : [welcome(), documents.documents(), await training(store)];
  }
  const src = current().src ?? store.ways[0][0];
  history.replaceState(null, "", `?${new URLSearchParams({ src, tgt: targetsOf(src)[0] ?? "", ...current() })}`);
  const state = current();
  showControls(state, view);
  if (!view.needsNoPair && !targetsOf(src).includes(state.tgt)) {
    return [card(el("p", {}, `There is no pair from ${src} to ${state.tgt || "any language"}. Choose another above, or train it here.`)), await training(store, src, state.tgt)];
  }
  if (view.isOwn) await ensureAccess("own");
  const pair = store.pairs.find((one) => [one.src, one.tgt].every((name) => name === src || name === state.tgt));
  return [!view.needsNoPair && pair?.older_than?.length > 0 && outdated(pair), await view.module.render(state, pair, store)];
}

function outdated({ src, tgt, older_than: changed }) {
  return el("p", { class: "notice" }, `${changed.join(" and ")} changed after ${src}–${tgt} was trained, so the pair does not know the new words yet. `, link({ view: "train" }, "Train again"));
}

function showControls(state, view) {
  fill($("src"), options([...new Set(store.ways.map(([src]) => src))].sort()));
  fill($("tgt"), options(targetsOf(state.src).sort()));
  [$("src").value, $("tgt").value] = [state.src, state.tgt];
  $("search").hidden = !view.hasWord;
  fill($("views"), tabs(view, VIEWS));
  document.title = [view.hasWord && state.word, view.title, "wordbridge"].filter(Boolean).join(" · ");
}

function welcome() {
  return card(
    el("h2", {}, "No pairs yet"),
    el("p", {}, "Begin with a translation memory or two sets of documents, or add two languages from their vectors and train a pair. With only a termbase, ", link({ view: "check" }, "import it and check texts"), "."),
    el("p", {}, "With no files at all, ", el("code", {}, "wordbridge demo"), " builds a small English–Russian pair."),
  );
}

// Text that has been typed but not yet looked up stays, unless the address brings a new word.
function showWord() {
  const word = current().word ?? "";
  if (word !== shownWord && (word || $("word").value === shownWord)) $("word").value = word;
  shownWord = word;
}

async function show() {
  const turn = ++latest;
  const before = document.activeElement;
  showWord();
  $("status").textContent = "Loading…";
  $("view").ariaBusy = "true";
  const shown = await content(turn).catch((error) => card(problem(error), el("button", { onclick: show }, "Try again")));
  if (turn !== latest) return; // A later address has overtaken this one.
  const focused = document.activeElement === document.body ? before : document.activeElement;
  fill($("view"), shown);
  $("status").textContent = "";
  $("view").ariaBusy = "false";
  // Drawing anew must not drop a keyboard user back at the top.
  if (focused !== document.body && document.activeElement === document.body) (focused.isConnected ? focused : ($(focused.id) ?? $("view"))).focus({ preventScroll: true });
}

async function complete() {
  const [{ src, tgt }, prefix] = [current(), $("word").value];
  const found = prefix.trim() ? await getQuietly("completions", { src, tgt, prefix, k: 8 }).catch(() => null) : null;
  if (prefix === $("word").value) fill($("completions"), options(found?.words ?? []));
}

// The languages turn at once. The word's translation follows, unless the user has gone on by then.
async function swap() {
  const { src, tgt, word } = current();
  // A second swap, before the first has its word, goes back to the word that the first began with.
  if (swapping?.turn === latest && !$("word").value) return go({ src: tgt, tgt: src, word: swapping.word });
  const isTyped = $("word").value !== shownWord;
  go({ src: tgt, tgt: src, word: null });
  if (!word || isTyped) return;
  const { turn } = (swapping = { turn: latest, word });
  const ask = (guess) => getQuietly("translate", { src, tgt, word, k: 1, guess });
  const answer = await ask(true).catch(() => ask(false)).catch(() => null);
  if (turn !== latest || $("word").value) return;
  history.replaceState(null, "", href({ word: answer?.translations[0]?.word ?? word }));
  show();
}

$("search").addEventListener("submit", (event) => {
  event.preventDefault();
  clearTimeout(typing);
  go({ word: $("word").value.trim() });
});
$("word").addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(complete, TYPING_MILLISECONDS);
});
$("tgt").addEventListener("change", () => go({ tgt: $("tgt").value }));
$("src").addEventListener("change", () => {
  const [src, targets] = [$("src").value, targetsOf($("src").value)];
  go({ src, tgt: targets.includes(current().tgt) ? current().tgt : targets[0], word: null });
});
$("swap").addEventListener("click", swap);
document.addEventListener("click", (event) => {
  const address = event.target.closest("a")?.getAttribute("href");
  if (!address?.startsWith("?") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  visit(address);
  if (!event.target.closest(".pager")) scrollTo(0, 0);
});
addEventListener("popstate", show);
addEventListener("store-changed", ({ detail }) => {
  // The first pair must not sweep away the forms that made it.
  if (!store?.ways.length && !viewNamed(current().view).needsNoPair) history.replaceState(null, "", href({ view: detail?.includes("extract") ? "documents" : "train" }));
  loaded = 0;
  show();
});
show();
