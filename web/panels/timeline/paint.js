// Draws the parts of a timeline. The cost follows the canvas's width, not the film's length.

import { formatTime } from "../../app/format.js";
import { countWhile } from "../../app/sorted.js";
import { state } from "../../app/state.js";
import { colour } from "../../app/theme.js";

/** @import { Bar } from "./lanes.js" */

/**
 * @typedef {object} Scale
 * @property {CanvasRenderingContext2D} pen
 * @property {number} left
 * @property {number} right
 * @property {(tick: number) => number} x
 * @property {(x: number) => number} tick
 */

export const RULER = 22;
export const ROW = 18;

/** @param {Scale} scale @param {string} text @param {number} x @param {number} y @param {number} room */
export function paintText({ pen }, text, x, y, room) {
  let fitted = text.slice(0, Math.ceil(room / 3));
  for (let length = fitted.length; pen.measureText(fitted).width > room;) {
    length = Math.min(length - 1, Math.floor((length * room) / pen.measureText(fitted).width));
    if (length < 3) return;
    fitted = `${text.slice(0, length)}…`;
  }
  pen.fillText(fitted, x, y + 0.5);
}

/** The ticks that get a line: multiples of 1, 2 or 5 times a power of ten. @param {Scale} scale */
export function gridTicks({ left, right, tick }) {
  const least = Math.max(1, tick(120) - tick(0));
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((n) => n * power >= least) ?? 10);
  const ticks = [];
  for (
    let t = Math.ceil(tick(left) / step) * step;
    t <= Math.min(tick(right), state.film.last);
    t += step
  )
    ticks.push(t);
  return ticks;
}

/** @param {Scale} scale */
export function paintRuler(scale) {
  const { pen, x, right } = scale;
  pen.fillStyle = colour("surface");
  pen.fillRect(0, 0, right + 40, RULER);
  pen.fillStyle = colour("line");
  pen.fillRect(0, RULER - 1, right + 40, 1);
  for (const tick of gridTicks(scale)) {
    pen.fillStyle = colour("line-strong");
    pen.fillRect(Math.round(x(tick)), 4, 1, RULER - 5);
    let at = x(tick) + 5;
    for (const [tone, text] of [
      ["text", String(tick)],
      ["muted", formatTime(state.film.time(tick))],
    ]) {
      const { width } = pen.measureText(text);
      pen.fillStyle = colour(tone);
      if (at + width < right + 10) pen.fillText(text, at, 10);
      at += width + 6;
    }
  }
}

/** @param {Scale} scale @param {readonly {tick: number}[]} errors in order @param {number} y of the foot */
export function paintErrors({ pen, x, tick, left, right }, errors, y) {
  pen.beginPath();
  for (let at = left - 4; ; at += 3) {
    const from = tick(at);
    const error = errors[countWhile(errors, (each) => each.tick < from)];
    if (!error || (at = x(error.tick)) > right) break;
    pen.moveTo(at, y - 8);
    pen.lineTo(at + 5, y);
    pen.lineTo(at - 5, y);
    pen.closePath();
  }
  pen.strokeStyle = colour("surface");
  pen.lineWidth = 2;
  pen.stroke();
  pen.fillStyle = colour("error");
  pen.fill();
}

/** Where a stretch of ticks is, at least `least` wide. @param {Scale} scale @param {{start: number, end: number | null}} stretch */
export function extent({ x, left }, { start, end }, least = 2) {
  const from = Math.round(Math.max(left - least, x(start)));
  const to = Math.round(Math.min(x(Math.min(end ?? Infinity, state.film.last + 1)), 1e4));
  return [from, Math.max(least, to - from - 1)];
}

/** @param {Scale} scale @param {Bar} bar @param {number} y @param {string} tone */
function paintBar(scale, bar, y, tone) {
  const { pen } = scale;
  const [x, width] = extent(scale, bar);
  pen.fillStyle = colour(tone);
  pen.globalAlpha = width > 4 ? 0.3 : 0.7;
  pen.fillRect(x, y + 1, width, ROW - 2);
  pen.globalAlpha = 1;
  pen.fillRect(x, y + ROW - 3, width, 2);
  if (width > 4) {
    pen.fillStyle = colour("sunken");
    for (const pause of bar.run.pauses) {
      if (pause.start >= bar.end || (pause.end ?? Infinity) <= bar.start) continue;
      const [from, length] = extent(scale, { start: pause.start, end: pause.end ?? bar.end }, 0);
      pen.fillRect(from, y + 1, length, ROW - 4);
    }
  }
  if (bar.run.act === state.act) {
    pen.strokeStyle = colour("text");
    pen.lineWidth = 1;
    pen.strokeRect(x + 0.5, y + 1.5, width - 1, ROW - 3);
  }
  pen.fillStyle = colour("text");
  if (width > 26)
    paintText(
      scale,
      bar.run.act.label,
      x + 5,
      y + ROW / 2 - 1,
      Math.min(width, scale.right - x) - 7,
    );
  return x + width;
}

/** @param {Scale} scale @param {Bar[]} bars in order @param {number} y @param {(bar: Bar) => string} tone */
export function paintBars(scale, bars, y, tone) {
  const [first, last] = [scale.tick(scale.left), scale.tick(scale.right)];
  for (let index = countWhile(bars, ({ end }) => end < first); bars[index]?.start <= last;) {
    const covered = scale.tick(paintBar(scale, bars[index], y, tone(bars[index])));
    index = Math.max(
      index + 1,
      countWhile(bars, ({ end }) => end < covered),
    );
  }
}

/** The bar under a point, or one within a few pixels. @param {Scale} scale @param {Bar[]} bars @param {number} x */
export function barAt({ tick }, bars, x) {
  const bar = bars[countWhile(bars, ({ start }) => start <= tick(x)) - 1];
  return bar && bar.end >= tick(x - 3) ? bar : undefined;
}
