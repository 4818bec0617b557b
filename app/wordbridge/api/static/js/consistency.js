// Consistency: the terms and segments that are translated in several ways. One step chooses a term's translation.

import { ensureAccess, get, offers, patiently, post, sendFile } from "./api.js";
import { action, card, counted, el, example, field, fill, muted, noteList, repeatable, table, word } from "./dom.js";
import { encodingControl, fileInput, kept, row } from "./forms.js";
import { ask } from "./questions.js";
import { byAuthor, cleaned, entryText } from "./writing.js";

const [STEP, EXAMPLES] = [25, 5];
const TITLES = { term: "Terms", segment: "Identical segments" };

export const render = ({ src, tgt }) => kept(`consistency ${src} ${tgt}`, () => finder({ src, tgt }));

function finder(pair) {
  const [[encoding, encodingField], file] = [encodingControl(), fileInput()];
  const [status, results] = [el("div", { role: "status" }), el("div")];
  const query = { ...pair, examples: EXAMPLES };
  const running = repeatable(status, "Comparing the translations. A large memory takes a minute or more…", async (stillCounts) => {
    const chosen = file.files[0];
    fill(results);
    const { inconsistencies, notes } = await (chosen ? sendFile("consistency/file", chosen, { ...query, name: chosen.name.slice(-200), encoding: encoding.value }) : get("consistency", query));
    if (!stillCounts()) return null;
    const [terms, segments] = Object.keys(TITLES).map((kind) => inconsistencies.filter((one) => one.kind === kind));
    fill(results, listCard(pair, terms), listCard(pair, segments));
    return [muted("Translated in several ways in ", chosen ? word(chosen.name) : "the memory", `: ${counted(terms.length, "term")} and ${counted(segments.length, "segment")}.`), noteList(notes)];
  });
  const inMemory = (event) => {
    file.value = "";
    running(event);
  };
  file.addEventListener("change", () => file.files[0] && running());
  encoding.addEventListener("change", () => file.files[0] && running());
  const about = muted("Lists the terms and the identical segments that are translated in several ways, the most harmful first. It needs no glossary.");
  const inputs = [row(el("button", { onclick: inMemory }, "Look in the memory")), row(field("Or in a bilingual file, which is not kept", file), encodingField)];
  return [card(el("h2", {}, "Consistency"), about, inputs, status), results];
}

function listCard(pair, found) {
  if (!found.length) return null;
  const listed = el("div");
  const showMore = () => {
    const shown = listed.children.length;
    listed.append(...found.slice(shown, shown + STEP).map((one) => inconsistency(pair, one)));
    more.hidden = listed.children.length === found.length;
  };
  const more = el("button", { class: "quiet", onclick: showMore }, "Show more");
  showMore();
  return card(el("h3", {}, TITLES[found[0].kind]), listed, more);
}

function inconsistency(pair, { kind, source, variants }) {
  const [saving, outcome, buttons] = [el("div", { role: "status" }), el("div", { role: "status" }), []];
  const allow = (isAllowed) => buttons.forEach((button) => (button.disabled = !isAllowed));

  function showSaved(change, entries) {
    const undo = action(saving, "Undoing…", async () => {
      // A 404 means that it has been undone already.
      await patiently(() => post("glossary/undo", { ...pair, change })).catch((error) => error.status === 404 || Promise.reject(error));
      fill(outcome, muted("Undone."));
      allow(true);
      buttons[0].focus();
    });
    const button = el("button", { class: "quiet", onclick: undo }, "Undo");
    fill(outcome, el("p", {}, entries.map((entry) => [entryText(entry), ". "]), button));
    allow(false);
    button.focus();
  }

  const approve = action(saving, "Saving…", async ({ currentTarget }) => {
    const chosen = variants[buttons.indexOf(currentTarget)];
    const entries = [chosen, ...variants.filter((one) => one !== chosen)].map((one) => ({ source: cleaned(source), target: cleaned(one.target), state: one === chosen ? "approved" : "rejected" }));
    fill(outcome);
    const change = await writeChoice(pair, entries);
    if (change?.id) showSaved(change.id, entries);
    else fill(outcome, muted(change ? "The glossary says this already." : "Nothing was changed."));
  });

  function variantRow({ target, segments, examples }) {
    const button = kind === "term" && offers("review") && el("button", { class: "quiet", "aria-label": `Approve only ${target} for ${source}`, onclick: approve }, "Approve only this");
    if (button) buttons.push(button);
    const rows = examples.map((one) => [example(one.source, source), example(one.target, target), muted(word(one.document.split("/").pop()), one.unit && `, ${one.unit}`)]);
    const summary = el("summary", {}, word(target), `: ${counted(segments, "segment")}`);
    return el("div", { class: "variant" }, el("details", {}, summary, table(`Segments with ${target}`, [pair.src, pair.tgt, "Document"], rows, "concordance")), button);
  }

  return el("div", { class: "finding" }, el("p", {}, el("strong", {}, word(source))), variants.map(variantRow), outcome, saving);
}

// Writes the entries as one change, and returns it. Returns null if the glossary has other decisions, and the user keeps them.
async function writeChoice(pair, entries) {
  await ensureAccess("review");
  let found = [];
  const stateOf = (target) => found.find((one) => one.target === target)?.state ?? null;
  for (;;) {
    const approved = found.filter((one) => one.state === "approved").map((one) => one.target);
    const expected = entries.map(({ source, target }) => ({ source, target, state: stateOf(target), approved }));
    try {
      return await patiently(() => post("glossary", { ...pair, entries, expected }));
    } catch (error) {
      if (error.code !== "glossary-changed") throw error;
      ({ found } = error.parameters);
    }
    const isAgreed = found.every((one) => entries.some((entry) => entry.target === one.target && entry.state === one.state));
    const message = el("p", {}, el("strong", {}, "Not saved yet. "), "The glossary has: ", found.map((one, place) => [place > 0 && "; ", entryText(one), byAuthor(one.author)]), ". Only the listed variants would change.");
    if (!isAgreed && (await ask(message, { theirs: "Keep theirs", mine: "Use mine instead" })) === "theirs") return null;
  }
}
