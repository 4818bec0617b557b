// The list of jobs. It asks less and less often, so that watching a job does not use up a rate limit.

import { ensureAccess, getQuietly, hasAccess, isAboutKey, patiently, post, remove } from "./api.js";
import { action, badge, card, el, fileNames, fill, muted, noteList, percent, problem, when, word } from "./dom.js";
import { failureOf } from "./messages.js";

const [FIRST_POLL, LAST_POLL, SLOWING] = [1000, 5000, 1.2];
const isActive = (job) => job.state === "queued" || job.state === "running";

const [rows, failure] = [el("div"), el("div", { role: "status" })];
const element = card(el("h2", {}, "Jobs"), failure, rows);
const waiting = new Map();
let [watched, timer, delay, latest] = [new Set(), null, FIRST_POLL, 0];

const signIn = action(failure, "Waiting for a key…", async () => {
  await ensureAccess("own");
  await refresh();
});

const needsKey = () => [muted("Seeing the jobs needs a key."), el("button", { class: "quiet", onclick: signIn }, "Enter a key")];

export async function jobList() {
  if (await hasAccess("own")) await refresh();
  else fill(rows, needsKey());
  return element;
}

// Resolves once the job is queued. Its `ended` resolves with its last record.
export async function start(path, body) {
  const { id } = await patiently(() => post(path, body));
  const ended = new Promise((resolve) => waiting.set(id, resolve));
  watched.add(id);
  delay = FIRST_POLL;
  await refresh();
  return { ended };
}

// Says under a form what has become of its job. `onward` gives what to add once it has succeeded.
export function jobNote(ended, onward = () => null) {
  const note = el("div", {}, muted("Started. Its progress is under “Jobs”."));
  ended.then((job) => {
    if (job.state === "failed") fill(note, el("p", { class: "error" }, `Failed: ${failureOf(job)}`));
    else fill(note, job.state === "succeeded" ? el("p", {}, "Finished. ", onward()) : muted("Cancelled."));
  });
  return note;
}

const cancel = (job) =>
  action(failure, "Cancelling…", async () => {
    await ensureAccess("write");
    await remove(`jobs/${job.id}`);
    delay = FIRST_POLL;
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
      job.state === "running" ? `${percent(job.progress)}: ${job.stage}` : job.version,
      isActive(job) && el("button", { id: `cancel-${job.id}`, class: "quiet", onclick: cancel(job) }, "Cancel"),
    ),
    muted(`Submitted ${when(job.created)}`, job.author && [" by ", word(job.author)], ".", job.finished && ` Ended ${when(job.finished)}.`, job.files.length > 0 && [" Files: ", fileNames(job.files)]),
    job.state === "running" && el("progress", { value: job.progress, "aria-label": job.stage }),
    job.error && el("p", { class: "error" }, failureOf(job)),
    noteList(job.notes),
  );

async function newest() {
  const { jobs } = await getQuietly("jobs", { limit: 8 });
  const older = [...watched].filter((id) => !jobs.some((job) => job.id === id));
  const found = await Promise.all(older.map((id) => getQuietly(`jobs/${id}`).catch(() => null)));
  return [...jobs, ...found.filter(Boolean)];
}

async function refresh() {
  const turn = ++latest;
  const jobs = await newest().catch((error) => fill(rows, isAboutKey(error) ? needsKey() : problem(error)));
  if (turn !== latest) return;
  clearTimeout(timer);
  const isOpen = (id) => !jobs.some((job) => job.id === id && !isActive(job));
  if (!jobs || jobs.some(isActive) || [...waiting.keys()].some(isOpen)) timer = setTimeout(() => (element.isConnected || waiting.size) && refresh(), delay);
  delay = Math.min(LAST_POLL, delay * SLOWING);
  if (!jobs) return;
  const focused = rows.contains(document.activeElement) && document.activeElement.id;
  fill(rows, jobs.length ? jobs.map(row) : muted("None yet."));
  if (focused) document.getElementById(focused)?.focus();
  const ended = jobs.filter((job) => !isActive(job) && watched.has(job.id));
  for (const job of jobs) watched[isActive(job) ? "add" : "delete"](job.id);
  // A removal that was stopped may be partly done.
  if (ended.some((job) => job.state === "succeeded" || job.version || job.kind === "remove")) dispatchEvent(new CustomEvent("store-changed", { detail: ended.map((job) => job.kind) }));
  for (const job of ended) {
    waiting.get(job.id)?.(job);
    waiting.delete(job.id);
  }
}
