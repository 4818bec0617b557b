// Shows the view that the address names, and keeps the pair chooser and the search box in step with it.

import { ensureAccess, get } from "./api.js";
import * as dictionary from "./dictionary.js";
import * as documents from "./documents.js";
import { card, el, fill, options, problem } from "./dom.js";
import * as glossary from "./glossary.js";
import * as judge from "./judge.js";
import * as lookup from "./lookup.js";
import * as neighborhoods from "./neighborhoods.js";
import * as review from "./review.js";
import * as see from "./see.js";
import * as spaces from "./spaces.js";
import { current, go, href, visit } from "./state.js";
import { training } from "./training.js";

const VIEWS = [
  { title: "Look up", module: lookup, hasWord: true },
  { name: "see", title: "See", module: see, hasWord: true },
  { name: "neighborhoods", title: "Neighbourhoods", module: neighborhoods, hasWord: true },
  { name: "dictionary", title: "Make a dictionary", module: dictionary },
  { name: "review", title: "Review", module: review, isOwn: true },
  { name: "glossary", title: "Glossary", module: glossary, isOwn: true },
  { name: "documents", title: "From documents", module: documents, needsNoPair: true },
  { name: "judge", title: "Judge and train", module: judge },
  { name: "spaces", title: "Spaces", module: spaces, needsNoPair: true },
];
// Both keep the page's own requests few, since they count towards a rate limit.
const [STORE_MILLISECONDS, TYPING_MILLISECONDS] = [60_000, 350];

const $ = (id) => document.getElementById(id);
let [store, loading, loaded] = [null, null, 0];
let [latest, shownWord, typing] = [0, "", null];

async function loadStore() {
  await ensureAccess("read");
  const [{ pairs, pivots }, { languages }] = await Promise.all([get("pairs"), get("languages")]);
  const ways = [...pairs, ...pivots].flatMap(({ src, tgt }) => [[src, tgt], [tgt, src]]);
  const names = (listed) => listed.map((language) => language.name);
  return { pairs, pivots, ways, languages: names(languages), withTerms: names(languages.filter((language) => language.text_words)) };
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
  const view = VIEWS.find(({ name }) => name === current().view) ?? VIEWS[0];
  $("pair").hidden = !store.ways.length;
  if (!store.ways.length) {
    showTabs(view, VIEWS.filter((one) => one.needsNoPair || one.name === "judge"));
    return view.needsNoPair ? view.module.render(current(), null, store) : [welcome(), documents.documents(store), await training(store)];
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
  return view.module.render(state, pair, store);
}

function showControls(state, view) {
  fill($("src"), options([...new Set(store.ways.map(([src]) => src))].sort()));
  fill($("tgt"), options(targetsOf(state.src).sort()));
  [$("src").value, $("tgt").value] = [state.src, state.tgt];
  $("search").hidden = !view.hasWord;
  showTabs(view, VIEWS);
  document.title = [view.hasWord && state.word, view.title, "wordbridge"].filter(Boolean).join(" · ");
}

function showTabs(view, offered) {
  const tab = (one) => el("a", { id: `view-${VIEWS.indexOf(one)}`, href: href({ view: one.name }), "aria-current": one === view && "page" }, one.title);
  fill($("views"), offered.map(tab));
}

function welcome() {
  return card(
    el("h2", {}, "No pairs yet"),
    el("p", {}, "Begin with two sets of documents, or add two languages from their vectors and train a pair."),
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
  const found = prefix.trim() ? await get("completions", { src, tgt, prefix, k: 8 }).catch(() => null) : null;
  if (prefix === $("word").value) fill($("completions"), options(found?.words ?? []));
}

// The languages turn at once. The word's translation follows, unless the user has gone on by then.
async function swap() {
  const { src, tgt, word } = current();
  const isTyped = $("word").value !== shownWord;
  go({ src: tgt, tgt: src, word: null });
  if (!word || isTyped) return;
  const turn = latest;
  const answer = await get("translate", { src, tgt, word, k: 1 }).catch(() => null);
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
  scrollTo(0, 0);
});
addEventListener("popstate", show);
addEventListener("store-changed", () => {
  // The first pair must not sweep away the forms that made it.
  if (!store.ways.length && !current().view) history.replaceState(null, "", href({ view: "judge" }));
  loaded = 0;
  show();
});
show();
