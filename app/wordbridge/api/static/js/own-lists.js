// The user's own word lists for Review. An uploaded list has a link to share. A key that may not upload keeps its list in this tab.

import { ensureAccess, hasAccess, upload } from "./api.js";
import { recall, remember } from "./project.js";

const PREFIX = "here-";
const lists = new Map(JSON.parse(recall("list")));

// Returns the list's name in the address. `words` are what the `file` holds.
export async function keepList(words, file, encoding) {
  await ensureAccess("review");
  if (await hasAccess("write")) return upload(file, encoding);
  const name = PREFIX + Date.now();
  lists.set(name, [...new Set(words)]);
  try {
    remember("list", JSON.stringify([[name, lists.get(name)]]));
  } catch {
    // A list that is too long for the storage lasts until the page is loaded again.
  }
  return name;
}

// Returns what asks for the list's words, or null if they were kept in another tab.
export function listQuery(name) {
  if (!name?.startsWith(PREFIX)) return { word_list: name };
  return lists.has(name) ? { words: lists.get(name) } : null;
}
