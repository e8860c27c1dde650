// The channels of the world's track that src/inspect/scenery*.c write. A place, a range and an angle
// are in whole thousandths.
//
//   by agent:  place, facing, doing, course, path, cones, memory, heats, claims
//   by job:    job, holdup, and dropped for one that was given up
//   by chunk:  cells or waypoints of the map; heat, and its bands of warmth
//   number 0:  map, scenery

import { state } from "../../app/state.js";

/** @import { Value, Vec } from "../../film/types.js" */

/**
 * @typedef {object} MapHead
 * @property {"grid" | "voxels" | "graph" | "none"} kind
 * @property {Vec} size in cells
 * @property {number} chunk the cells or waypoints in each
 *
 * @typedef {object} Course
 * @property {Vec} goal
 * @property {boolean} away it flees from the goal
 * @property {Vec} [leg] where it goes straight to now
 * @property {number} next the step of its path after that
 *
 * @typedef {{name: string, range: number, half: number, seen: number[]}} Cone
 * @typedef {{what: string, agent: number, at: Vec}} Remembered
 * @typedef {{thing: Value, key: string | null, amount: number, lapsed: boolean}} Claim
 *
 * @typedef {object} Heat each band lists x, y, z in cells and the heat at the epoch, cell by cell
 * @property {number} cell
 * @property {boolean} layered
 * @property {number} halfLife
 * @property {number} epoch
 * @property {number[]} bands
 *
 * @typedef {object} Job an agent of 0 is none
 * @property {string} kind
 * @property {string | null} board
 * @property {Record<string, Value>} args
 * @property {number} priority
 * @property {number} posted its priority before any failure
 * @property {number} crew
 * @property {number} named
 * @property {boolean} personal
 * @property {number[]} after
 * @property {string} state
 * @property {boolean} unreachable that was its last failure
 * @property {number[]} workers
 * @property {number} tries that have failed
 * @property {{time: number, by: number, why: string | null}[]} failures the latest first
 * @property {Vec} [at]
 * @property {number} [until] the end of its pause
 * @property {string} [verdict] why it has ended
 *
 * @typedef {object} Holdup of an open job
 * @property {string} cause
 * @property {boolean} stuck no worker could take it, even if free
 * @property {[number, string][]} workers who come nearest to it, and what keeps each from it
 */

export const UNIT = 1000;

/** @param {Vec} place @returns {Vec} */
export function point(place) {
  return [place[0] / UNIT, place[1] / UNIT, place[2] / UNIT];
}

/** A channel's value at the page's tick. @param {string} name @param {number} number */
export function now(name, number) {
  return state.film.world.get(name, number, state.tick);
}

/** @param {number | undefined} agent */
export function placeOf(agent) {
  const place = agent && now("place", agent);
  return place ? point(place) : undefined;
}

/** Where a vec or an agent is. @param {Value} value */
export function placeOfValue(value) {
  if (!value || typeof value !== "object") return undefined;
  return "vec" in value ? value.vec : "agent" in value ? placeOf(value.agent) : undefined;
}

/** What the world has used. @returns {{jobs?: boolean, claims?: boolean, oneAgent?: boolean}} */
export function uses() {
  return state.film.world.get("scenery", 0, state.film.last) ?? {};
}
