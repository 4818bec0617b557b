// Shows the view that the address names, and keeps the pair chooser and the search box in step with it.

import { ensureAccess, get } from "./api.js";
import * as dictionary from "./dictionary.js";
import { card, el, fill, options, problem } from "./dom.js";
import * as judge from "./judge.js";
import * as lookup from "./lookup.js";
import * as neighborhoods from "./neighborhoods.js";
import * as see from "./see.js";
import { current, go, href, visit } from "./state.js";
import { training } from "./training.js";

const VIEWS = [
  { title: "Look up", module: lookup, hasWord: true },
  { name: "see", title: "See", module: see, hasWord: true },
  { name: "neighborhoods", title: "Neighbourhoods", module: neighborhoods, hasWord: true },
  { name: "dictionary", title: "Make a dictionary", module: dictionary },
  { name: "judge", title: "Judge and train", module: judge },
];

const $ = (id) => document.getElementById(id);
let store;
let latest = 0;

async function loadStore() {
  await ensureAccess("read");
  const [{ pairs, pivots }, { languages }] = await Promise.all([get("pairs"), get("languages")]);
  const ways = [...pairs, ...pivots].flatMap(({ src, tgt }) => [[src, tgt], [tgt, src]]);
  return { pairs, ways, languages: languages.map((language) => language.name) };
}

const targetsOf = (source) => store.ways.filter(([src]) => src === source).map(([, tgt]) => tgt);

async function content() {
  store = await loadStore();
  const hasPairs = store.ways.length > 0;
  $("pair").hidden = !hasPairs;
  if (!hasPairs) return [welcome(), await training(store)];
  const src = current().src ?? store.ways[0][0];
  history.replaceState(null, "", `?${new URLSearchParams({ src, tgt: targetsOf(src)[0] ?? "", ...current() })}`);
  const state = current();
  const view = VIEWS.find(({ name }) => name === state.view) ?? VIEWS[0];
  showControls(state, view);
  if (!targetsOf(src).includes(state.tgt)) {
    return [card(el("p", {}, `There is no pair from ${src} to ${state.tgt}. Choose another above, or train it here.`)), await training(store)];
  }
  const pair = store.pairs.find((one) => [one.src, one.tgt].every((name) => name === src || name === state.tgt));
  return view.module.render(state, pair, store);
}

function showControls(state, view) {
  fill($("src"), options([...new Set(store.ways.map(([src]) => src))].sort()));
  fill($("tgt"), options(targetsOf(state.src).sort()));
  [$("src").value, $("tgt").value] = [state.src, state.tgt];
  $("search").hidden = !view.hasWord;
  const tab = (one, place) => el("a", { id: `view-${place}`, href: href({ view: one.name }), "aria-current": one === view && "page" }, one.title);
  fill($("views"), VIEWS.map(tab));
  document.title = [view.hasWord && state.word, view.title, "wordbridge"].filter(Boolean).join(" · ");
}

function welcome() {
  return card(
    el("h2", {}, "No pairs yet"),
    el("p", {}, "Add two languages and train a pair below, or do the same on the server:"),
    el("pre", {}, "wordbridge add en en.vec\nwordbridge add fr fr.vec\nwordbridge train en fr --dictionary pairs.tsv"),
    el("p", {}, "With no files at all, ", el("code", {}, "wordbridge demo"), " builds a small English–Russian pair."),
  );
}

async function show() {
  const [turn, focused] = [++latest, document.activeElement];
  $("word").value = current().word ?? "";
  $("status").textContent = "Loading…";
  $("view").ariaBusy = "true";
  const shown = await content().catch((error) => card(problem(error), el("button", { onclick: show }, "Try again")));
  if (turn !== latest) return; // A later address has overtaken this one.
  fill($("view"), shown);
  $("status").textContent = "";
  $("view").ariaBusy = "false";
  // Drawing anew must not drop a keyboard user back at the top.
  if (!focused.isConnected && document.activeElement === document.body) ($(focused.id) ?? $("view")).focus({ preventScroll: true });
}

async function complete() {
  const [{ src, tgt }, prefix] = [current(), $("word").value];
  const found = prefix.trim() ? await get("completions", { src, tgt, prefix, k: 8 }).catch(() => null) : null;
  if (prefix === $("word").value) fill($("completions"), options(found?.words ?? []));
}

$("search").addEventListener("submit", (event) => {
  event.preventDefault();
  go({ word: $("word").value.trim() });
});
$("word").addEventListener("input", complete);
$("tgt").addEventListener("change", () => go({ tgt: $("tgt").value }));
$("src").addEventListener("change", () => {
  const [src, targets] = [$("src").value, targetsOf($("src").value)];
  go({ src, tgt: targets.includes(current().tgt) ? current().tgt : targets[0], word: null });
});
$("swap").addEventListener("click", async () => {
  const { src, tgt, word } = current();
  const answer = word && (await get("translate", { src, tgt, word, k: 1 }).catch(() => null));
  go({ src: tgt, tgt: src, word: answer?.translations[0]?.word ?? word });
});
document.addEventListener("click", (event) => {
  const address = event.target.closest("a")?.getAttribute("href");
  if (!address?.startsWith("?") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  visit(address);
  scrollTo(0, 0);
});
addEventListener("popstate", show);
addEventListener("store-changed", () => {
  if (!current().view) history.replaceState(null, "", href({ view: "judge" }));
  show();
});
show();
