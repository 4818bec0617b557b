// Judge: a pair's verdict, accuracy, calibration, hubs and versions.

import { trainLink } from "./account.js";
import { get } from "./api.js";
import { axis, chart } from "./charts.js";
import { badge, card, count, el, list, muted, noteList, percent, table, word } from "./dom.js";
import { needsTraining } from "./lookup.js";
import { spaceCard } from "./spaces.js";
import { versions } from "./versions.js";

const WANTED_PRECISIONS = [80, 90, 95];
const GRID = { left: 52, right: 16, top: 24, bottom: 48 };

export async function render({ src, tgt }, pair, store) {
  if (store.leavesToBase(src, tgt)) return card(el("p", {}, `${src}–${tgt} is answered by the base, ${store.base}. Its verdict and its versions are shown in that project.`));
  if (!pair) return [needsTraining(src, tgt, "a verdict of its own"), await sharedSpaces(src, tgt)];
  return judgement(facing(await get(`pairs/${src}/${tgt}`), src));
}

async function sharedSpaces(...languages) {
  const { spaces } = await get("spaces");
  return spaces.filter(({ members }) => languages.every((name) => members.some((one) => one.language === name))).map(spaceCard);
}

// The figures of the direction that is chosen come first, if the version has them.
function facing(pair, src) {
  const { held_out, test, held_out_reverse, test_reverse } = pair;
  const own = { ...pair, trained: [pair.src, pair.tgt] };
  if (pair.src === src || (held_out.length && !held_out_reverse.length)) return own;
  return { ...own, src, tgt: pair.src, held_out: held_out_reverse, test: test_reverse, held_out_reverse: held_out, test_reverse: test };
}

async function judgement(pair) {
  const [report] = pair.test.length ? pair.test : pair.held_out;
  const reverse = [...pair.test_reverse, ...pair.held_out_reverse];
  const rows = [...pair.test, ...pair.held_out, ...reverse].map((one) => [
    reverse.includes(one) ? `${pair.tgt} to ${pair.src}` : `${pair.src} to ${pair.tgt}`,
    `${one.name}, ${one.retrieval}`,
    count(one.words),
    ...[one.p_at_1, one.p_at_5, one.p_at_10].map((figure) => `${figure.toFixed(1)}%`),
  ]);
  return [
    card(
      el("h2", {}, `${pair.src} to ${pair.tgt} `, badge(pair.verdict.status)),
      pair.trained[0] !== pair.src && muted(`The pair was trained from ${pair.trained[0]} to ${pair.trained[1]}, so “the reverse direction” is this one.`),
      pair.problem && el("p", { class: "error" }, pair.problem),
      pair.verdict.reasons.map((reason) => el("p", {}, reason)),
      pair.succession?.worse && el("p", { class: "error" }, pair.succession.summary),
      noteList(pair.notes.filter((note) => !(pair.succession?.worse && note === pair.succession.summary))),
      report ? table("Scores", ["Direction", "Words, ranking", "Count", "First right", "In the first 5", "In the first 10"], rows) : muted(pair.has_model ? "Train it with a dictionary to get accuracy and calibration." : "This pair answers from its memory, and has no model."),
      el("p", {}, trainLink(pair.has_model ? "Train again" : "Add a model")),
    ),
    pair.suspects.length > 0 && suspects(pair),
    report && el("div", { class: "grid" }, await bands(report), report.calibration && (await calibration(report))),
    report?.calibration && thresholds(report),
    report && hubs(report),
    card(versions(`pairs/${pair.src}/${pair.tgt}`, pair.versions)),
  ];
}

async function bands(report) {
  const label = report.bands.map((band) => `Ranks ${band.name}: ${band.p_at_1}% of ${band.words} words`).join("; ");
  const short = (name) => name.replace(/,00[01]/g, "k").replace(" to ", "–");
  const describe = (colors) => ({
    grid: GRID,
    xAxis: axis(colors, "Frequency rank of the word", { type: "category", data: report.bands.map((band) => short(band.name)) }),
    yAxis: axis(colors, "First answer right (%)", { min: 0, max: 100, nameGap: 36 }),
    series: {
      type: "bar",
      barMaxWidth: 64,
      itemStyle: { color: colors.source },
      label: { show: true, position: "top", color: colors.text, formatter: ({ dataIndex }) => `${count(report.bands[dataIndex].words)} words` },
      data: report.bands.map((band) => band.p_at_1),
    },
  });
  return card(el("h3", {}, "Accuracy by frequency band"), await chart(label, describe));
}

async function calibration({ calibration: { bins, error } }) {
  const points = bins.map((bin) => [bin.confidence, bin.accuracy].map((share) => Math.round(100 * share)));
  const describe = (colors) => ({
    grid: GRID,
    xAxis: axis(colors, "Stated confidence (%)", { min: 0, max: 100 }),
    yAxis: axis(colors, "Really right (%)", { min: 0, max: 100, nameGap: 36 }),
    series: [
      { type: "line", symbol: "none", lineStyle: { color: colors.muted, type: "dashed", width: 1 }, data: [[0, 0], [100, 100]] },
      { type: "line", symbol: "circle", symbolSize: 8, color: colors.source, data: points },
    ],
  });
  const label = points.map(([stated, right]) => `At ${stated}% confidence, ${right}% are right`).join("; ");
  return card(el("h3", {}, `Calibration: off by ${(100 * error).toFixed(1)} points on average`), await chart(label, describe));
}

function thresholds({ words, calibration: { thresholds: all } }) {
  const advice = WANTED_PRECISIONS.map((wanted) => {
    const lowest = all.find((one) => one.precision >= wanted);
    return lowest ? [`${wanted}%`, percent(lowest.min_confidence), `${lowest.precision.toFixed(1)}%`, `${lowest.coverage.toFixed(1)}%`] : [`${wanted}%`, "none is enough", "–", "–"];
  });
  return card(
    el("h3", {}, "Choosing a minimum confidence"),
    muted(`A higher minimum gives fewer wrong answers, and leaves more words without one. Measured on ${count(words)} words; yours may be harder. Set it under “Make a dictionary”.`),
    table("Minimum confidences", ["To get right", "Set the minimum to", "First right", "Words answered"], advice),
  );
}

function suspects({ trained: [src, tgt], suspects: found }) {
  const lines = (one) => (one.pairs > 1 ? `${count(one.first_line)} to ${count(one.last_line)} (${count(one.pairs)} pairs)` : count(one.first_line));
  const rows = table("Rows that look wrong", ["Line", src, tgt], found.map((one) => [lines(one), word(one.source), word(one.target)]));
  return card(
    el("h3", {}, "Rows of the dictionary that look wrong"),
    muted("The rest of the dictionary makes these very unlikely. A run of rows is not served, and comes first in Review. A single row may be a rarer sense, and stays your answer until you reject it."),
    found.length > 10 ? el("details", {}, el("summary", {}, `Show all ${count(found.length)}`), rows) : rows,
  );
}

function hubs(report) {
  return card(
    el("h3", {}, "The worst hubs"),
    muted(`How many of the ${count(report.words)} words have each among their first 20 answers.`),
    list(report.hubs.map((hub) => [word(hub.word), " ", badge("count", hub.count)])),
  );
}
