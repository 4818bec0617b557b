// The address is the page's whole state, so links can be shared and the back button works.

import { displayed, el, word } from "./dom.js";

const LASTING = ["src", "tgt", "word", "view", "rules", "distinct", "k"];

export const current = () => Object.fromEntries(new URLSearchParams(location.search));

export function href(changes) {
  const lasting = Object.entries(current()).filter(([name]) => LASTING.includes(name));
  const entries = Object.entries({ ...Object.fromEntries(lasting), ...changes });
  return `?${new URLSearchParams(entries.filter(([, value]) => value != null && value !== ""))}`;
}

export function visit(address) {
  if (address !== location.search) history.pushState(null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}

export const redraw = () => visit(location.search);
export const go = (changes) => visit(href(changes));
export const link = (changes, ...children) => el("a", { href: href(changes) }, children);

export function sourceLink(text, view = null) {
  return el("a", { class: "word", href: href({ word: text, view }) }, word(text));
}

// Following a translation turns the pair around.
export function targetLink(text, view = null, shown = text) {
  const { src, tgt } = current();
  return el("a", { class: "word target", href: href({ src: tgt, tgt: src, word: text, view }) }, word(shown));
}

export const translationLink = (entry) => targetLink(entry.word, null, displayed(entry));
