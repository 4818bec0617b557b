// Writes to the glossary. Each write says what it expects to find, so that no one's work is overwritten unseen.

import { ensureAccess, patiently, post } from "./api.js";
import { el, muted, word } from "./dom.js";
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

// Writes one entry. If the glossary is not as `expected`, the user chooses. Returns the `change`, which is null if they
// kept what is there, and whether they `wereAsked`, or found that someone had already `agreed`, and who.
export async function writeEntry(pair, entry, expected) {
  await ensureAccess("review");
  let [entries, wereAsked, agreed, author] = [[entry], false, false, null];
  for (;;) {
    let found;
    try {
      return { change: await patiently(() => post("glossary", { ...pair, entries, expected })), wereAsked, agreed, author };
    } catch (error) {
      if (error.code !== "glossary-changed") throw error;
      ({ found, author } = error.parameters);
    }
    const rivals = found.filter((one) => one.state !== "rejected" && !isSame(one, entry) && !(entry.replaces && isSame(one, entry.replaces)));
    agreed = !rivals.length && isAsWanted(entry, found);
    const choice = agreed ? "both" : await choose(entry, found, rivals, author);
    wereAsked ||= !agreed;
    if (choice === "theirs") return { change: null, wereAsked, agreed };
    entries = [...(choice === "mine" ? rivals : []).map(({ source, target }) => ({ source, target, state: "removed" })), entry];
    expected = expected.map((one) => asFound(one, found));
  }
}

function isAsWanted(entry, found) {
  const held = found.find((one) => isSame(one, entry));
  if (entry.replaces || entry.fields) return false;
  return entry.state === (held?.state ?? "removed") && (entry.note == null || entry.note === held?.note);
}

function asFound(expected, found) {
  const held = found.find((one) => isSame(one, expected)) ?? { ...expected, state: null, note: null, fields: null };
  const approved = found.filter((one) => one.source === expected.source && one.state === "approved").map((one) => one.target);
  return { ...asExpected(held), approved: expected.approved && approved };
}

function choose(entry, found, rivals, author) {
  const message = [
    el("p", {}, el("strong", {}, "Not saved yet: "), entryText(entry), "."),
    el("p", {}, "The glossary says otherwise, ", author ? ["after a change", byAuthor(author)] : "perhaps through someone else's work", ". It now has: ", found.length ? found.map((one, place) => [place > 0 && "; ", entryText(one), byAuthor(one.author)]) : "no such entry", "."),
    rivals.length > 0 && muted("To keep out of each other's way, each take a share of the words under “Review”."),
  ];
  const canJoin = entry.state === "approved" && rivals.length > 0 && rivals.every((one) => one.state === "approved");
  return ask(message, { theirs: "Keep theirs", mine: "Use mine instead", both: canJoin && "Keep both" });
}
