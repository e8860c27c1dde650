// The world's track and the agents', as the panels see them. src/inspect/camera.h lists an agent's
// channels; there, acts count from 1.

import { Channel, Reader } from "./channel.js";
import { RunBook } from "./runs.js";

/** @import { Act, ActView, Change, Reason, Status, Value } from "./types.js" */
/** @import { Index } from "./index.js" */

/** @type {Status[]} */
const STATUSES = ["idle", "running", "suspended", "success", "failure"];
const DIGITS = Array.from({ length: 14 }, (_, place) => 8 ** place);

/** @type {Map<number, any>} */
const NOTHING = new Map();

/**
 * @template K, V
 * @param {Map<K, V>} map
 * @param {K} key
 * @param {() => V} make
 */
function obtain(map, key, make) {
  if (!map.has(key)) map.set(key, make());
  return /** @type {V} */ (map.get(key));
}

/** What both kinds of track have. */
class Channels {
  /** @type {Map<string, Map<number, Map<number, Channel>>>} by name, number and part */
  #channels = new Map();

  /** @param {Index} index */
  constructor(index) {
    this.index = index;
  }

  /** @param {Uint8Array} piece */
  add(piece) {
    for (const from = new Reader(piece); from.at < piece.length;) {
      const numbers = obtain(this.#channels, this.index.name(from.varint()), () => new Map());
      const parts = obtain(numbers, from.varint(), () => new Map());
      const channel = obtain(parts, from.varint(), () => new Channel(this.index.shape));
      const size = from.varint();
      channel.add(piece.subarray(from.at, (from.at += size)));
    }
  }

  /**
   * @param {string} name
   * @returns {Map<number, Map<number, Channel>>}
   */
  numbers(name) {
    return this.#channels.get(name) ?? NOTHING;
  }

  /**
   * @param {string} name
   * @param {number} number
   * @returns {Map<number, Channel>}
   */
  parts(name, number) {
    return this.numbers(name).get(number) ?? NOTHING;
  }

  /**
   * @param {string} name
   * @param {number} number
   * @param {number} tick
   */
  get(name, number, tick) {
    return this.parts(name, number).get(0)?.at(tick);
  }

  /**
   * @param {number} tick
   * @returns {Record<string, Value>}
   */
  keys(tick) {
    const entries = [];
    for (const [part, channel] of this.parts("key", 0)) {
      const value = channel.at(tick);
      if (value !== undefined) entries.push([this.index.name(part), value]);
    }
    return Object.fromEntries(entries);
  }

  /**
   * @param {string} name
   * @returns {Change<Value>[]}
   */
  keyHistory(name) {
    const found = [...this.parts("key", 0)].find(([part]) => this.index.name(part) === name);
    return found ? found[1].changes() : [];
  }
}

export class WorldTrack extends Channels {
  /**
   * @param {string} name
   * @param {number} tick
   */
  all(name, tick) {
    const found = new Map();
    for (const [number, parts] of this.numbers(name)) {
      const value = parts.get(0)?.at(tick);
      if (value !== undefined) found.set(number, value);
    }
    return found;
  }

  /**
   * @param {string} name
   * @param {number} number
   */
  changes(name, number, from = 0, to = Infinity) {
    return this.parts(name, number).get(0)?.changes(from, to) ?? [];
  }
}

export class AgentTrack extends Channels {
  #book = new RunBook(this);

  get runs() {
    return this.#book.read();
  }

  /**
   * For the acts of one root. A status is undefined while the agent does not have them.
   * @param {Act} root
   * @param {number} tick
   * @returns {(act: Act) => Status | undefined}
   */
  statuses(root, tick) {
    const numbers = this.get("status", root.id + 1, tick);
    return ({ id }) => {
      const digits = numbers?.[Math.floor((id - root.id) / DIGITS.length)];
      return digits
        ? STATUSES[Math.floor(digits / DIGITS[(id - root.id) % DIGITS.length]) % 8]
        : numbers && "idle";
    };
  }

  /**
   * @param {Act} act
   * @param {number} tick
   */
  #status(act, tick) {
    return this.statuses(this.index.rootOf(act), tick)(act);
  }

  /**
   * @param {Act} act
   * @param {number} tick
   * @returns {Reason[]}
   */
  #reasons(act, tick) {
    const parts = this.parts("reason", act.id + 1);
    const found = [];
    for (let reason; (reason = parts.get(found.length)?.at(tick));) found.push(reason);
    return found;
  }

  /**
   * @param {Act} act
   * @param {number} tick
   * @param {Map<Act | null, Act>} roots by the act that runs each
   * @returns {ActView}
   */
  #view(act, tick, roots) {
    const nested = roots.get(act);
    const children = nested ? [...act.children, nested] : act.children;
    return {
      act,
      status: this.#status(act, tick) ?? "idle",
      state: this.get("state", act.id + 1, tick) ?? {},
      reasons: this.#reasons(act, tick),
      details: this.get("details", act.id + 1, tick) ?? null,
      children: children.map((child) => this.#view(child, tick, roots)),
    };
  }

  /** @param {number} tick */
  tree(tick) {
    const roots = new Map();
    for (const number of this.numbers("status").keys()) {
      const root = this.index.acts[number - 1];
      if (this.get("status", number, tick)) roots.set(root.parent, root);
    }
    return roots.has(null) ? this.#view(roots.get(null), tick, roots) : null;
  }

  /**
   * @param {number} tick
   * @returns {string}
   */
  why(tick) {
    const [heading = "", ...acts] = this.get("why", 0, tick) ?? [];
    const told = new Map();
    const reasons = acts.map((/** @type {number} */ act) => {
      const place = told.get(act) ?? 0;
      told.set(act, place + 1);
      return this.parts("reason", act).get(place)?.at(tick).text;
    });
    return reasons.length ? `${heading}: ${reasons.join("; ")}` : heading;
  }

  /**
   * @param {Act | number} which
   * @param {"status" | "state" | "reasons" | "details"} what
   * @returns {Change<any>[]}
   */
  history(which, what) {
    const act = typeof which === "number" ? this.index.acts[which] : which;
    const owner = what === "status" ? this.index.rootOf(act) : act;
    const channels = this.parts(what === "reasons" ? "reason" : what, owner.id + 1);
    const ticks = new Set([...channels.values()].flatMap((channel) => channel.ticks));
    /** @type {(tick: number) => any} */
    const read = {
      status: (/** @type {number} */ tick) => this.#status(act, tick),
      state: (/** @type {number} */ tick) => this.get("state", act.id + 1, tick) ?? {},
      reasons: (/** @type {number} */ tick) => this.#reasons(act, tick),
      details: (/** @type {number} */ tick) => this.get("details", act.id + 1, tick) ?? null,
    }[what];
    return [...ticks]
      .sort((a, b) => a - b)
      .map((tick) => ({ tick, value: read(tick) }))
      .filter((change, i, all) => change.value !== all[i - 1]?.value);
  }
}
