// A key's whole history in a thumbnail: a line for a number, or else a mark for each change.

import { svg } from "../../app/dom.js";
import { level } from "./owners.js";

/** @import { Change, Value } from "../../film/types.js" */

const [WIDTH, HEIGHT] = [100, 14];

/** @param {Change<Value>[]} changes @param {(tick: number) => number} column */
function line(changes, column) {
  let [low, high] = [Infinity, -Infinity];
  /** @type {Map<number, {low: number, high: number, last: number | null}>} */
  const columns = new Map();
  for (const { tick, value } of changes) {
    const last = level(value);
    const seen = columns.get(column(tick)) ?? { low: Infinity, high: -Infinity, last };
    columns.set(column(tick), Object.assign(seen, { last }));
    if (last === null) continue;
    [seen.low, seen.high] = [Math.min(seen.low, last), Math.max(seen.high, last)];
    [low, high] = [Math.min(low, last), Math.max(high, last)];
  }
  const y = (/** @type {number} */ n) =>
    (high > low ? 1 + ((high - n) / (high - low)) * (HEIGHT - 2) : HEIGHT / 2).toFixed(1);
  let [path, down] = ["", false];
  for (const [x, seen] of columns) {
    if (down) path += `H${x}`;
    if (seen.low <= seen.high) path += `${down ? "L" : "M"}${x} ${y(seen.low)}V${y(seen.high)}`;
    if (seen.last !== null) path += `V${y(seen.last)}`;
    down = seen.last !== null;
  }
  return down ? `${path}H${WIDTH}` : path;
}

/** @param {Change<Value>[]} changes @param {number} first @param {number} last */
export function sparkline(changes, first, last) {
  const column = (/** @type {number} */ tick) =>
    Math.round(((tick - first) / (last - first || 1)) * WIDTH);
  const marks = () =>
    [...new Set(changes.slice(1).map(({ tick }) => column(tick)))].map((x) => `M${x} 4v6`).join("");
  const [begin, end] = [changes[0], changes.at(-1)];
  const to = end && end.value === undefined ? column(end.tick) : WIDTH;
  const d = changes.some(({ value }) => level(value) !== null)
    ? line(changes, column)
    : `M${begin ? Math.max(0, column(begin.tick)) : 0} 7H${to}${marks()}`;
  const attributes = {
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    preserveAspectRatio: "none",
    "aria-hidden": true,
  };
  return svg(
    changes.length > 1 ? "svg.sparkline" : "svg.sparkline.still",
    attributes,
    svg("path", { d }),
  );
}
