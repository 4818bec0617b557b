// Train a pair, and add a language from vectors.

import { ensureAccess, get, upload } from "./api.js";
import { card, el, field, muted, options } from "./dom.js";
import { encodingControl, fileInput, flagControl, form, kept, nameInput, offer, row } from "./forms.js";
import { jobList, start } from "./jobs.js";
import { CONTROLS } from "./messages.js";
import { readingControl } from "./reading.js";
import { current, go } from "./state.js";

export const STARTED = "Started. Its progress is under “Jobs”.";
let methods;

export async function training(store, src, tgt) {
  methods ??= (await get("openapi.json")).components.schemas.TrainRequest.properties.method.enum;
  const trainer = store.languages.length < 2 ? card(el("h2", {}, "Train a pair"), muted("Training needs two languages. Add them below.")) : kept("train", trainCard)(store.languages, src, tgt);
  return [trainer, await jobList(), kept("add", addCard)];
}

// Shows the verdict of the pair that was trained, unless the user has gone elsewhere meanwhile.
async function showVerdict(ended, src, tgt) {
  const before = current();
  const { state } = await ended;
  const now = current();
  const hasMoved = (before.src && [before.src, before.tgt].join() !== [now.src, now.tgt].join()) || (now.view ?? "judge") !== "judge";
  if (state === "succeeded" && !hasMoved) go({ src, tgt, view: "judge" });
}

function trainCard() {
  const [from, to, method] = [[], [], methods].map((values) => el("select", {}, options(values)));
  const [dictionary, test] = [fileInput(), fileInput()];
  const [encoding, encodingField] = encodingControl();
  const flags = ["neighborhoods", "encoder", "no-dictionary", "refit", "force"].map((flag) => [flag.replace("-", "_"), ...flagControl(flag)]);
  // A file that cannot be read is reported by the job.
  const showColumns = () => dictionary.files[0] && reading.show(dictionary.files[0], { src: from.value, tgt: to.value, encoding: encoding.value }).catch(() => {});
  const reading = readingControl(showColumns);
  dictionary.addEventListener("change", reading.reset);
  for (const input of [dictionary, from, to, encoding]) input.addEventListener("change", showColumns);
  const inputs = [
    row(field("Source", from), field("Target", to), field(CONTROLS.method, method)),
    row(field(`${CONTROLS.dictionary} (optional)`, dictionary), field("Dictionary to test on (optional)", test), encodingField),
    reading.element,
    row(flags.map(([, , shown]) => shown)),
  ];
  const submit = async () => {
    await ensureAccess("write");
    const body = { src: from.value, tgt: to.value, method: method.value, ...Object.fromEntries(flags.map(([name, input]) => [name, input.checked])) };
    const { ended } = await start("jobs/train", { ...body, reading: reading.value(), dictionary: await upload(dictionary.files[0], encoding.value), test: await upload(test.files[0], encoding.value) });
    showVerdict(ended, body.src, body.tgt);
    return muted(STARTED);
  };
  const about = muted("A dictionary has two columns, as text, CSV, .xlsx or TBX. With none, the served version's is carried on. The pair's glossary is learned from too. The served version stays until the new one has passed.");
  const element = card(el("h2", {}, "Train a pair"), about, form("Start training", "Sending…", inputs, submit));
  let shownFor;
  return (languages, src, tgt) => {
    // The form follows the pair that is chosen above, but only when that changes.
    if (src && shownFor !== (shownFor = [src, tgt].join())) from.value = to.value = "";
    offer(from, languages, languages.includes(src) ? src : languages[0]);
    offer(to, languages, languages.includes(tgt) ? tgt : languages[1]);
    return element;
  };
}

function addCard() {
  const [name, vectors] = [nameInput("de"), fileInput({ required: true })];
  const [encoding, encodingField] = encodingControl();
  const [lowercase, bare, replace] = ["lowercase", "bare-keys", "replace"].map(flagControl);
  const inputs = [row(field("Name", name), field("Vectors (fastText, word2vec or GloVe)", vectors), encodingField), row(lowercase[1], bare[1], replace[1])];
  const submit = async (sent) => {
    await ensureAccess("write");
    const body = { lang: name.value, lowercase: lowercase[0].checked, bare_keys: bare[0].checked, replace: replace[0].checked };
    await start("jobs/add", { ...body, vectors: await upload(vectors.files[0], encoding.value) });
    sent.reset();
    return muted(STARTED);
  };
  return card(el("h2", {}, "Add a language"), form("Add the language", "Sending…", inputs, submit));
}
