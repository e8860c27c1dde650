// Sorts an agent's runs into rows of bars: each is below the act that it is part of, and none overlap.

/** @import { Act, Run } from "../../film/types.js" */

/** @typedef {{start: number, end: number, run: Run}} Bar */

/** It is not a nameless act that only holds others. @param {Act} act */
export function isNotable(act) {
  return act.name !== null || !act.children.length;
}

/** @param {Run[]} runs @param {(act: Act) => boolean} shown */
export function packLanes(runs, shown) {
  /** @type {Bar[][]} */
  const lanes = [];
  /** @type {Map<Act | null, number>} the lane of its latest run, or of the nearest above that has one */
  const floors = new Map();
  for (const run of runs) {
    let above = run.act.parent;
    while (above && !floors.has(above)) above = above.parent;
    let lane = floors.get(above) ?? -1;
    if (shown(run.act)) {
      do lane++;
      while ((lanes[lane]?.at(-1)?.end ?? -Infinity) > run.start);
      (lanes[lane] ??= []).push({ start: run.start, end: run.end ?? Infinity, run });
    }
    floors.set(run.act, lane);
  }
  return lanes;
}
