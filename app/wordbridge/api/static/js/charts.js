// Draws with ECharts, which is fetched only when a view needs it.

import { el } from "./dom.js";

let loading;

function library() {
  loading ??= new Promise((resolve, reject) => {
    const onerror = () => {
      loading = null;
      reject(new Error("The plotting library did not load. Try again."));
    };
    document.head.append(el("script", { src: "static/vendor/echarts/echarts.min.js", onload: resolve, onerror }));
  });
  return loading;
}

function palette() {
  const style = getComputedStyle(document.documentElement);
  const names = ["text", "muted", "line", "card", "source", "target"];
  return Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--${name}`).trim()]));
}

// `describe` turns the palette into ECharts options. The label stands in for the picture.
export async function chart(label, describe, { tall = false, onclick } = {}) {
  await library();
  const element = el("div", { class: tall ? "chart tall" : "chart", role: "img", "aria-label": label });
  const theme = matchMedia("(prefers-color-scheme: dark)");
  let instance;
  const draw = () => instance.setOption({ animation: false, ...describe(palette(), element.clientWidth, element.clientHeight) }, true);
  const observer = new ResizeObserver(() => {
    if (!element.isConnected) {
      observer.disconnect();
      theme.removeEventListener("change", draw);
      instance?.dispose();
      return;
    }
    if (!instance) {
      instance = echarts.init(element);
      if (onclick) instance.on("click", onclick);
      theme.addEventListener("change", draw);
    }
    instance.resize();
    draw();
  });
  // Observing starts once the element is on the page; a view that is never shown leaves nothing behind.
  const start = (frames) => (element.isConnected ? observer.observe(element) : frames && requestAnimationFrame(() => start(frames - 1)));
  start(3600);
  return element;
}

export function axis(colors, name, more = {}) {
  return {
    name,
    nameLocation: "middle",
    nameGap: 30,
    nameTextStyle: { color: colors.muted },
    axisLabel: { color: colors.muted },
    axisLine: { lineStyle: { color: colors.line } },
    splitLine: { lineStyle: { color: colors.line } },
    ...more,
  };
}
