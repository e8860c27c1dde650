// The time of each tick, by kind. A click goes to the slowest tick under the pointer.

import { canvasView, tooltip } from "../app/canvas.js";
import { seek, state } from "../app/state.js";
import { colour } from "../app/theme.js";
import { formatDuration, KINDS } from "./profile_data.js";

/** @import { Bar } from "./profile_data.js" */

const COLOURS = ["line-strong", "series-6", "series-2", "series-3", "series-0", "series-1"];
const COLUMN = 3;

/** The theme's variable for it. @param {string} kind */
export function kindColour(kind) {
  return COLOURS[KINDS.indexOf(kind)];
}

/** Of the bars that share a column, the slowest stands for all. @param {Bar[]} bars @param {number} width */
function columnsOf(bars, width) {
  const count = Math.min(bars.length, Math.floor(width / COLUMN));
  /** @type {Bar[]} */
  const columns = [];
  bars.forEach((bar, index) => {
    const at = Math.floor((index * count) / bars.length);
    if (!columns[at] || bar.time > columns[at].time) columns[at] = bar;
  });
  return columns;
}

/** A few slow ticks must not flatten the rest, so they are cut off. @param {Bar[]} columns */
function scaleOf(columns) {
  const times = columns.map((bar) => bar.time).sort((a, b) => b - a);
  return Math.min(times[0], 3 * times[Math.floor(times.length / 4)]) || 1;
}

export function tickChart() {
  /** @type {Bar[]} */
  let bars = [];
  /** @type {Bar[]} */
  let columns = [];

  /** @param {CanvasRenderingContext2D} pen @param {number} width @param {number} height */
  function paint(pen, width, height) {
    columns = columnsOf(bars, width);
    if (!columns.length) return;
    const [scale, step] = [scaleOf(columns), width / columns.length];
    columns.forEach((bar, index) => {
      const sum = bar.own.reduce((a, b) => a + b) || 1;
      const tall = Math.min(bar.time / scale, 1) * (height - 4);
      const [x, wide] = [Math.round(index * step), Math.max(1, Math.floor(step) - 1)];
      let y = height;
      bar.own.forEach((own, kind) => {
        pen.fillStyle = colour(COLOURS[kind]);
        pen.fillRect(x, (y -= (tall * own) / sum), wide, (tall * own) / sum);
      });
      pen.fillStyle = colour("error");
      if (bar.time > scale) pen.fillRect(x, 0, wide, 3);
    });
    const now = bars.findIndex((bar) => bar.first <= state.tick && state.tick <= bar.last);
    pen.fillStyle = colour("text");
    if (now >= 0) pen.fillRect(Math.floor(((now + 0.5) * width) / bars.length), 0, 1, height);
    const label = formatDuration(scale);
    const room = pen.measureText(label).width + 8;
    pen.fillStyle = colour("sunken");
    pen.fillRect(width - room, 4, room, 14);
    pen.fillStyle = colour("muted");
    pen.fillText(label, width - room + 4, 11);
  }

  /** @param {MouseEvent} event @returns {Bar | undefined} */
  const under = (event) => columns[Math.floor((event.offsetX * columns.length) / view.width)];

  const view = canvasView(paint, {
    role: "img",
    "aria-label": "The time of each tick",
    onclick: (/** @type {MouseEvent} */ event) => seek(under(event)?.slowest ?? NaN),
    onpointermove: (/** @type {MouseEvent} */ event) => {
      const bar = under(event);
      tooltip(bar && `Tick ${bar.slowest}: ${formatDuration(bar.time)}`, event);
    },
  });
  view.element.classList.add("profile-chart");

  return {
    element: view.element,
    /** @param {Bar[]} next */
    set(next) {
      bars = next;
      view.draw();
    },
  };
}
