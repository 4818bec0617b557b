// Writes to the glossary. Each write says what it expects to find, so that no one's work is overwritten unseen.

import { ensureAccess, patiently, post } from "./api.js";
import { el, muted, table, word } from "./dom.js";
import { ask } from "./questions.js";

const isSame = (one, other) => one.source === other.source && one.target === other.target;

// As the glossary spells a term.
export const cleaned = (term) => term.trim().replace(/\s+/g, " ").normalize();

export const stateName = (state) => (state === "ignored" ? "not a term" : state);
// The record that a word is not a term has one side only.
export const termsText = ({ source, target }) => [word(source), source && target ? " → " : null, word(target)];
export const entryText = (entry) => [termsText(entry), `: ${stateName(entry.state)}`, entry.note ? [" (", word(entry.note), ")"] : null];

// A change of an earlier release has no author.
export const byAuthor = (author) => author && [" by ", el("strong", {}, word(author))];

export const asExpected = ({ source, target, state, note, fields }) => ({ source, target, state, note, fields });

// An entry's values by column. A field never has the name of one of the first four.
const cellsOf = ({ source, target, state, note, fields }) => ({ source, target, state, ...(note != null && { note }), ...fields });
const differing = (entry, other) => Object.entries(cellsOf(entry)).filter(([name, value]) => value !== (cellsOf(other)[name] ?? ""));

export const isUntouched = (entry, edited) => differing(entry, edited).length === 0;
export const newKey = () => crypto.getRandomValues(new Uint32Array(6)).join("-");

// Writes one entry. If the glossary is not as `expected`, the user chooses. Returns the `change`, which is null if they
// kept what is there, and whether they `wereAsked`, or found that someone had already `agreed`, and who.
// Of an entry that is `edited`, only the changed cells are written. A write that is sent again with its `key` is made once.
export async function writeEntry(pair, entry, expected, { edited, key } = {}) {
  await ensureAccess("review");
  let [entries, wereAsked, agreed, author] = [[entry], false, false, null];
  for (;;) {
    let found;
    try {
      return { change: await patiently(() => post("glossary", { ...pair, entries, expected, idempotency_key: key })), wereAsked, agreed, author };
    } catch (error) {
      if (error.code !== "glossary-changed") throw error;
      ({ found, author } = error.parameters);
    }
    const rivals = found.filter((one) => one.state !== "rejected" && !isSame(one, entry) && !(entry.replaces && isSame(one, entry.replaces)));
    const held = edited && found.find((one) => isSame(one, edited));
    const mine = held ? withEdits(held, entry, edited) : entry;
    // An entry that has the corrected terms already is in the way too.
    const isMergeable = held && found.length === 1 && conflicts(held, entry, edited).length === 0;
    agreed = !rivals.length && isAsWanted(mine, found);
    const choice = agreed || isMergeable ? "both" : await choose(mine, found, rivals, author, held ? conflicts(held, entry, edited) : []);
    wereAsked ||= !agreed && !isMergeable;
    if (choice === "theirs") return { change: null, wereAsked, agreed };
    entries = [...(choice === "mine" ? rivals : []).map(({ source, target }) => ({ source, target, state: "removed" })), mine];
    expected = expected.map((one) => asFound(one, found));
  }
}

// The entry as it is `held` now, with the cells that the user has changed in the one that they `edited`.
function withEdits(held, entry, edited) {
  const { source, target, state, note, ...fields } = { ...cellsOf(held), ...Object.fromEntries(differing(entry, edited)) };
  return { source, target, state, note, fields, replaces: entry.replaces };
}

// The cells to which both sides have given another value: each one's name, their value and the user's.
function conflicts(held, entry, edited) {
  const [theirs, before] = [cellsOf(held), cellsOf(edited)];
  const mine = differing(entry, edited).map(([name, value]) => [name, theirs[name] ?? "", value]);
  return mine.filter(([name, their, value]) => their !== value && their !== (before[name] ?? ""));
}

function isAsWanted(entry, found) {
  const held = found.find((one) => isSame(one, entry));
  if (entry.replaces && found.some((one) => isSame(one, entry.replaces))) return false;
  return held ? isUntouched(entry, held) : entry.state === "removed";
}

function asFound(expected, found) {
  const held = found.find((one) => isSame(one, expected)) ?? { ...expected, state: null, note: null, fields: null };
  const approved = found.filter((one) => one.source === expected.source && one.state === "approved").map((one) => one.target);
  return { ...asExpected(held), approved: expected.approved && approved };
}

function choose(entry, found, rivals, author, cells) {
  const shown = (value) => (value ? word(value) : "empty");
  const withFields = (one) => [entryText(one), Object.entries(one.fields).map(([name, value]) => [", ", word(name), ": ", word(value)])];
  const message = [
    el("p", {}, el("strong", {}, "Not saved yet: "), cells.length ? termsText(entry) : entryText(entry), "."),
    el("p", {}, "The glossary says otherwise, ", author ? ["after a change", byAuthor(author)] : "perhaps through someone else's work", ". It now has: ", found.length ? found.map((one, place) => [place > 0 && "; ", withFields(one), byAuthor(one.author)]) : "no such entry", "."),
    cells.length > 0 && [table("Changed by both", ["Cell", "Theirs", "Mine"], cells.map((cell) => cell.map(shown)), "wrapping"), muted("“Use mine instead” keeps their other changes. “Keep theirs” saves nothing, and leaves your text in the form.")],
    rivals.length > 0 && muted("To keep out of each other's way, each take a share of the words under “Review”."),
  ];
  const canJoin = entry.state === "approved" && rivals.length > 0 && rivals.every((one) => one.state === "approved");
  return ask(message, { theirs: "Keep theirs", mine: "Use mine instead", both: canJoin && "Keep both" });
}
