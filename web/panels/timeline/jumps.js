// Jumps to the previous or next start of an act, change of a key, error or flapping.

import { h, iconButton, setText } from "../../app/dom.js";
import { shortcut } from "../../app/shortcuts.js";
import { chooseAgent, selectAct, state } from "../../app/state.js";
import { stopAt } from "../../app/transport.js";
import { ownerOf } from "../keys/owners.js";
import { isNotable } from "./lanes.js";

/** @import { ScriptError } from "../../film/types.js" */

/**
 * @typedef {{tick: number, go?: () => void}} Stop
 * @typedef {object} Jump
 * @property {string} key goes on; with Shift, back
 * @property {string} what for the help
 * @property {() => string} label
 * @property {() => Stop[]} stops in any order
 */

/** @param {ScriptError} error */
export async function goToError({ tick, agent, act }) {
  stopAt(tick);
  if (agent !== null && state.film.agent(agent)) await chooseAgent(agent);
  selectAct(act);
}

function actStarts() {
  const runs = state.track?.runs ?? [];
  return runs
    .filter(({ act }) => (state.act ? act === state.act : isNotable(act)))
    .map(({ start }) => ({ tick: start }));
}

function keyChanges() {
  const owner = ownerOf(state.key?.owner ?? "agent");
  const names = state.key ? [state.key.name] : Object.keys(owner?.keys(state.tick) ?? {});
  return names.flatMap((name) => owner?.keyHistory(name).slice(1) ?? []);
}

/** The chosen agent's, if it has any. Its runs also have the repeats that were not reported. */
function errors() {
  const { agent, film, track } = state;
  const reported = film.errors.filter((error) => !agent?.errors || error.agent === agent.id);
  const ended = track?.runs.filter(({ reason }) => reason === "error") ?? [];
  return [
    ...reported.map((error) => ({ tick: error.tick, go: () => goToError(error) })),
    ...ended.map(({ act, start, end }) => ({ tick: end ?? start, go: () => selectAct(act) })),
  ];
}

/** Likewise. */
function flaps() {
  return (state.agent?.flapping ? [state.agent] : state.film.agents).flatMap((agent) =>
    agent.flaps.map(({ start }) => ({ tick: start, go: () => chooseAgent(agent.id) })),
  );
}

/** @type {Jump[]} */
const JUMPS = [
  { key: "a", what: "start of the act", label: () => state.act?.label ?? "Act", stops: actStarts },
  { key: "k", what: "change of the key", label: () => state.key?.name ?? "Key", stops: keyChanges },
  { key: "e", what: "error", label: () => "Error", stops: errors },
  { key: "f", what: "flapping", label: () => "Flap", stops: flaps },
];

const toast = h("div.toast", { role: "status" });
let timer = 0;

/** @param {Jump} jump @param {1 | -1} way */
function take(jump, way) {
  /** @type {Stop | undefined} */
  let nearest;
  for (const stop of jump.stops())
    if (way * stop.tick > way * state.tick && (!nearest || way * stop.tick < way * nearest.tick))
      nearest = stop;
  setText(toast, nearest ? "" : `No ${way > 0 ? "later" : "earlier"} ${jump.what}`);
  clearTimeout(timer);
  timer = setTimeout(() => setText(toast, ""), 2000);
  if (!nearest) return;
  stopAt(nearest.tick);
  nearest.go?.();
}

document.body.append(toast);
for (const jump of JUMPS)
  shortcut("Jumps", `The previous ${jump.what}, the next`, {
    [jump.key.toUpperCase()]: () => take(jump, -1),
    [jump.key]: () => take(jump, 1),
  });

/** The buttons, and a function that keeps their labels true. */
export function jumpButtons() {
  const labels = JUMPS.map(() => h("span.clip"));
  const elements = JUMPS.map((jump, index) =>
    h(
      "span.jump",
      null,
      iconButton("left", `Previous ${jump.what} (Shift+${jump.key})`, () => take(jump, -1)),
      labels[index],
      iconButton("right", `Next ${jump.what} (${jump.key})`, () => take(jump, 1)),
    ),
  );
  return { elements, update: () => JUMPS.forEach((jump, i) => setText(labels[i], jump.label())) };
}
