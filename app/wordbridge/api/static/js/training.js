// Train: a pair, and the languages that it is made of.

import { ensureAccess, get, upload } from "./api.js";
import { card, check, el, field, fill, muted, options, problem, word } from "./dom.js";
import { clearing, encodingControl, fileInput, flagControl, form, kept, nameInput, offer, row } from "./forms.js";
import { jobList, jobNote, start } from "./jobs.js";
import { CONTROLS } from "./messages.js";
import { readingControl } from "./reading.js";
import { link } from "./state.js";
import { lacksModel } from "./store.js";

let parameters;

export const render = ({ src, tgt }, pair, store) => training(store, src, tgt);

export async function training(store, src, tgt) {
  parameters ??= (await get("openapi.json")).components.schemas.TrainRequest.properties;
  const trainer = store.languages.length < 2 ? card(el("h2", {}, "Train a pair"), muted("Training needs two languages. Add them below.")) : await kept("train", trainCard)(store, src, tgt);
  return [trainer, await jobList(), store.withDocuments.length > 0 && kept("append", appendCard)(store.withDocuments), kept("add", addCard)];
}

// Fills the form's `controls` from the served version of a pair, and carries on the settings that have no control.
function servedSettings(controls) {
  const [element, keep, touched] = [el("div"), el("input", { type: "checkbox" }), new Set()];
  let [followed, others, loading] = [null, {}, null];
  for (const input of Object.values(controls)) input.addEventListener("change", () => touched.add(input));

  async function load(pair, key) {
    const { settings, dictionary } = pair ? await get(`pairs/${pair.src}/${pair.tgt}`) : { settings: {} };
    if (key !== followed) return;
    for (const [name, input] of Object.entries(controls)) {
      if (!touched.has(input)) input[input.type === "checkbox" ? "checked" : "value"] = settings[name] ?? parameters[name].default;
    }
    const unusual = Object.entries(settings).filter(([name, value]) => name in parameters && !(name in controls) && value !== parameters[name].default);
    [others, keep.checked] = [Object.fromEntries(unusual), true];
    fill(
      element,
      lacksModel(pair)
        ? muted("This pair has a memory but no model. Training adds a model from the pair's own texts, and needs no dictionary.")
        : pair && muted(`The settings are filled in from the served version, ${pair.version}.`, dictionary && [" It learned from ", word(dictionary.name), "."]),
      unusual.length > 0 && check(`Keep its other settings: ${unusual.map(([name, value]) => `${name.replaceAll("_", " ")} ${value}`).join("; ")}`, keep),
    );
  }

  function follow(pair) {
    const key = pair?.version ?? "";
    if (key === followed) return loading;
    touched.clear();
    followed = key;
    loading = load(pair, key).catch((error) => {
      if (key === followed) followed = null;
      throw error;
    });
    return loading;
  }

  const value = () => ({ ...(keep.checked && others), ...Object.fromEntries(Object.entries(controls).map(([name, input]) => [name, input.type === "checkbox" ? input.checked : input.value])) });
  return { element, follow, value };
}

