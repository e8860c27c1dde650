// A running game as a source of films: reads its stream, joins again when that breaks, and sends
// it orders. src/inspect/live.h has the form of the stream, and src/serve/server.c the routes.

import { openFilm } from "./film.js";

/** @import { Film } from "./types.js" */

/**
 * @typedef {object} Break
 * @property {string} act a name or a path
 * @property {number} agent 0 is any
 */

/**
 * @typedef {object} GameState
 * @property {number} tick
 * @property {boolean} paused
 * @property {boolean} ended
 * @property {boolean} crowd only the watched agent is filmed
 * @property {number} watched
 * @property {Break[]} breaks
 * @property {Break} [hit] the start that has paused it
 */

/** @typedef {{id: number, name: string | null, brain: string}} Listed */

const RETRY_MS = 1000;
const HEAD = 5;

export const game = {
  /** @type {GameState} */
  state: { tick: 0, paused: false, ended: false, crowd: false, watched: 0, breaks: [] },
  lost: false,
};

/** @type {Set<() => void>} */
const listeners = new Set();

/** Called when the film has caught up with a new `game`. @param {() => void} listener */
export function onGame(listener) {
  listeners.add(listener);
}

/** @param {Partial<typeof game>} change */
function tell(change) {
  Object.assign(game, change);
  for (const listener of listeners) listener();
}

/** @param {"GET" | "POST"} method @param {string} path @param {Record<string, any>} fields */
function request(method, path, fields = {}) {
  return fetch(`${path}?${new URLSearchParams(fields)}`, { method });
}

/** Null if it is refused, or the game has gone. @type {(...args: Parameters<typeof request>) => Promise<string | null>} */
async function ask(method, path, fields) {
  if (game.state.ended) return null;
  try {
    const answer = await request(method, path, fields);
    return answer.ok ? await answer.text() : null;
  } catch {
    return null;
  }
}

/** @type {Promise<unknown>} */
let lastOrder = Promise.resolve();

/**
 * Orders arrive in the order in which they are given. False if this one was not carried out.
 * @param {string} verb @param {Partial<Break>} [fields]
 */
export function order(verb, fields) {
  const done = lastOrder.then(async () => (await ask("POST", verb, fields)) !== null);
  lastOrder = done;
  return done;
}

/**
 * A page of the living agents.
 * @param {string} search @param {number} from @param {number} count
 * @returns {Promise<{total: number, agents: Listed[]} | null>}
 */
export async function findAgents(search, from, count) {
  return JSON.parse((await ask("GET", "agents", { search, from, count })) ?? "null");
}

/** What the profile's panel asks of a live film. */
const profiling = {
  fetchProfile: async () =>
    (await order("profile")) ? JSON.parse((await ask("GET", "trace")) ?? "null") : null,
  stopProfile: () => order("unprofile"),
};

/**
 * The whole records at the start of some bytes, and how many bytes those take.
 * @param {Uint8Array} bytes
 */
function readRecords(bytes) {
  const [view, decoder] = [new DataView(bytes.buffer, bytes.byteOffset), new TextDecoder()];
  const found = { film: "", state: "", size: 0 };
  while (found.size + HEAD <= bytes.length) {
    const end = found.size + HEAD + view.getUint32(found.size + 1, true);
    if (end > bytes.length) break;
    const text = decoder.decode(bytes.subarray(found.size + HEAD, end));
    if (String.fromCharCode(bytes[found.size]) === "F") found.film += text;
    else found.state = text;
    found.size = end;
  }
  return found;
}

/** @param {Uint8Array} first @param {Uint8Array} second */
function joined(first, second) {
  const both = new Uint8Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

/**
 * Follows the game until it ends. A load, or falling far behind, begins another film.
 * @param {(film: Film) => void} show is given each film
 */
export async function followGame(show) {
  const place = { film: "0", offset: 0 };
  /** @type {Film | null} */
  let film = null;

  /** @param {ReturnType<typeof readRecords>} records */
  async function take(records) {
    if (records.film && film) await film.append(records.film);
    else if (records.film) {
      film = Object.assign(await openFilm(records.film), { live: true }, profiling);
      show(/** @type {Film} */ (film));
    }
    place.offset += records.size;
    if (records.state && (records.film || records.state !== JSON.stringify(game.state)))
      tell({ state: JSON.parse(records.state) });
  }

  /** @param {Response} answer */
  async function read(answer) {
    const number = answer.headers.get("Wits-Film") ?? "";
    if (number !== place.film) [film, place.film, place.offset] = [null, number, 0];
    tell({ lost: false });
    const reader = /** @type {ReadableStream<Uint8Array>} */ (answer.body).getReader();
    for (let rest = new Uint8Array(); ;) {
      const piece = await reader.read().catch(() => null);
      if (!piece?.value) return;
      const bytes = joined(rest, piece.value);
      const records = readRecords(bytes);
      rest = bytes.subarray(records.size);
      await take(records);
    }
  }

  while (!game.state.ended) {
    const before = `${place.film} ${place.offset}`;
    const answer = await request("POST", "stream", place).catch(() => null);
    // Another secret means that another game has the port.
    if (answer?.status === 403) tell({ state: { ...game.state, ended: true } });
    else if (answer?.ok) await read(answer);
    else tell({ lost: true });
    if (before === `${place.film} ${place.offset}`)
      await new Promise((done) => setTimeout(done, RETRY_MS));
  }
}
