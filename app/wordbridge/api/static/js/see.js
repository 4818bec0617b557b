// See: a word, its neighbours and their translations in the shared space.

import { get } from "./api.js";
import { chart } from "./charts.js";
import { card, el, muted, table, word } from "./dom.js";
import { begin, needsTraining, unknown } from "./lookup.js";
import { go, sourceLink, targetLink } from "./state.js";

export async function render({ src, tgt, word: asked }, pair) {
  if (!pair) return needsTraining(src, tgt, "a shared space");
  if (!asked) return begin(src, tgt, "Type a word to see it among its neighbours.", "see");
  const { status, matched, points } = await get("projection", { src, tgt, word: asked, k: innerWidth < 640 ? 6 : 11 });
  if (status === "unknown") return unknown(src, tgt, asked, "see");
  const [sources, targets] = ["source", "target"].map((side) => points.filter((point) => point.side === side));
  const follow = ({ seriesName, name }) => name && go(seriesName === src ? { word: name } : { src: tgt, tgt: src, word: name });
  const describe = (colors) => plot(colors, { src, tgt, matched, sources, targets });
  return card(
    el("h2", {}, word(matched), " and its neighbours"),
    await chart(`A plot of the words in the table below`, describe, { tall: true, onclick: follow }),
    muted("A line joins each word to its first translation. The plot keeps the two directions in which these words differ most."),
    table("The plotted words", [src, tgt], sources.map((point) => [sourceLink(point.word, "see"), targetLink(point.translation, "see")])),
  );
}

function plot(colors, { src, tgt, matched, sources, targets }) {
  const place = (point) => [point.x, point.y];
  const translationOf = (point) => targets.find((target) => target.word === point.translation);
  const dots = (name, points, color, symbol) => ({
    name,
    symbol,
    type: "scatter",
    z: 3,
    itemStyle: { color, opacity: 1 },
    label: { show: true, color, fontSize: 14, textBorderColor: colors.card, textBorderWidth: 3, formatter: (dot) => dot.name },
    labelLine: { show: true, lineStyle: { color, type: "dotted" } },
    // ECharts moves only those labels that have been given a place of their own.
    labelLayout: ({ rect }) => ({ x: rect.x + rect.width + 4, y: rect.y + rect.height / 2, align: "left", verticalAlign: "middle", moveOverlap: "shiftY" }),
    data: points.map((point) => {
      const isAsked = point.side === "source" && point.word === matched;
      return { name: point.word, value: place(point), symbolSize: isAsked ? 16 : 9, label: { fontWeight: isAsked ? "bold" : "normal" } };
    }),
  });
  const lines = {
    type: "line",
    silent: true,
    symbol: "none",
    lineStyle: { color: colors.muted, width: 1, opacity: 0.5 },
    data: sources.flatMap((point) => [place(point), place(translationOf(point)), [null, null]]),
  };
  const hidden = { type: "value", show: false, min: "dataMin", max: "dataMax" };
  return {
    legend: { data: [src, tgt], top: 0, itemWidth: 14, selectedMode: false, textStyle: { color: colors.text } },
    grid: { left: 16, right: 96, top: 50, bottom: 36 },
    xAxis: hidden,
    yAxis: hidden,
    series: [lines, dots(src, sources, colors.source, "circle"), dots(tgt, targets, colors.target, "diamond")],
  };
}