function trainCard() {
  const [from, to, method] = [[], [], parameters.method.enum].map((values) => el("select", {}, options(values)));
  const [dictionary, test] = [fileInput(), fileInput()];
  const [encoding, encodingField] = encodingControl();
  const [neighborhoods, encoder, noDictionary, refit, force] = ["neighborhoods", "encoder", "no-dictionary", "refit", "force"].map(flagControl);
  const settings = servedSettings({ method, neighborhoods: neighborhoods[0], encoder: encoder[0] });
  let [pairs, shownFor] = [[], null];
  const followPair = () => settings.follow(pairs.find((one) => [one.src, one.tgt].sort().join() === [from.value, to.value].sort().join()));
  for (const input of [from, to]) input.addEventListener("change", () => followPair().catch((error) => fill(settings.element, problem(error))));
  // A file that cannot be read is reported by the job.
  const showColumns = () => dictionary.files[0] && reading.show(dictionary.files[0], { src: from.value, tgt: to.value, encoding: encoding.value }).catch(() => {});
  const reading = readingControl(showColumns);
  dictionary.addEventListener("change", reading.reset);
  for (const input of [dictionary, from, to, encoding]) input.addEventListener("change", showColumns);
  const inputs = [
    row(field("Source", from), field("Target", to), field(CONTROLS.method, method)),
    row(field(`${CONTROLS.dictionary} (optional)`, dictionary), field("Dictionary to test on (optional)", test), encodingField),
    reading.element,
    row([neighborhoods, encoder, noDictionary, refit, force].map(([, shown]) => shown)),
    settings.element,
  ];
  const submit = async () => {
    await followPair();
    const [pair, files] = [{ src: from.value, tgt: to.value }, [dictionary.files[0], test.files[0]]];
    const body = { ...pair, ...settings.value(), no_dictionary: noDictionary[0].checked, refit: refit[0].checked, force: force[0].checked, reading: reading.value() };
    await ensureAccess("write");
    const uploads = await Promise.all(files.map((file) => upload(file, encoding.value)));
    const { ended } = await start("jobs/train", { ...body, dictionary: uploads[0], test: uploads[1] });
    return jobNote(ended, () => [link({ ...pair, view: "judge" }, "See its verdict"), ", or ", link({ ...pair, view: "review" }, "go through its words"), "."]);
  };
  const about = muted("A dictionary has two columns, as text, CSV, .xlsx or TBX. With none, the served version's is carried on. The pair's glossary is learned from too. The served version stays until the new one has passed.");
  const element = card(el("h2", {}, "Train a pair"), about, form("Start training", "Sending…", inputs, submit));
  return async (store, src, tgt) => {
    // The form follows the pair that is chosen above, but only when that changes.
    if (src && shownFor !== (shownFor = [src, tgt].join())) from.value = to.value = "";
    offer(from, store.languages, store.languages.includes(src) ? src : store.languages[0]);
    offer(to, store.languages, store.languages.includes(tgt) ? tgt : store.languages[1]);
    pairs = store.pairs.filter((one) => one.version);
    await followPair();
    return element;
  };
}

function appendCard() {
  const [language, documents] = [el("select"), fileInput({ multiple: true, required: true })];
  const [encoding, encodingField] = encodingControl();
  const submit = async (sent, output) => {
    const [clear, lang, files, codec, texts] = [clearing(sent), language.value, [...documents.files], encoding.value, []];
    await ensureAccess("write");
    for (const file of files) {
      fill(output, muted(`Sending ${texts.length + 1} of ${files.length}. Keep this page open.`));
      texts.push(await upload(file, codec));
    }
    const { ended } = await start("jobs/add", { lang, texts, append: true });
    clear();
    return jobNote(ended, () => `Train the pairs of ${lang} again, so that they learn its new terms.`);
  };
  const inputs = row(field("Language", language), field("More documents", documents), encodingField);
  const element = card(el("h2", {}, "Add documents to a language"), muted("They join those that it has, and the glossary stays. Keep another client's documents in a project of their own."), form("Add the documents", "Sending…", inputs, submit));
  return (languages) => {
    offer(language, languages, languages[0]);
    return element;
  };
}

function addCard() {
  const [name, vectors] = [nameInput("de"), fileInput({ required: true })];
  const [encoding, encodingField] = encodingControl();
  const [lowercase, bare, replace] = ["lowercase", "bare-keys", "replace"].map(flagControl);
  const inputs = [row(field("Name", name), field("Vectors (fastText, word2vec or GloVe)", vectors), encodingField), row(lowercase[1], bare[1], replace[1])];
  const submit = async (sent) => {
    const [clear, file] = [clearing(sent), vectors.files[0]];
    const body = { lang: name.value, lowercase: lowercase[0].checked, bare_keys: bare[0].checked, replace: replace[0].checked };
    await ensureAccess("write");
    const { ended } = await start("jobs/add", { ...body, vectors: await upload(file, encoding.value) });
    clear();
    return jobNote(ended);
  };
  return card(el("h2", {}, "Add a language"), form("Add the language", "Sending…", inputs, submit));
}
