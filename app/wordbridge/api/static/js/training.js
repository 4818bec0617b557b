// Train: add a language, start a run, watch it, cancel it.

import { ensureAccess, get, post, remove, sendFile } from "./api.js";
import { action, badge, card, check, el, field, fill, muted, options, percent, problem } from "./dom.js";

const POLL_MILLISECONDS = 1000;
const isActive = (job) => job.state === "queued" || job.state === "running";

async function upload(input) {
  const [file] = input.files;
  return file && (await sendFile("uploads", file, { name: file.name.slice(0, 200) })).id;
}

export async function training(store, src, tgt) {
  const methods = (await get("openapi.json")).components.schemas.TrainRequest.properties.method.enum;
  const jobs = jobList();
  const form = (label, path, inputs, describe) => {
    const output = el("div", { role: "status" });
    const onsubmit = action(output, "Sending…", async () => {
      await ensureAccess("write");
      jobs.watch((await post(path, await describe())).id);
      await jobs.refresh();
      jobs.element.scrollIntoView({ block: "nearest" });
      return muted("Started. Its progress is under “Jobs”.");
    });
    return el("form", { onsubmit }, inputs, el("button", {}, label), output);
  };
  await jobs.refresh();
  return [trainCard(form, store.languages, methods, src, tgt), jobs.element, addCard(form)];
}

function trainCard(form, languages, methods, src, tgt) {
  const title = el("h2", {}, "Train a pair");
  if (languages.length < 2) return card(title, muted("Training needs two languages. Add them below."));
  const [from, to, method] = [languages, languages, methods].map((values) => el("select", {}, options(values)));
  [from.value, to.value] = [src ?? languages[0], tgt ?? languages[1]];
  const [dictionary, test, neighborhoods, encoder, ifBetter] = ["file", "file", "checkbox", "checkbox", "checkbox"].map((type) => el("input", { type }));
  const inputs = [
    el("div", { class: "row" }, field("Source", from), field("Target", to), field("Method", method)),
    el("div", { class: "row" }, field("Dictionary to learn from (optional)", dictionary), field("Dictionary to test on (optional)", test)),
    el("div", { class: "row" }, check("Find neighbourhoods", neighborhoods), check("Use the multilingual encoder", encoder), check("Keep the served version if this one is worse", ifBetter)),
  ];
  const describe = async () => ({
    src: from.value,
    tgt: to.value,
    method: method.value,
    neighborhoods: neighborhoods.checked,
    encoder: encoder.checked,
    if_better: ifBetter.checked,
    dictionary: await upload(dictionary),
    test: await upload(test),
  });
  return card(title, muted("A dictionary has two columns, as text, CSV or .xlsx. The served version stays until the new one has passed."), form("Start training", "jobs/train", inputs, describe));
}

function addCard(form) {
  const name = el("input", { required: true, pattern: "[a-z][a-z0-9_\\-]{0,31}", title: "Lower-case letters, digits, - and _", placeholder: "de", size: 10, autocapitalize: "none" });
  const vectors = el("input", { type: "file", required: true });
  const inputs = el("div", { class: "row" }, field("Name", name), field("Vectors (fastText, word2vec or GloVe)", vectors));
  return card(el("h2", {}, "Add a language"), form("Add the language", "jobs/add", inputs, async () => ({ lang: name.value, vectors: await upload(vectors) })));
}

function jobList() {
  const [rows, failure] = [el("div"), el("div", { role: "status" })];
  const element = card(el("h2", {}, "Jobs"), failure, rows);
  let [watched, timer] = [new Set(), null];

  const cancel = (job) =>
    action(failure, "Cancelling…", async () => {
      await ensureAccess("write");
      await remove(`jobs/${job.id}`);
      await refresh();
    });

  const row = (job) =>
    el(
      "div",
      { class: "job" },
      el(
        "div",
        { class: "row" },
        el("strong", {}, job.title),
        badge(job.state),
        job.state === "running" ? `${job.stage}, ${percent(job.progress)}` : job.version,
        isActive(job) && el("button", { id: `cancel-${job.id}`, class: "quiet", onclick: cancel(job) }, "Cancel"),
      ),
      job.state === "running" && el("progress", { value: job.progress, "aria-label": job.stage }),
      job.error && el("p", { class: "error" }, job.error),
      job.notes.length > 0 && muted(job.notes.join(" ")),
    );

  async function refresh() {
    let jobs;
    try {
      ({ jobs } = await get("jobs", { limit: 8 }));
    } catch (error) {
      fill(rows, problem(error));
    }
    clearTimeout(timer);
    if (!jobs || jobs.some(isActive)) timer = setTimeout(() => element.isConnected && refresh(), POLL_MILLISECONDS);
    if (!jobs) return;
    const focused = rows.contains(document.activeElement) && document.activeElement.id;
    fill(rows, jobs.length ? jobs.map(row) : muted("None yet."));
    if (focused) document.getElementById(focused)?.focus();
    if (jobs.some((job) => job.state === "succeeded" && watched.has(job.id))) dispatchEvent(new Event("store-changed"));
    watched = new Set(jobs.filter(isActive).map((job) => job.id));
  }

  return { element, refresh, watch: (id) => watched.add(id) };
}
