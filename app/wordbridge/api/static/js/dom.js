// Builds elements. Strings always become text nodes, so a word that holds markup stays text.

import { isFromBase } from "./project.js";

export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...nodes(children));
  return element;
}

export const nodes = (...children) => children.flat(Infinity).filter((child) => child != null && child !== false);
export const fill = (element, ...children) => element.replaceChildren(...nodes(children));

// <bdi> keeps a right-to-left word from reordering the text around it.
export const word = (text) => el("bdi", {}, text);
// A translation in its usual letter case.
export const displayed = (entry) => entry.display ?? entry.word;
export const card = (...children) => el("section", { class: "card" }, children);
export const muted = (...children) => el("p", { class: "muted" }, children);
export const badge = (kind, text = kind) => el("span", { class: `badge ${kind}` }, text);
export const check = (label, input) => el("label", { class: "inline" }, input, label);
export const list = (items) => el("ul", { class: "words" }, items.map((item) => el("li", {}, item)));
export const options = (values) => values.map((value) => el("option", { value }, value));
export const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);
export const count = (number) => number.toLocaleString("en");
export const counted = (number, one, many = `${one}s`) => `${count(number)} ${number === 1 ? one : many}`;
export const problem = (error) => el("p", { class: "error", role: "alert" }, error.message);

// A sentence from the documents, with the term marked in it.
export function example(sentence, term) {
  if (!sentence) return null;
  const start = sentence.toLowerCase().indexOf(term.toLowerCase());
  const parts = start < 0 ? sentence : [sentence.slice(0, start), el("mark", {}, sentence.slice(start, start + term.length)), sentence.slice(start + term.length)];
  return el("p", { class: "example", dir: "auto" }, parts);
}

export const when = (time) => time && new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

const isWarning = (note) => note.startsWith("Warning:");

export function noteList(notes, label = "Notes") {
  const ordered = [...notes.filter(isWarning), ...notes.filter((note) => !isWarning(note))];
  return notes.length > 0 && el("ul", { class: "notes", "aria-label": label }, ordered.map((note) => el("li", { class: isWarning(note) && "warning" }, note)));
}

// The server names only so many of the files of a job or a version.
const NAMED_FILES = 20;

export const fileNames = (names) => [names.map((name, place) => [place > 0 && ", ", word(name)]), names.length >= NAMED_FILES && ", …"];

// Says what a translation comes from. `via` is the space or the third language that the answer went through.
export function originBadge({ origin, project }, via) {
  const own = !isFromBase(project) && { dictionary: "your dictionary", memory: "your memory" };
  const names = { ...own, ...(via && { space: `in ${via}`, pivot: `via ${via}` }) };
  return origin && [badge(origin, names[origin] ?? origin), baseBadge(project)];
}

export const baseBadge = (project) => isFromBase(project) && [" ", badge("base", `from ${project}`)];

let fields = 0;

// The label stands beside its control, since round a list it would take in the text of every option.
export function field(label, input) {
  input.id ||= `field-${++fields}`;
  return el("div", { class: "field" }, el("label", { for: input.id }, label), input);
}

export function table(label, headers, rows, className) {
  const head = el("tr", {}, headers.map((text) => el("th", { scope: "col" }, text)));
  const body = rows.map((cells) => el("tr", {}, cells.map((cell) => el("td", {}, cell))));
  const content = el("table", { class: className }, el("thead", {}, head), el("tbody", {}, body));
  return el("div", { class: "scroll", role: "group", "aria-label": label, tabindex: 0 }, content);
}

export function meter(share, label) {
  if (share == null) return el("span", { class: "muted" }, "–");
  // Rounding must not promise certainty.
  const text = share < 1 && share > 0.99 ? "99%" : percent(share);
  return el("span", { class: "confidence" }, el("meter", { value: share, "aria-label": label }), ` ${text}`);
}

// A handler that shows its progress and its failure in `output`, and cannot run twice at once.
export function action(output, busyText, work) {
  let busy = false;
  return async (event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    fill(output, muted(busyText));
    try {
      fill(output, await work(event));
    } catch (error) {
      fill(output, problem(error));
    }
    busy = false;
  };
}

// The same for work that only reads: a later run overtakes an earlier one. `work` is given a test of whether it still counts.
export function repeatable(output, busyText, work) {
  let latest = 0;
  return async (event) => {
    event?.preventDefault();
    const turn = ++latest;
    fill(output, muted(busyText));
    const shown = await work(() => turn === latest).catch(problem);
    if (turn === latest) fill(output, shown);
  };
}
