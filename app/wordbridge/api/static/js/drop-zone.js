// Collects the files that are chosen or dropped, names them, and lets each be taken off again.

import { counted, el, field, fill, word } from "./dom.js";
import { fileInput } from "./forms.js";

const named = (file) => ({ file, path: file.name });
const identity = ({ file, path }) => [path, file.size, file.lastModified].join("\n");

async function filesUnder(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [{ file: await new Promise((resolve, reject) => entry.file(resolve, reject)), path: entry.fullPath.slice(1) }];
  const [reader, files] = [entry.createReader(), []];
  // A folder is read a batch at a time, until one is empty.
  for (let batch; (batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
    for (const inner of batch) files.push(...(await filesUnder(inner)));
  }
  return files;
}

export function dropZone(label) {
  const [tally, listed] = [el("span", { class: "muted", role: "status" }), el("ul", { class: "chosen-files", "aria-label": "Chosen files" })];
  const picker = fileInput({ multiple: true, onchange: () => add([...picker.files].map(named)) });
  const button = (text, name, chosen) => {
    const onclick = () => {
      takeOff(chosen());
      picker.focus({ preventScroll: true });
    };
    return el("button", { type: "button", class: "quiet", "aria-label": name, onclick }, text);
  };
  const files = () => held.map(({ file }) => file);
  const takeAllOff = button("Take all off", null, files);
  let held = [];

  function hold(chosen) {
    held = chosen;
    fill(tally, held.length ? `${counted(held.length, "file")}. You can add more.` : "Or drop files, folders or zip archives here.");
    fill(listed, held.map(({ file, path }) => el("li", {}, word(path), button("Take off", `Take off ${path}`, () => [file]))));
    [listed.hidden, takeAllOff.hidden] = [!held.length, held.length < 2];
  }

  function add(more) {
    const known = new Set(held.map(identity));
    hold([...held, ...more.filter((one) => !known.has(identity(one)))]);
    // Otherwise a file that was taken off could not be chosen again.
    picker.value = "";
  }

  function takeOff(unwanted) {
    const gone = new Set(unwanted);
    hold(held.filter(({ file }) => !gone.has(file)));
  }

  async function ondrop(event) {
    event.preventDefault();
    const dropped = [...event.dataTransfer.items].filter((item) => item.kind === "file").map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
    try {
      add((await Promise.all(dropped.map(([entry, file]) => (entry ? filesUnder(entry) : [named(file)])))).flat());
    } catch {
      fill(tally, "The browser could not read what you dropped. Choose the files with the button.");
    }
  }

  hold([]);
  const element = el("div", { class: "drop", ondrop, ondragover: (event) => event.preventDefault() }, field(label, picker), listed, el("div", { class: "tally" }, tally, takeAllOff));
  return { element, files, takeOff };
}
