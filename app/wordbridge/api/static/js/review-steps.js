// What the user has done in Review. Each step is saved in its turn, while they go on to the next word.

import { patiently, post } from "./api.js";
import { el } from "./dom.js";
import { ask } from "./questions.js";
import { byAuthor, entryText, newKey, writeEntry } from "./writing.js";

let [turns, unsaved] = [Promise.resolve(), 0];

addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

export const isSaving = () => unsaved > 0;

export function inTurn(work) {
  unsaved++;
  turns = turns.then(work).catch(reportError).finally(() => unsaved--);
}

// A request with no answer, or with a proxy's, may have been carried out all the same.
const isInDoubt = (error) => !error.code;

// Returns what `work` gives, or null if it failed and the user gave up.
async function insisting(work, title, entry, giveUp) {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      const message = [el("p", {}, el("strong", {}, title, isInDoubt(error) ? ", or the answer was lost: " : ": "), entryText(entry), "."), el("p", { class: "error" }, error.message)];
      if ((await ask(message, { again: "Try again", stop: giveUp })) === "stop") return null;
    }
  }
}

// Review shows only words without a translation, and only pairs without an entry.
// Returns what `writeEntry` does. If the user discards the entry, returns only the `outcome`, in words.
export async function save(pair, entry) {
  const { source, target, state } = entry;
  const expected = [{ source, target, state: null }, ...(state === "rejected" ? [] : [{ source, target: "", state: null, approved: [] }])];
  const key = newKey();
  let mayBeSaved = false;
  const write = () =>
    writeEntry(pair, entry, expected, { key }).catch((error) => {
      mayBeSaved ||= isInDoubt(error);
      throw error;
    });
  return (await insisting(write, "Not saved", entry, "Discard it")) ?? { outcome: mayBeSaved ? await withdraw(pair, entry, key) : "not saved" };
}

// Takes back a write whose answer was lost. With its key and no entries, the server only tells what came of it.
async function withdraw(pair, entry, key) {
  const change = await insisting(() => patiently(() => post("glossary", { ...pair, entries: [], idempotency_key: key })), "Not discarded", entry, "Leave it");
  if (!change) return "it may have been saved; see “Glossary”";
  return change.id ? `it had been saved; ${await takeBack(pair, entry, change.id)}` : "not saved";
}

// Returns what came of it, in words.
export async function takeBack(pair, entry, change) {
  const undo = async () => {
    try {
      await patiently(() => post("glossary/undo", { ...pair, change }));
      return "undone";
    } catch (error) {
      if (error.status === 404) return "was undone already";
      if (error.status !== 409) throw error;
      await ask(el("p", {}, el("strong", {}, "Not undone: "), entryText(entry), ". It has been changed or confirmed since", byAuthor(error.parameters?.author), ", and that stands. See “Glossary”."), { seen: "Go on" });
      return null;
    }
  };
  return (await insisting(undo, "Not undone", entry, "Leave it")) ?? "not undone";
}
