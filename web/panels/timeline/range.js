// The ticks that the timelines show. Tick t takes the stretch from t to t + 1.

import { shortcut } from "../../app/shortcuts.js";
import { state, touch } from "../../app/state.js";

const FEWEST = 10;

/** @type {{from: number, span: number} | null} null is the whole film, however it grows */
let zoomed = null;

function whole() {
  return { from: state.film.first, span: Math.max(FEWEST, state.film.last + 1 - state.film.first) };
}

export function range() {
  return zoomed ?? whole();
}

/** @param {number} from @param {number} span */
function setRange(from, span) {
  const all = whole();
  zoomed =
    span < all.span
      ? { from: Math.max(all.from, Math.min(from, all.from + all.span - span)), span }
      : null;
  touch("layout");
}

/** @param {number} factor above 1 is closer @param {number} [fixed] the tick that stays where it is */
export function zoom(factor, fixed = state.tick + 0.5) {
  const { from, span } = range();
  const next = Math.max(FEWEST, span / factor);
  setRange(fixed - ((fixed - from) * next) / span, next);
}

/** @param {number} ticks */
export function pan(ticks) {
  setRange(range().from + ticks, range().span);
}

export function fit() {
  setRange(0, Infinity);
}

/** Turns the page if the tick is not on it. */
export function revealTick() {
  const { from, span } = range();
  if (state.tick + 1 <= from) setRange(state.tick - span * 0.8, span);
  else if (state.tick >= from + span) setRange(state.tick - span * 0.2, span);
}

shortcut("Timeline", "Zoom out, in, to the whole film", {
  "-": () => zoom(0.5),
  "+": () => zoom(2),
  "=": () => zoom(2),
  0: fit,
});
shortcut("Timeline", "Pan", {
  "{": () => pan(-range().span / 4),
  "}": () => pan(range().span / 4),
});
shortcut("Timeline", "Zoom, pan with the pointer", { "Ctrl+Wheel": null, "Shift+Drag": null });
