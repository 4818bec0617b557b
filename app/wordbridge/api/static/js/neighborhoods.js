// Neighbourhoods: a word's, all of them, or one with its members' translations.

import { trainLink } from "./account.js";
import { get } from "./api.js";
import { card, counted, el, field, list, muted, table, word } from "./dom.js";
import { needsTraining, unknown } from "./lookup.js";
import { pageOf, pager } from "./paging.js";
import { go, link, sourceLink, translationLink } from "./state.js";
import { lacksModel } from "./store.js";

const VIEW = "neighborhoods";
const PAGE = 12;

export async function render(state, pair) {
  const { src, tgt } = state;
  if (!pair || lacksModel(pair)) return needsTraining(src, tgt, "neighbourhoods", pair);
  if (!pair.neighborhoods) {
    return card(
      el("h2", {}, "This pair has no neighbourhoods"),
      el("p", {}, pair.base ? `Its model is that of the base, ${pair.base}, which was trained without them.` : trainLink("Train", "Train it again under ", " with “Find neighbourhoods” ticked.")),
    );
  }
  if (state.id) return one(state);
  return state.word ? ofWord(state) : browse(state);
}

function cards(neighborhoods) {
  const summary = ({ id, weight, words }) =>
    card(
      el("h3", {}, link({ id }, `Neighbourhood ${id}`), weight != null && el("span", { class: "muted" }, ` · weight ${weight.toFixed(2)}`)),
      list(words.map((text) => sourceLink(text, VIEW))),
    );
  return el("div", { class: "grid" }, neighborhoods.map(summary));
}

async function ofWord({ src, tgt, word: asked }) {
  const found = await get(VIEW, { src, tgt, word: asked });
  if (found.status === "unknown") return unknown(src, tgt, asked, VIEW);
  return [
    el("h2", {}, "The neighbourhoods of ", word(found.matched)),
    muted("Strongest first. ", link({ word: null }, "Browse them all")),
    cards(found.neighborhoods),
  ];
}

async function browse({ src, tgt, search, page }) {
  const found = await pageOf(page, PAGE, (part) => get(VIEW, { src, tgt, search, ...part }));
  const input = el("input", { id: "member", type: "search", dir: "auto", maxlength: 256, value: search });
  const onsubmit = (event) => {
    event.preventDefault();
    go({ search: input.value.trim() });
  };
  return [
    el("h2", {}, counted(found.total, "neighbourhood")),
    el("form", { class: "row", onsubmit }, field("With a member that begins with", input), el("button", {}, "Search")),
    pager(found, "page", { search }),
    found.total ? cards(found.neighborhoods) : muted("No member begins that way. Try fewer letters."),
  ];
}

async function one({ src, tgt, id }) {
  const { members } = await get(`${VIEW}/${parseInt(id)}`, { src, tgt });
  const rows = members.map((member) => [sourceLink(member.word), list(member.translations.map((entry) => translationLink(entry)))]);
  return card(el("h2", {}, `Neighbourhood ${id}`), table("Members", ["Member", "Translations"], rows), el("p", {}, link({ word: null }, "Browse them all")));
}
