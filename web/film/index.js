// A film's index: its texts, acts, agents, errors and sources. Each line is a text, after "=", or a
// list of what it is about, a tick and the rest. Acts count from 1 in it, with 0 for none.

import { Shape } from "./channel.js";

/** @import { Act, Agent, ScriptError } from "./types.js" */

/**
 * An act as a program describes it, with its path from that program's root.
 * @typedef {Pick<Act, "kind" | "name" | "path" | "where" | "details" | "standsIn" | "part">
 *   & {children: Described[]}} Described
 */

export class Index {
  title = "";
  live = false;
  first = 0;
  last = 0;
  /** @type {Act[]} */
  acts = [];
  /** @type {Agent[]} */
  agents = [];
  /** @type {Map<number, Agent>} */
  agentsById = new Map();
  /** @type {ScriptError[]} */
  errors = [];
  /** @type {Record<string, any>} */
  notes = {};
  /** @type {Map<string, {tick: number, lines: string[]}[]>} */
  sources = new Map();

  /** @type {(string | Shape)[]} */
  #texts = [];
  /** @type {Map<number, string>} */
  #names = new Map();
  /** @type {Described[]} */
  #programs = [];
  /** @type {Act[]} by act */
  #roots = [];
  /** @type {Map<Agent, number>} */
  #brainRoots = new Map();

  /** @param {number} position */
  shape = (position) => {
    const text = this.#texts[position];
    return typeof text === "string" ? (this.#texts[position] = new Shape(text)) : text;
  };

  /** @param {number} position */
  name(position) {
    if (!this.#names.has(position)) this.#names.set(position, this.shape(position).fill());
    return /** @type {string} */ (this.#names.get(position));
  }

  /**
   * The root of the brain, or of the nested act, that an act is written in.
   * @param {Act} act
   */
  rootOf(act) {
    return this.#roots[act.id];
  }

  /** @param {Uint8Array} piece */
  add(piece) {
    const known = this.agents.length;
    for (const line of new TextDecoder().decode(piece).split("\n")) {
      if (line.startsWith("=")) {
        this.#texts.push(line.slice(1));
      } else if (line) {
        const [what, ...fields] = JSON.parse(line);
        this.#readers[what](...fields);
      }
    }
    if (this.agents.length > known) this.agents.sort((a, b) => a.id - b.id);
  }

  /** @type {Record<string, (...fields: any[]) => unknown>} */
  #readers = {
    title: (_tick, title, live) => Object.assign(this, { title, live }),
    first: (tick) => (this.first = tick),
    last: (tick) => (this.last = tick),
    note: (_tick, name, json) => (this.notes[name] = JSON.parse(json)),
    program: (_tick, root) => this.#programs.push(root),
    mount: (_tick, program, owner) =>
      this.#mount(this.#programs[program - 1], this.acts[owner - 1] ?? null, null),
    source: (tick, file, text) => {
      const lines = text.replace(/^\uFEFF/, "").split(/\r\n|\n\r|\r|\n/);
      this.sources.set(file, [...(this.sources.get(file) ?? []), { tick, lines }]);
    },
    agent: (tick, id, brain, root, name) => this.#meet(tick, id, this.name(brain), root, name),
    gone: (tick, id) => (this.#agent(id).gone = tick),
    error: (tick, id, act, all, cause, traceback) => {
      const message = traceback ? all.replace(`\n${traceback}`, "") : all;
      const agent = id || null;
      this.errors.push({ tick, agent, act: this.acts[act - 1] ?? null, message, cause, traceback });
      if (id) this.#agent(id).errors++;
    },
    flap: (end, id, one, other, start, count) =>
      this.#flap(this.#agent(id), {
        acts: [this.acts[Math.min(one, other) - 1], this.acts[Math.max(one, other) - 1]],
        start,
        end,
        count,
      }),
  };

  /** @param {number} id */
  #agent(id) {
    return /** @type {Agent} */ (this.agentsById.get(id));
  }

  /**
   * @param {Described} described
   * @param {Act | null} parent
   * @param {Act | null} root null for the root itself
   * @returns {Act}
   */
  #mount(described, parent, root) {
    const owner = root ? root.parent : parent;
    /** @type {Act} */
    const act = {
      ...described,
      id: this.acts.length,
      label: described.name ?? described.kind,
      path: owner ? `${owner.path}/${described.path}` : described.path,
      parent,
      children: [],
      depth: parent ? parent.depth + 1 : 0,
      nested: !root && !!parent,
    };
    this.acts.push(act);
    this.#roots.push(root ?? act);
    act.children = described.children.map((child) => this.#mount(child, act, root ?? act));
    return act;
  }

  /**
   * @param {number} tick
   * @param {number} id
   * @param {string} brain
   * @param {number} root
   * @param {string | null} name
   */
  #meet(tick, id, brain, root, name) {
    if (!this.agentsById.has(id)) {
      const history = { brains: [], thinks: false, errors: 0, flapping: 0, flaps: [] };
      this.agents.push({ id, name, brain, born: tick, gone: null, ...history });
      this.agentsById.set(id, this.agents[this.agents.length - 1]);
    }
    const agent = this.#agent(id);
    if (brain !== agent.brain || root !== this.#brainRoots.get(agent)) {
      agent.brains.push({ tick, value: brain });
    }
    this.#brainRoots.set(agent, root);
    Object.assign(agent, { name: name ?? agent.name, brain, gone: null });
    agent.thinks ||= root > 0;
  }

  /**
   * A flap is told again each time that it grows.
   * @param {Agent} agent
   * @param {Agent["flaps"][number]} flap
   */
  #flap(agent, flap) {
    const known = agent.flaps.findLast(
      (each) => each.start === flap.start && each.acts[0] === flap.acts[0],
    );
    agent.flapping += flap.count - (known?.count ?? 0);
    if (known) Object.assign(known, flap);
    else agent.flaps.push(flap);
  }
}
