// See: a word, its neighbours and their translations in the shared space.

import { get } from "./api.js";
import { chart } from "./charts.js";
import { card, el, muted, table, word } from "./dom.js";
import { placeLabels } from "./labels.js";
import { begin, needsTraining, unknown } from "./lookup.js";
import { go, sourceLink, targetLink } from "./state.js";
import { lacksModel } from "./store.js";

const [FONT_SIZE, LINE_HEIGHT, LEGEND_HEIGHT] = [14, 20, 28];
const GRID = { left: 40, right: 40, top: 56, bottom: 28 };

export async function render({ src, tgt, word: asked }, pair, store) {
  if ((!pair || lacksModel(pair)) && !store.sharesSpace(src, tgt)) return needsTraining(src, tgt, "a shared space", pair);
  if (!asked) return begin(src, tgt, "Type a word to see it among its neighbours.", "see");
  const { status, matched, points } = await get("projection", { src, tgt, word: asked, k: innerWidth < 640 ? 6 : 11 });
  if (status === "unknown") return unknown(src, tgt, asked, "see");
  const [sources, targets] = ["source", "target"].map((side) => points.filter((point) => point.side === side));
  const follow = ({ seriesName, name }) => name && go(seriesName === src ? { word: name } : { src: tgt, tgt: src, word: name });
  const describe = (colors, width, height) => plot(colors, width, height, { src, tgt, matched, sources, targets });
  return card(
    el("h2", {}, word(matched), " and its neighbours"),
    await chart(`A plot of the words in the table below`, describe, { tall: true, onclick: follow }),
    muted("A line joins each word to its first translation. The plot keeps the two directions in which these words differ most."),
    table("The plotted words", [src, tgt], sources.map((point) => [sourceLink(point.word, "see"), targetLink(point.translation, "see")])),
  );
}

function plot(colors, width, height, { src, tgt, matched, sources, targets }) {
  const points = [...sources, ...targets];
  const place = (point) => [point.x, point.y];
  const translationOf = (point) => targets.find((target) => target.word === point.translation);
  const isAsked = (point) => point.side === "source" && point.word === matched;
  const size = (point) => (isAsked(point) ? 16 : 9);
  const [xs, ys] = ["x", "y"].map((axis) => ({ min: Math.min(...points.map((point) => point[axis])) - 0.01, max: Math.max(...points.map((point) => point[axis])) + 0.01 }));
  const share = (value, { min, max }) => (value - min) / (max - min);
  const ruler = document.createElement("canvas").getContext("2d");
  ruler.font = `bold ${FONT_SIZE}px sans-serif`;
  const widest = width / 2;
  const boxes = placeLabels(
    points.map((point) => ({
      x: GRID.left + share(point.x, xs) * (width - GRID.left - GRID.right),
      y: height - GRID.bottom - share(point.y, ys) * (height - GRID.top - GRID.bottom),
      radius: size(point) / 2,
      width: Math.min(widest, ruler.measureText(point.word).width) + 6,
      height: LINE_HEIGHT,
    })),
    { x: 0, y: LEGEND_HEIGHT, width, height: height - LEGEND_HEIGHT },
  );
  const dots = (name, own, color, symbol) => ({
    name,
    symbol,
    type: "scatter",
    z: 3,
    itemStyle: { color, opacity: 1 },
    label: { show: true, color, fontSize: FONT_SIZE, fontFamily: "sans-serif", textBorderColor: colors.card, textBorderWidth: 3, formatter: (dot) => dot.name },
    labelLine: { show: true, lineStyle: { color, type: "dotted" } },
    labelLayout: ({ dataIndex }) => {
      const box = boxes[points.indexOf(own[dataIndex])];
      return { x: box.x + 3, y: box.y + box.height / 2, align: "left", verticalAlign: "middle" };
    },
    data: own.map((point) => ({
      name: point.word,
      value: place(point),
      symbolSize: size(point),
      label: { fontWeight: isAsked(point) ? "bold" : "normal", ...(ruler.measureText(point.word).width > widest && { width: widest, overflow: "truncate" }) },
    })),
  });
  const lines = {
    type: "line",
    silent: true,
    symbol: "none",
    lineStyle: { color: colors.muted, width: 1, opacity: 0.5 },
    data: sources.flatMap((point) => [place(point), place(translationOf(point)), [null, null]]),
  };
  const hidden = { type: "value", show: false };
  return {
    legend: { data: [src, tgt], top: 0, itemWidth: 14, selectedMode: false, textStyle: { color: colors.text } },
    grid: { ...GRID, outerBoundsMode: "none" },
    xAxis: { ...hidden, ...xs },
    yAxis: { ...hidden, ...ys },
    series: [lines, dots(src, sources, colors.source, "circle"), dots(tgt, targets, colors.target, "diamond")],
  };
}
