// Lets the user say what a dictionary file's columns are for, and what their values mean.

import { sendFile } from "./api.js";
import { check, el, field, fill, muted, table, word } from "./dom.js";
import { choice, row } from "./forms.js";

const MEANINGS = { "": "Choose…", approved: "approved", admitted: "admitted", rejected: "rejected", ignored: "not a term", skipped: "skip these rows" };
const HEADERS = { "": "Work it out", true: "is a header", false: "is a pair" };
const COMMAS = { "": "Skip the unclear rows", list: "part several terms", text: "belong to the term" };
const SENTENCES = { "": "Refuse it", skip: "Take its short entries", keep: "Take it all" };

const roles = ({ src, tgt }) => ({
  source: `terms in ${src}`,
  target: `terms in ${tgt}`,
  status: "status",
  forbidden: "marks or lists what is forbidden",
  flags: "flags",
  note: "note",
  field: "keep with the entry",
  ignored: "leave out",
});

// The same choices as the parameters of a query.
export function asQuery({ columns, statuses, ...others }) {
  const assigned = (values) => Object.entries(values).map((parts) => parts.join("="));
  return { column: assigned(columns), status: assigned(statuses), ...others };
}

// `onchange` is called when the user changes a choice. `show` fills in a file's columns, and `reset` forgets them.
export function readingControl(onchange) {
  const [columns, statuses] = [new Map(), new Map()];
  const [header, commas, sentences] = [HEADERS, COMMAS, SENTENCES].map(choice);
  const approveAll = el("input", { type: "checkbox" });
  const shown = el("div");
  const others = [row(field("The first row", header), field("Commas in a cell", commas), field("A file of sentences", sentences)), check("Approve the rows that have no status, the model's too", approveAll)];
  const element = el("details", { hidden: true, onchange }, el("summary", {}, "Columns and statuses"), shown, others);
  let latest = 0;

  function chooser(label, names, chosen, choices, key) {
    const select = choice(names);
    select.value = chosen ?? "";
    select.setAttribute("aria-label", label);
    select.addEventListener("change", () => (select.value ? choices.set(key, select.value) : choices.delete(key)));
    return select;
  }

  function columnRow(column, pair) {
    const title = column.name || `Column ${column.number}`;
    const role = chooser(`What ${title} is for`, roles(pair), column.role, columns, String(column.number ?? column.name));
    const values = Object.entries(column.statuses).map(([value, meaning]) => el("div", { class: "meaning" }, word(value), chooser(`What ${value} means`, MEANINGS, meaning, statuses, value)));
    return [word(title), role, values.length ? values : muted(word(column.examples.filter(Boolean).join(" · ")))];
  }

  const value = () => ({
    columns: Object.fromEntries(columns),
    statuses: Object.fromEntries(statuses),
    header: header.value ? header.value === "true" : null,
    commas: commas.value || null,
    sentences: sentences.value || null,
    approve_all: approveAll.checked,
  });

  async function show(file, query) {
    const asked = ++latest;
    const found = await sendFile("glossary/columns", file, { ...query, ...asQuery(value()) });
    if (asked !== latest) return;
    const focused = shown.contains(document.activeElement) && document.activeElement.getAttribute("aria-label");
    fill(shown, found.columns.length > 0 && table("Columns", ["Column", "Read as", "Values"], found.columns.map((column) => columnRow(column, query)), "columns"));
    [...shown.querySelectorAll("select")].find((select) => select.getAttribute("aria-label") === focused)?.focus();
    element.hidden = false;
    element.open ||= found.columns.some((column) => Object.values(column.statuses).includes(null));
  }

  function reset() {
    latest++;
    for (const choices of [columns, statuses]) choices.clear();
    header.value = commas.value = sentences.value = "";
    approveAll.checked = element.open = false;
    element.hidden = true;
  }

  return { element, value, show, reset };
}
