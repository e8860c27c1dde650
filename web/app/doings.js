// What each agent is doing over time, in a word. A track is read only when its agent comes into
// sight, between frames.

import { countWhile } from "./sorted.js";
import { state } from "./state.js";

/** @import { Agent, Run } from "../film/types.js" */

/** @typedef {{start: number, end: number, run: Run}} Doing `end` is the first tick after it */

/** The stretches in which a run was not suspended. @param {Run} run @returns {Doing[]} */
function stretches(run) {
  const end = Math.max(run.end ?? Infinity, run.start + 1);
  const edges = [run.start, ...run.pauses.flatMap((pause) => [pause.start, pause.end ?? end]), end];
  const found = [];
  for (let i = 0; i < edges.length; i += 2)
    if (edges[i] < edges[i + 1]) found.push({ start: edges[i], end: edges[i + 1], run });
  return found;
}

/** A name says more than a kind, and a run that lasts more than one that does not. @param {Doing} doing */
function rank({ run }) {
  return (run.act.name ? 2 : 0) + (run.end === run.start ? 0 : 1);
}

/** At each tick, the run of the highest rank that started last. @param {Run[]} runs */
function summarise(runs) {
  const waiting = runs.flatMap(stretches).sort((a, b) => a.start - b.start);
  /** @type {Doing[]} */
  const doings = [];
  /** @type {Doing[]} */
  let active = [];
  let next = 0;
  for (let tick = waiting[0]?.start ?? Infinity; tick < Infinity;) {
    active = active.filter(({ end }) => end > tick);
    while (waiting[next]?.start === tick) active.push(waiting[next++]);
    const end = active.reduce(
      (least, each) => Math.min(least, each.end),
      waiting[next]?.start ?? Infinity,
    );
    if (active.length) {
      const { run } = active.reduce((best, each) => (rank(each) >= rank(best) ? each : best));
      const last = doings.at(-1);
      if (last?.run === run && last.end === tick) last.end = end;
      else doings.push({ start: tick, end, run });
    }
    tick = end;
  }
  return doings;
}

/** @type {WeakMap<Agent, {last: number, doings: Doing[]}>} */
const known = new WeakMap();
/** @type {Map<Agent, Set<() => void>>} */
const wanted = new Map();
const MOST_WANTED = 120; // more than fit on a screen; older wishes have scrolled away

async function readWanted() {
  let cost = 0;
  for (const [agent, listeners] of wanted) {
    // Reading a growing film again never ends, so it takes only a share of the time.
    await new Promise((resume) => setTimeout(resume, known.has(agent) ? cost * 3 : 0));
    const [{ film }, began] = [state, performance.now()];
    try {
      if (state.agent) film.track(state.agent.id); // a film extends only the tracks that are in use
      const { runs } = await film.track(agent.id);
      known.set(agent, { last: film.last, doings: summarise(runs) });
    } catch (error) {
      known.set(agent, { last: film.last, doings: [] });
      reportError(error);
    }
    cost = performance.now() - began;
    wanted.delete(agent);
    for (const listener of listeners) listener();
  }
}

/** @type {Promise<void> | null} */
let reading = null;

/**
 * What is known so far. If there is more to know, `onRead` is called once it is.
 * @param {Agent} agent
 * @param {() => void} onRead
 */
export function doingsOf(agent, onRead) {
  const entry = known.get(agent);
  if (agent.thinks && entry?.last !== state.film.last) {
    wanted.set(agent, (wanted.get(agent) ?? new Set()).add(onRead));
    if (wanted.size > MOST_WANTED) wanted.delete([...wanted.keys()][0]);
    reading ??= readWanted().finally(() => (reading = null));
  }
  return entry?.doings ?? [];
}

/** @param {Doing[]} doings @param {number} tick @returns {Doing | undefined} */
export function doingAt(doings, tick) {
  const doing = doings[countWhile(doings, ({ start }) => start <= tick) - 1];
  return doing && tick < doing.end ? doing : undefined;
}

/** Calls `draw` on the next frame, however often the result is called. @param {() => void} draw */
export function onceAFrame(draw) {
  let request = 0;
  return () => {
    cancelAnimationFrame(request);
    request = requestAnimationFrame(draw);
  };
}
