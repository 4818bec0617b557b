// A term's aligned segments, with the term and its translation marked.

import { get } from "./api.js";
import { count, counted, el, fill, muted, repeatable, table, word } from "./dom.js";

const STEP = 10;

// What a translation rests on, if the answer comes from aligned segments.
export const support = (answer, entry) => answer.segments && entry.segments != null && el("span", { class: "muted support" }, `in ${count(entry.segments)} of ${counted(answer.segments, "segment")}`);

// The marks count code points, and a string's own indexes do not.
function marked(text, marks) {
  const [letters, parts] = [[...text], []];
  let done = 0;
  for (const { start, end } of marks) {
    parts.push(letters.slice(done, start).join(""), el("mark", {}, letters.slice(start, end).join("")));
    done = end;
  }
  return el("p", { dir: "auto" }, parts, letters.slice(done).join(""));
}

const row = (line) => [marked(line.source, line.source_marks), marked(line.target, line.target_marks), muted(word(line.document.split("/").pop()), line.unit && `, ${count(line.unit)}`)];

// Nothing is asked for until it is open.
export function concordance({ src, tgt }, answer, isOpen = false) {
  if (!answer.segments) return null;
  const [choices, listed, status] = [el("div", { class: "row" }), el("div"), el("div", { role: "status" })];
  let [translation, lines] = [null, []];
  const button = (label, onclick, more) => el("button", { type: "button", class: "quiet", onclick, ...more }, label);
  const choose = (chosen) => () => {
    [translation, lines] = [chosen, []];
    fill(listed);
    load();
  };
  const draw = (found) => {
    const filters = [{ word: null, segments: found.segments }, ...found.translations];
    if (!choices.children.length) fill(choices, filters.map((one) => button([one.word ? word(one.word) : "All", ` (${count(one.segments)})`], choose(one.word))));
    filters.forEach((one, place) => choices.children[place]?.setAttribute("aria-pressed", one.word === translation));
    fill(listed, table("Segments", [src, tgt, "Document"], lines.map(row), "concordance"), lines.length < found.total && button("Show more", load));
  };
  const load = repeatable(status, "Loading the segments…", async (stillCounts) => {
    const found = await get("concordance", { src, tgt, word: answer.word, translation, offset: lines.length, limit: STEP }).catch((error) => {
      if (stillCounts() && !lines.length) fill(listed, button("Try again", load));
      throw error;
    });
    if (!stillCounts()) return;
    lines.push(...found.lines);
    draw(found);
  });
  const ontoggle = (event) => event.target.open && !lines.length && load();
  return el("details", { class: "segments", open: isOpen, ontoggle }, el("summary", {}, `In ${counted(answer.segments, "segment")}`), choices, listed, status);
}
