// Shows the view that the address names, and keeps the pair chooser and the search box in step with it.

import { keyOffer, showAccount, trainLink } from "./account.js";
import { checkKey, ensureAccess, get, getQuietly, hasAccess, knownRights, offers } from "./api.js";
import * as documents from "./documents.js";
import { card, el, fill, options, problem } from "./dom.js";
import { addressOf, DEFAULT, keyInUse, PROJECT } from "./project.js";
import { current, go, href, link, visit } from "./state.js";
import { describeStore } from "./store.js";
import { training } from "./training.js";
import { isOffered, tabs, viewNamed, VIEWS } from "./views.js";

// Both keep the page's own requests few, since they count towards a rate limit.
const [STORE_MILLISECONDS, TYPING_MILLISECONDS] = [60_000, 350];

const $ = (id) => document.getElementById(id);
let [store, loading, loaded, keyOnLeaving] = [null, null, 0, null];
let [latest, shownWord, typing, swapping] = [0, "", null, null];

async function loadStore() {
  // A key that has been revoked would otherwise only make pairs vanish from the list.
  await checkKey();
  await ensureAccess("read");
  const projects = (await hasAccess("owner")) ? getQuietly("projects").catch(() => null) : { projects: [] };
  const [pairs, { languages }, listed] = await Promise.all([get("pairs"), get("languages"), projects]);
  showAccount(listed?.projects.map((one) => one.name));
  return describeStore(pairs, languages);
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
  document.title = [view.hasWord && current().word, view.title, PROJECT !== DEFAULT && PROJECT, "wordbridge"].filter(Boolean).join(" · ");
  if (store.ways.length) {
    const src = current().src ?? store.ways[0][0];
    history.replaceState(null, "", `?${new URLSearchParams({ src, tgt: targetsOf(src)[0] ?? "", ...current() })}`);
    showControls(current(), view);
  } else {
    $("search").hidden = true;
    fill($("views"), tabs(view, VIEWS.filter((one) => one.needsNoPair)));
  }
  if (!isOffered(view)) return keyOffer(el("p", {}, `A ${knownRights().role ?? "revoked"} key cannot use “${view.title}”.`));
  if (view.isOwn) await ensureAccess(view.right);
  const [state, hasKey] = [current(), await hasAccess("own")];
  if (turn !== latest) return null;
  if (!store.ways.length) return view.needsNoPair ? [!hasKey && closed(), await view.module.render(state, null, store)] : hasKey ? welcome() : closed();
  if (!view.needsNoPair && !targetsOf(state.src).includes(state.tgt)) return missing(state, hasKey);
  const pair = store.ownPair(state.src, state.tgt);
  const shown = view.usesBase ? store.answeringPair(state.src, state.tgt) : pair;
  return [!view.needsNoPair && pair?.older_than?.length > 0 && outdated(pair), await view.module.render(state, shown, store)];
}

const closed = () => keyOffer(el("h2", {}, "A key may show more"), el("p", {}, "No pair is open without a key. Pairs that have documents always need one."));

async function missing({ src, tgt }, hasKey) {
  const text = `There is no pair from ${src} to ${tgt || "any language"}`;
  if (!hasKey) return keyOffer(el("p", {}, `${text} that is open without a key. A key may show more.`));
  if (!offers("write")) return card(el("p", {}, `${text}. Choose another above.`));
  return [card(el("p", {}, `${text}. Choose another above, or train it here.`)), await training(store, src, tgt)];
}

function outdated({ src, tgt, older_than: changed }) {
  return el("p", { class: "notice" }, `${changed.join(" and ")} changed after ${src}–${tgt} was trained, so the pair does not know the new words yet. `, trainLink("Train again"));
}

function showControls(state, view) {
  fill($("src"), options([...new Set(store.ways.map(([src]) => src))].sort()));
  fill($("tgt"), options(targetsOf(state.src).sort()));
  [$("src").value, $("tgt").value] = [state.src, state.tgt];
  $("search").hidden = !view.hasWord;
  fill($("views"), tabs(view, VIEWS));
}

async function welcome() {
  const heading = el("h2", {}, "No pairs yet");
  if (!offers("write")) return card(heading, el("p", {}, "Adding documents or languages needs a manager's key.", offers("review") && [" With a termbase, you can ", link({ view: "check" }, "import it and check texts"), "."]));
  const about = card(
    heading,
    el("p", {}, "Begin with a translation memory or two sets of documents, or add two languages from their vectors and train a pair. With only a termbase, ", link({ view: "check" }, "import it and check texts"), "."),
    PROJECT === DEFAULT && el("p", {}, "With no files at all, ", el("code", {}, "wordbridge demo"), " builds a small English–Russian pair."),
  );
  return [about, documents.documents(), await training(store)];
}

function failure(error) {
  const wayOut = error.code === "unknown-project" && el("p", {}, el("a", { href: `${addressOf(DEFAULT)}?view=projects` }, "See all projects"));
  return card(problem(error), wayOut, el("button", { onclick: show }, "Try again"));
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
  const shown = await content(turn).catch(failure);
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
$("skip").addEventListener("click", () => $($("search").hidden ? "view" : "word").focus());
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
addEventListener("rights-known", ({ detail }) => {
  showAccount();
  if (!detail.isOtherKey) return;
  loaded = 0;
  // A key that is refused leaves the view as it is, with the user's work in it.
  if (knownRights().role) show();
});
addEventListener("projects-changed", () => {
  loaded = 0;
  if (current().view === "projects") show();
});
// The browser brings a page back as it was, but its key may have been forgotten on another page since.
addEventListener("pageshow", ({ persisted }) => persisted && (keyInUse() === keyOnLeaving || location.reload()));
addEventListener("pagehide", () => (keyOnLeaving = keyInUse()));
showAccount();
show();
