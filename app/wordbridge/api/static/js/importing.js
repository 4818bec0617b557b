// Imports a file into the glossary, after a preview of all that it would do.

import { ensureAccess, sendFile } from "./api.js";
import { action, card, check, count, el, field, fill, list, muted, noteList, table, word } from "./dom.js";
import { chosenFile, encodingControl, fileInput, form, row } from "./forms.js";
import { asQuery, readingControl } from "./reading.js";
import { redraw } from "./state.js";
import { stateName } from "./writing.js";

const SHOWN = 50;
const MOST_SHOWN = 5000;

export function importCard(pair, imported = redraw) {
  const file = fileInput({ required: true });
  const [encoding, encodingField] = encodingControl();
  const [removeDeleted, everyRow, preferFile, stopList] = [0, 1, 2, 3].map(() => el("input", { type: "checkbox" }));
  const reading = readingControl(() => checkAgain());
  const preview = el("div", { role: "status" });
  // Counts the user's choices, so that a preview of earlier ones is never shown or imported.
  let [choices, shown] = [0, SHOWN];
  // The name of a file that has changed on disk. When it is chosen again, the user's choices for it stay.
  let awaited = null;

  function forget() {
    choices++;
    fill(preview);
  }

  function checkAgain() {
    forget();
    checking.requestSubmit();
  }

  async function readFile() {
    awaited = file.files[0]?.name;
    const chosen = await chosenFile(file);
    awaited = null;
    return chosen;
  }

  async function checkFile() {
    await ensureAccess("review");
    fill(preview);
    const [asked, chosen] = [choices, await readFile()];
    if (!chosen) return;
    const about = { ...pair, name: chosen.name.slice(-200), encoding: encoding.value };
    const query = { ...about, ...asQuery(reading.value()), remove_deleted: removeDeleted.checked, every_row: everyRow.checked, prefer_file: preferFile.checked, stop_list: stopList.checked };
    let planned;
    try {
      await (stopList.checked ? reading.reset() : reading.show(chosen, about));
      planned = await sendFile("glossary/import", chosen, { ...query, dry_run: true, shown });
    } catch (error) {
      if (asked !== choices) return checkFile();
      reading.element.open = true;
      throw error;
    }
    if (asked !== choices) return checkFile();
    reading.element.open ||= planned.unreviewed + planned.unclear > 0;
    fill(preview, plan(planned), confirmation(planned.change, chosen, { ...query, preview: planned.preview }));
  }

  function plan({ change, notes, is_edited_export, deleted, deleted_entries, conflicts }) {
    const removing = change.removed ? `, remove ${count(change.removed)}` : "";
    const hidden = total(change) - change.steps.length;
    const showMore = () => {
      shown = MOST_SHOWN;
      checkAgain();
    };
    return [
      el("p", {}, `It will add ${count(change.added)}, change ${count(change.changed)}${removing} and skip ${count(change.unchanged)} that ${is_edited_export ? "were not edited" : "the glossary already has"}.`),
      noteList(notes),
      conflicts > 0 && check("In a conflict, take the file's value", preferFile),
      change.steps.length > 0 && table("What the import will do", [pair.src, pair.tgt, "Now", "After the import"], change.steps.map(stepRow)),
      hidden > 0 && muted(`And ${count(hidden)} more, which are not listed. `, shown < MOST_SHOWN && el("button", { type: "button", class: "quiet", onclick: showMore }, "List more")),
      deleted > 0 && [
        el("p", {}, `Deleted from the file, but still in the glossary (${count(deleted)}):`),
        list(deleted_entries.map((entry) => [word(entry.source), " → ", word(entry.target)])),
        deleted > deleted_entries.length && muted(`And ${count(deleted - deleted_entries.length)} more.`),
      ],
      row((deleted > 0 || removeDeleted.checked) && check("Remove the entries whose rows were deleted", removeDeleted), (is_edited_export || everyRow.checked) && check("Take every row of this export, not only the edits", everyRow)),
    ];
  }

  function confirmation(change, chosen, query) {
    const failure = el("div");
    let mayBeImported = false;
    const onclick = action(failure, "Importing…", async () => {
      const asked = choices;
      try {
        // The copy that was previewed would go in, though the file has been corrected since.
        await readFile();
        const { change: made } = await sendFile("glossary/import", chosen, { ...query, shown: 0 });
        if (asked === choices) fill(preview, muted(`Added ${count(made.added)}, changed ${count(made.changed)} and removed ${count(made.removed)}.`));
      } catch (error) {
        mayBeImported ||= !error.code;
        if (error.code !== "glossary-changed") throw error;
        await checkFile();
        const outcome = mayBeImported ? "The first try may have gone through: see “History”. The glossary has" : "Nothing was imported: entries that this file names have";
        preview.prepend(el("p", { class: "notice", role: "alert" }, `${outcome} changed since the preview. This is what it would do now.`));
      }
      imported();
    });
    return total(change) > 0 && [el("button", { type: "button", onclick }, "Import"), failure];
  }

  const checking = form("Check the file", "Reading…", [row(field("A dictionary or termbase", file), encodingField), check("It is a stop list, of words that are not terms", stopList), reading.element], checkFile);
  for (const input of [removeDeleted, everyRow, preferFile]) input.addEventListener("change", checkAgain);
  for (const input of [encoding, stopList]) input.addEventListener("change", forget);
  file.addEventListener("change", () => {
    if (awaited && file.files[0]?.name === awaited) return checkAgain();
    forget();
    reading.reset();
    removeDeleted.checked = everyRow.checked = preferFile.checked = false;
    shown = SHOWN;
  });
  return card(el("h3", {}, "From a file"), checking, preview);
}

const total = (change) => change.added + change.changed + change.removed;

function stepRow(step) {
  const values = (side) => step.differences.map((one) => muted(word(one.name), ": ", one[side] ? word(one[side]) : "empty"));
  return [word(step.source), word(step.target), step.before ? [stateName(step.before), values("before")] : "–", step.after ? [stateName(step.after), values("after")] : "removed"];
}
