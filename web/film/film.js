// Opens a film: the lines that src/inspect/film.h writes. The index and the world's track are
// unpacked at once, and an agent's only when it is asked for.

import { Index } from "./index.js";
import { AgentTrack, WorldTrack } from "./tracks.js";

const TRACK_INDEX = 0;
const TRACK_WORLD = 1;
const MOST_TRACKS_KEPT = 16;

/** @param {string} piece "z" or "r", a space, and base64 */
async function unpack(piece) {
  const binary = atob(piece.slice(2));
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  if (piece[0] !== "z") return bytes;
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

class Film {
  #index = new Index();
  /** @type {Map<number, string[]>} by agent */
  #pieces = new Map();
  /** @type {Map<number, AgentTrack>} by agent, the longest unused first */
  #tracks = new Map();
  /** @type {Set<() => void>} */
  #listeners = new Set();
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  title = "";
  live = false;
  first = 0;
  last = 0;
  agents = this.#index.agents;
  acts = this.#index.acts;
  errors = this.#index.errors;
  notes = this.#index.notes;
  world = new WorldTrack(this.#index);
  /** @type {any} */
  profile = null;

  /** @param {number} tick */
  time(tick) {
    return this.world.get("time", 0, Math.max(tick, this.first)) ?? 0;
  }

  /** @param {number} id */
  agent(id) {
    return this.#index.agentsById.get(id);
  }

  /** @param {string} where */
  source(where, tick = Infinity) {
    const { sources } = this.#index;
    const versions = sources.get(where) ?? sources.get(where.replace(/:[^:]*$/, ""));
    return (versions?.findLast((each) => each.tick <= tick) ?? versions?.[0])?.lines ?? null;
  }

  /** @param {() => void} listener */
  onChange(listener) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** @param {number} id */
  track(id) {
    return this.#inTurn(async () => {
      let track = this.#tracks.get(id);
      if (!track) {
        track = new AgentTrack(this.#index);
        const pieces = this.#pieces.get(id) ?? [];
        for (const piece of await Promise.all(pieces.map(unpack))) track.add(piece);
      }
      this.#tracks.delete(id);
      this.#tracks.set(id, track);
      for (const unused of [...this.#tracks.keys()].slice(0, -MOST_TRACKS_KEPT)) {
        this.#tracks.delete(unused);
      }
      return track;
    });
  }

  /** @param {string} text */
  async append(text) {
    await this.#inTurn(() => this.#add(text));
    for (const listener of this.#listeners) listener();
  }

  /**
   * Unpacking takes time, and pieces must be added in their order.
   * @template T
   * @param {() => Promise<T>} work
   */
  #inTurn(work) {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  /**
   * All is unpacked before any is added, so that a panel never sees half a tick.
   * @param {string} text
   */
  async #add(text) {
    /** @type {Map<number, {add: (piece: Uint8Array) => void}>} */
    const open = new Map();
    open.set(TRACK_INDEX, this.#index).set(TRACK_WORLD, this.world);
    for (const [id, track] of this.#tracks) open.set(id + TRACK_WORLD, track);
    const wanted = [];
    for (const line of text.split("\n")) {
      const [head, digits] = /^\s*(\d+) (?=[rz] )/.exec(line) ?? [];
      if (!head && line.trim()) throw new Error("The film is damaged.");
      if (!head) continue;
      const number = Number(digits);
      const piece = line.slice(head.length);
      if (open.has(number)) wanted.push(unpack(piece).then((bytes) => ({ number, bytes })));
      if (number > TRACK_WORLD && !this.#pieces.get(number - TRACK_WORLD)?.push(piece)) {
        this.#pieces.set(number - TRACK_WORLD, [piece]);
      }
    }
    const pieces = (await Promise.all(wanted)).sort((a, b) => a.number - b.number);
    for (const { number, bytes } of pieces) open.get(number)?.add(bytes);
    const { title, first, last, live, notes } = this.#index;
    Object.assign(this, { title, first, last, profile: notes.profile ?? this.profile });
    this.live ||= live;
  }
}

/**
 * @param {string} text
 * @returns {Promise<import("./types.js").Film>}
 */
export async function openFilm(text) {
  const film = new Film();
  await film.append(text);
  return film;
}
