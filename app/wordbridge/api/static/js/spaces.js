// Spaces: many languages in one, each with its verdict.

import { ensureAccess, get, upload } from "./api.js";
import { badge, card, check, count, el, field, fill, muted, table } from "./dom.js";
import { encodingControl, fileInput, flagControl, form, kept, nameInput, offer, row } from "./forms.js";
import { jobList, jobNote, start } from "./jobs.js";
import { versions } from "./versions.js";

export async function render(state, pair, store) {
  const { spaces } = await get("spaces");
  return [spaces.map(spaceCard), kept("align", alignCard)(store.languages), await jobList()];
}

export function spaceCard({ name, members, problem, versions: found }) {
  const rows = members.map((one) => [one.language, badge(one.verdict.status), count(one.seed_pairs), one.verdict.reasons.join(" ")]);
  return card(el("h2", {}, `The space ${name}`), problem && el("p", { class: "error" }, problem), table("Members", ["Language", "Verdict", "Pairs", "Why"], rows), versions(`spaces/${name}`, found, false));
}

function alignCard() {
  const [name, members, files] = [nameInput("europe"), el("div", { class: "row", role: "group", "aria-label": "Languages" }), el("div")];
  const [encoding, encodingField] = encodingControl();
  const [refit, force] = ["refit", "force"].map(flagControl);
  const [boxes, dictionaries] = [new Map(), []];
  const addDictionary = () => {
    const [src, tgt, file] = [el("select"), el("select"), fileInput()];
    [src, tgt].forEach((select, place) => offer(select, [...boxes.keys()], [...boxes.keys()][place]));
    dictionaries.push({ src, tgt, file });
    files.append(row(field("Source", src), field("Target", tgt), field("Dictionary", file)));
  };
  const submit = async () => {
    const languages = [...boxes].filter(([, box]) => box.checked).map(([language]) => language);
    if (!languages.length) throw new Error("Tick the languages that are to join.");
    await ensureAccess("write");
    const given = dictionaries.filter(({ file }) => file.files[0]).map(async ({ src, tgt, file }) => ({ src: src.value, tgt: tgt.value, dictionary: await upload(file.files[0], encoding.value) }));
    const { ended } = await start("jobs/align", { name: name.value, languages, dictionaries: await Promise.all(given), refit: refit[0].checked, force: force[0].checked });
    return jobNote(ended);
  };
  const inputs = [row(field("Name of the space", name)), members, files, row(el("button", { type: "button", class: "quiet", onclick: addDictionary }, "Add a dictionary"), encodingField), row(refit[1], force[1])];
  const element = card(
    el("h2", {}, "Put languages into one space"),
    muted("Any two members then translate. The trained pairs' dictionaries and the glossaries are used. A language can join later without moving the others."),
    form("Align", "Sending…", inputs, submit),
  );
  return (languages) => {
    for (const language of languages) if (!boxes.has(language)) boxes.set(language, el("input", { type: "checkbox" }));
    fill(members, languages.map((language) => check(language, boxes.get(language))));
    return element;
  };
}
