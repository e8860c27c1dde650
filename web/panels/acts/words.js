// An act's parameters, state and reasons, in the words of the script.

import { h } from "../../app/dom.js";
import { formatNumber, formatValue } from "../../app/format.js";
import { state } from "../../app/state.js";

/** @import { Act, ActView, Reason, Track } from "../../film/types.js" */

/** @type {Record<string, string[]>} Positions and codes, which mean nothing to the script's author. */
const INNER_PARAMETERS = {
  candidates: ["source"],
  consideration: ["shape", "a", "b", "points", "low", "high"],
  fact: ["is_key"],
  host: ["act"],
  htn: ["root"],
  leg: ["move"],
  machine: ["initial"],
  measure: ["rule"],
  method: ["subtasks"],
  need: ["job"],
  option: ["compensate"],
  recall: ["pick"],
  transition: ["to"],
  worker: ["choosy", "personal"],
};

const INNER_STATE = /** @type {Record<string, string[]>} */ ({
  act: ["waiting"],
  desire: ["fingerprint", "steady_until"],
  goal: ["tests", "refusal", "print", "refused_print"],
  htn: ["plan", "result"],
  planner:
    "plan question goal asking at phase checked began asked scene setbacks seen domain".split(" "),
  worker: ["enrolled", "kind"],
});

/** @type {Record<string, string>} What follows a number of seconds, by the field that holds the moment. */
const TIMERS = {
  next_scoring: "to score",
  kept_until: "kept",
  ready_at: "to cool",
  retry_at: "to retry",
};

/** Parameters that always have a value, and seldom explain anything. */
const TUNING = "pause growth longest demote cares patience smooth node_limit memory_limit".split(
  " ",
);

/** Parameters that are clear without their names. */
const BARE = ["condition", "assignments", "input", "when"];

/** @type {Record<string, string>} A film leaves out a zero, but these are always given. */
const ALWAYS_GIVEN = { cooldown: "seconds", option: "weight", utility: "threshold" };

/** The parts that their owner starts when it chooses them. */
const CHOICES = ["state", "option", "desire", "job", "operator"];

/** By the sets of endings of src/acts/machine.h. */
const ENDINGS = ["", "success", "failure", "either way"];

/** @param {Act} act @returns {Record<string, any>} */
export function parametersOf(act) {
  const given = act.details?.parameters ?? {};
  const always = ALWAYS_GIVEN[act.kind];
  return always ? { [always]: 0, ...given } : given;
}

/** @param {string} name @param {any} value @returns {string} */
function parameterText(name, value) {
  if (name === "done" || name === "final") return `${name} ${ENDINGS[value]}`;
  if (value === true) return name;
  if (name === "seconds") return `${formatNumber(value)} s`;
  const text = typeof value === "string" ? value : [value].flat().map(formatValue).join(", ");
  if (name === "args") return `(${text})`;
  return BARE.includes(name) ? text : `${name} ${text}`;
}

/** One phrase for each parameter that was given. @param {Act} act @param {boolean} [all] with those that only tune it */
export function parameterPhrases(act, all) {
  return Object.entries(parametersOf(act))
    .filter(([name, value]) => all || typeof value === "string" || !TUNING.includes(name))
    .filter(([name, value]) => !INNER_PARAMETERS[act.kind]?.includes(name) && value !== Infinity)
    .map(([name, value]) => parameterText(name, value));
}

/** The child that a parameter gives by position; a zero is left out of a film. @param {Act | null} owner @param {number | undefined} position */
export function childAt(owner, position) {
  return owner?.children[position ?? 0];
}

/** @param {Act} transition */
export function targetOf(transition) {
  const machine =
    transition.parent?.kind === "state" ? transition.parent.parent : transition.parent;
  return childAt(machine, parametersOf(transition).to);
}

/** What to call an act among its siblings. @param {Act} act */
export function titleOf(act) {
  if (act.kind === "transition") return `→ ${targetOf(act)?.label}`;
  if (act.kind === "need") return `need ${childAt(act.parent, parametersOf(act).job)?.label}`;
  return act.label;
}

/** The nearest moment that an act waits for, if there is one. @param {ActView} view */
export function timeLeft({ act, status, state: fields }) {
  // A journey's time is the end of its patience, which each step puts off.
  if (status === "suspended" || "patience" in parametersOf(act)) return undefined;
  const now = state.film.time(state.tick);
  /** @type {string[]} */
  const names = act.details?.times ?? [];
  const [next] = names
    .map((name) => ({ name, left: Number(fields[name]) - now }))
    .filter(({ left }) => left > 1e-6 && left < Infinity)
    .sort((a, b) => a.left - b.left);
  return next && `${formatNumber(next.left)} s ${TIMERS[next.name] ?? "left"}`;
}

/** @param {ActView} view */
export function statePhrases(view) {
  return Object.entries(view.state)
    .filter(([name]) => !INNER_STATE[view.act.kind]?.includes(name))
    .map(([name, value]) => `${name} = ${formatValue(value)}`);
}

/** The agent's and the world's keys that an act's parameters name, as they are at the tick. @param {Act} act */
export function keyPhrases(act) {
  const [own, shared] = [state.track?.keys(state.tick) ?? {}, state.film.world.keys(state.tick)];
  const texts = Object.values(parametersOf(act)).filter((value) => typeof value === "string");
  const names = new Set(texts.join(" ").match(/(?<![\w.])(world\.)?[A-Za-z_]\w*/g));
  return [...names].flatMap((name) => {
    const [keys, key] = name.startsWith("world.") ? [shared, name.slice(6)] : [own, name];
    return Object.hasOwn(keys, key) ? `${name} = ${formatValue(keys[key])}` : [];
  });
}

/** @param {Reason} reason */
export function reasonLine({ text, result }) {
  const tone = result === undefined ? "" : result ? ".success" : ".failure";
  return h(`div.act-reason${tone}`, null, text);
}

/** @type {WeakMap<Track, Map<Act, boolean>>} */
const unused = new WeakMap();

/** Whether a choice, or an act with a name, is never started in a finished film. @param {Act} act */
export function neverRuns(act) {
  const { film, track } = state;
  if (film.live || !track || !(CHOICES.includes(act.kind) || (act.name && !act.part))) return false;
  const known = unused.get(track) ?? new Map(track.runs.map((run) => [run.act, false]));
  unused.set(track, known);
  // A condition that ends at once leaves no run, but it does leave a status.
  if (!known.has(act))
    known.set(
      act,
      track.history(act, "status").every(({ value = "idle" }) => value === "idle"),
    );
  return !!known.get(act);
}

/** @param {ActView} view */
export function statusBadge({ act, status }) {
  if (status !== "idle") return h(`span.badge.${status}`, null, status);
  return neverRuns(act) && neverBadge();
}

export function neverBadge() {
  return h("span.badge.never", { title: "This agent never starts it in the whole film" }, "never");
}

/** A bar that is filled to a share, with a mark at another. @param {number} share @param {number} [mark] */
export function meter(share, mark) {
  const percent = (/** @type {number} */ part) => `${Math.max(0, Math.min(part || 0, 1)) * 100}%`;
  return h(
    "span.act-meter",
    { "aria-hidden": true },
    h("i", { style: { width: percent(share) } }),
    mark !== undefined && h("b", { style: { left: percent(mark) } }),
  );
}
