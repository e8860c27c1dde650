// The theme's colours for canvases, and the choice between light and dark. theme.css defines them.

import { touch } from "./state.js";

const system = matchMedia("(prefers-color-scheme: dark)");
/** @type {Map<string, string>} */
const colours = new Map();

/** The font of small text on a canvas. */
export const FONT = '11px system-ui, "Segoe UI", sans-serif';

/** A variable of theme.css: `colour("accent")`. @param {string} name */
export function colour(name) {
  let value = colours.get(name);
  if (value === undefined) {
    value = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
    colours.set(name, value);
  }
  return value;
}

/** The variable for the nth of things that are only to be told apart. @param {number} index */
export function series(index) {
  return `series-${index % 10}`;
}

/** @type {Map<string, number>} */
const seen = new Map();

/** The variable for an act's or a brain's name, the same in every panel. @param {string} name */
export function seriesOf(name) {
  if (!seen.has(name)) seen.set(name, seen.size);
  return series(seen.get(name) ?? 0);
}

/** @param {boolean} dark */
function apply(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  colours.clear();
  touch("theme");
}

export function toggleTheme() {
  apply(document.documentElement.dataset.theme !== "dark");
}

export function followSystemTheme() {
  apply(system.matches);
  system.addEventListener("change", () => apply(system.matches));
}
