// What the page is looking at. Only this module's functions change it; listeners hear of all the
// changes together, at most once a frame.

/** @import { Act, Agent, Film, Track } from "../film/types.js" */

/**
 * "film": it has grown, or is another. "agent": the agent and its track, which change together.
 * @typedef {"film" | "tick" | "agent" | "act" | "key" | "playing" | "theme" | "layout"} Topic
 */

/**
 * @typedef {object} State
 * @property {Film} film
 * @property {number} tick
 * @property {Agent | null} agent
 * @property {Track | null} track the agent's
 * @property {Act | null} act the selected one
 * @property {Key | null} key the selected one
 * @property {boolean} playing
 */

/** @typedef {{owner: "agent" | "squad" | "world", name: string}} Key */

/** @typedef {Set<Topic>} Changes */

/** @type {Topic[]} */
export const TOPICS = ["film", "tick", "agent", "act", "key", "playing", "theme", "layout"];

/** Has a film before any panel is mounted. */
export const state = /** @type {State} */ ({
  tick: 0,
  agent: null,
  track: null,
  act: null,
  key: null,
  playing: false,
});

/** @type {Set<(state: State, changed: Changes) => void>} */
const listeners = new Set();
/** @type {Changes} */
let changed = new Set();
let queued = false;

/** @param {(state: State, changed: Changes) => void} listener */
export function subscribe(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Tells the listeners now. */
export function flush() {
  const topics = changed;
  changed = new Set();
  if (topics.size) for (const listener of listeners) listener(state, topics);
}

/** @param {...Topic} topics */
export function touch(...topics) {
  for (const topic of topics) changed.add(topic);
  if (queued) return;
  queued = true;
  requestAnimationFrame(() => {
    queued = false;
    flush();
  });
}

/** Goes to the film's nearest tick. @param {number} tick */
export function seek(tick) {
  const nearest = Math.max(state.film.first, Math.min(Math.round(tick), state.film.last));
  if (nearest === state.tick || Number.isNaN(nearest)) return;
  state.tick = nearest;
  touch("tick");
}

let choices = 0;

/** Chooses an agent, or none, once its track is read. The last call wins. @param {number | null} id */
export async function chooseAgent(id) {
  const choice = ++choices;
  const track = id === null ? null : await state.film.track(id);
  if (choice !== choices) return;
  const agent = (id !== null && state.film.agent(id)) || null;
  if (agent?.brain !== state.agent?.brain) selectAct(null);
  Object.assign(state, { agent, track: agent && track });
  touch("agent");
}

/** @param {Act | null} act */
export function selectAct(act) {
  if (act === state.act) return;
  state.act = act;
  touch("act");
}

/** @param {Key | null} key */
export function selectKey(key) {
  state.key = key;
  touch("key");
}

/** @param {boolean} playing */
export function setPlaying(playing) {
  state.playing = playing;
  touch("playing");
}

/** @type {(() => void) | undefined} */
let leaveFilm;

/** Shows a film. When it grows, a page that is at its end stays at its end. @param {Film} film */
export function setFilm(film) {
  let last = film.last;
  leaveFilm?.();
  leaveFilm = film.onChange(() => {
    seek(state.tick >= last ? film.last : state.tick);
    last = film.last;
    touch("film");
  });
  Object.assign(state, { film, act: null, tick: film.live ? film.last : film.first });
  touch("film", "tick", "act");
}
