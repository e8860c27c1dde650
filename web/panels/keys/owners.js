// The keys of the chosen agent, of its squad and of the world, behind one interface.

import { state } from "../../app/state.js";

/** @import { Change, Value } from "../../film/types.js" */
/** @import { Key } from "../../app/state.js" */

/**
 * @typedef {object} Owner
 * @property {(tick: number) => Record<string, Value>} keys
 * @property {(name: string) => Change<Value>[]} keyHistory
 * @property {string} [name] of a squad
 */

/** @type {WeakMap<object, Map<number, Owner>>} */
const squads = new WeakMap();

/** The same object for the same squad. @param {number} number @param {string} name */
function squadOwner(number, name) {
  const { world } = state.film;
  const known = squads.get(world) ?? new Map();
  /** @type {Owner} */
  const owner = known.get(number) ?? {
    name,
    keys: (tick) => world.get("squad", number, tick)?.keys ?? {},
    keyHistory: (key) =>
      world
        .changes("squad", number)
        .map(({ tick, value }) => ({ tick, value: value?.keys?.[key] }))
        .filter(
          ({ value }, i, all) => !i || JSON.stringify(value) !== JSON.stringify(all[i - 1].value),
        ),
  };
  squads.set(world, known.set(number, owner));
  return owner;
}

/** @param {Key["owner"]} kind @returns {Owner | null} */
export function ownerOf(kind) {
  if (kind === "agent") return state.track;
  if (kind === "world") return state.film.world;
  for (const [number, squad] of state.film.world.all("squad", state.tick))
    if (squad.members.includes(state.agent?.id)) return squadOwner(number, squad.name);
  return null;
}

/** What can be plotted of a value. @param {Value | undefined} value */
export function level(value) {
  const number = typeof value === "number" || typeof value === "boolean" ? Number(value) : NaN;
  return Number.isFinite(number) ? number : null;
}
