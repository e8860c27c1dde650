// Values over ticks, drawn by uPlot in the page's theme. A line marks the tick; a click goes there.

import { h } from "./dom.js";
import { seek } from "./state.js";
import { colour, FONT } from "./theme.js";

/**
 * @typedef {object} Line
 * @property {string} colour a variable of theme.css, such as "series-0"
 * @property {(number | null)[]} values one for each of the ticks, held until the next; null is a gap
 * @property {boolean} [dashed]
 */

/** @param {string} label for screen readers */
export function timePlot(label) {
  const element = h("div.plot", { role: "img", "aria-label": label });
  const now = h("div.plot-now");
  /** @type {import("uplot") | undefined} */
  let plot;
  let drawn = ""; // the look of its lines; the plot is kept while that stays
  let tick = 0;
  let size = { width: 100, height: 70 };

  function placeNow() {
    const { min, max } = plot?.scales.x ?? {};
    if (typeof min !== "number" || typeof max !== "number") return;
    now.hidden = tick < min || tick > max;
    now.style.left = `${((tick - min) / (max - min || 1)) * 100}%`;
  }

  new ResizeObserver(([{ contentRect }]) => {
    if (!contentRect.width) return;
    size = { width: contentRect.width, height: contentRect.height };
    plot?.setSize(size);
  }).observe(element);

  return {
    element,
    /**
     * Call it when the data or the theme has changed, not on each tick.
     * @param {number[]} ticks rising
     * @param {Line[]} lines
     */
    set(ticks, lines) {
      /** @type {import("uplot").AlignedData} */
      const data = [ticks, ...lines.map((line) => line.values)];
      const look = JSON.stringify([
        colour("line"),
        lines.map((line) => [colour(line.colour), line.dashed]),
      ]);
      if (plot && look === drawn) return plot.setData(data);
      drawn = look;
      plot?.destroy();
      const rule = { stroke: colour("line"), width: 1 };
      const axis = { stroke: colour("muted"), font: FONT, grid: rule, ticks: { show: false } };
      const series = lines.map((line) => ({
        stroke: colour(line.colour),
        width: 1.5,
        dash: line.dashed ? [4, 4] : undefined,
        paths: uPlot.paths.stepped?.({ align: 1 }),
        points: { show: false },
      }));
      /** @type {import("uplot").Options} */
      const options = {
        ...size,
        padding: [8, 16, 0, 0],
        legend: { show: false },
        cursor: { y: false, points: { show: false }, drag: { x: false, y: false } },
        scales: { x: { time: false } },
        axes: [
          { ...axis, size: 22, space: 70 },
          { ...axis, size: 44, space: 24 },
        ],
        series: [{}, ...series],
        hooks: { draw: [placeNow] },
      };
      const made = new uPlot(options, data, element);
      const scrub = (/** @type {PointerEvent} */ event) =>
        event.buttons === 1 && seek(made.posToVal(event.offsetX, "x"));
      made.over.addEventListener("pointerdown", scrub);
      made.over.addEventListener("pointermove", scrub);
      made.over.append(now);
      plot = made;
    },
    /** Moves the line, cheaply. @param {number} to */
    setTick(to) {
      tick = to;
      placeNow();
    },
  };
}
