// Controls that several forms have.

import { changedOnDisk } from "./api.js";
import { action, check, el, field, fill, options } from "./dom.js";
import { CONTROLS } from "./messages.js";

export const FORMATS = {
  xlsx: "Excel workbook",
  csv: "CSV",
  tsv: "TSV",
  jsonl: "JSON Lines",
  muse: "MUSE text",
  tbx: "TBX termbase",
  "tbx-2008": "TBX 2008 (OmegaT)",
  solr: "Synonyms (Solr, Elasticsearch)",
};
const ENCODINGS = {
  "utf-8": "UTF-8",
  "utf-16": "UTF-16",
  cp1252: "Western (Windows)",
  cp1250: "Central European (Windows)",
  cp1251: "Cyrillic (Windows)",
  "koi8-r": "Cyrillic (KOI8-R)",
  cp1253: "Greek (Windows)",
  cp1254: "Turkish (Windows)",
  cp1255: "Hebrew (Windows)",
  cp1256: "Arabic (Windows)",
  cp1257: "Baltic (Windows)",
  cp1258: "Vietnamese (Windows)",
  cp874: "Thai (Windows)",
  cp932: "Japanese (Shift JIS)",
  gb18030: "Chinese (GB)",
  big5: "Chinese (Big5)",
  cp949: "Korean (Windows)",
  mac_roman: "Western (Mac)",
};

export const choice = (names) => el("select", {}, Object.entries(names).map(([value, name]) => el("option", { value }, name)));
export const KINDS = { term: "Terms", name: "Names", code: "Code", all: "All three" };
export const row = (...children) => el("div", { class: "row" }, children);
export const fileInput = (more) => el("input", { type: "file", ...more });
export const nameInput = (placeholder) =>
  el("input", { required: true, pattern: "[a-z][a-z0-9_\\-]{0,31}", title: "Lower-case letters, digits, - and _", placeholder, size: 10, autocapitalize: "none" });

// Returns a copy of an input's file. A browser cannot read a file that has changed on disk, so the user must then choose it anew.
export async function chosenFile(input) {
  const [chosen] = input.files;
  try {
    return chosen && new File([await chosen.arrayBuffer()], chosen.name);
  } catch {
    input.value = "";
    if (navigator.userActivation?.isActive) input.click();
    throw Object.assign(new Error(changedOnDisk(chosen)), { code: "changed-on-disk" });
  }
}

// Each of these two gives an input and the element that shows it.
export function encodingControl() {
  const input = choice(ENCODINGS);
  return [input, field(CONTROLS.encoding, input)];
}

export function flagControl(flag) {
  const input = el("input", { type: "checkbox" });
  return [input, check(CONTROLS[flag], input)];
}

export function form(label, busyText, inputs, work) {
  const output = el("div", { role: "status" });
  return el("form", { onsubmit: action(output, busyText, (event) => work(event.target, output)) }, inputs, el("button", {}, label), output);
}

// Returns a function that empties the form, unless the user has filled in more by then.
export function clearing(sent) {
  let isChanged = false;
  sent.addEventListener("input", () => (isChanged = true), { once: true });
  return () => {
    if (!isChanged) sent.reset();
    return !isChanged;
  };
}

// Keeps the chosen value, unless the new list lacks it.
export function offer(select, values, fallback) {
  const chosen = select.value;
  fill(select, options(values));
  select.value = values.includes(chosen) ? chosen : fallback;
}

// A form is made once and shown again, so that what has been filled in outlives the drawing of a view.
const made = new Map();
export const kept = (name, make) => made.get(name) ?? made.set(name, make()).get(name);
