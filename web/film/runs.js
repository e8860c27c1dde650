// An agent's runs, from the events of the trace. The trace is silent about what was under way when
// filming began, and about a load or a reload that an act goes on through, so the runs are checked
// against the statuses.

/** @import { Act, Run, Status } from "./types.js" */
/** @import { AgentTrack } from "./tracks.js" */

/** @type {Run["reason"][]} as src/core/report.h numbers them */
const ENDINGS = ["success", "failure", "cancelled", "error", "despawned", "reloaded"];
const START = 6;
const SUSPEND = 7;
const RESUME = 8;

export class RunBook {
  /** @type {Run[]} */
  #runs = [];
  /** @type {Map<Act, Run>} */
  #open = new Map();
  /** @type {Map<number, number>} by root: how many records of its statuses have been read */
  #checked = new Map();
  #track;

  /** @param {AgentTrack} track */
  constructor(track) {
    this.#track = track;
  }

  /** Takes in whatever has been added to the track. */
  read() {
    const track = this.#track;
    const work = [];
    for (const { tick, event } of track.parts("runs", 0).get(0)?.takeEvents() ?? []) {
      const act = track.index.acts[Math.floor(event / 16) - 1];
      work.push({ tick, run: () => this.#step(act, event % 16, tick) });
    }
    for (const [number, parts] of track.numbers("status")) {
      const root = track.index.acts[number - 1];
      const ticks = parts.get(0)?.ticks ?? [];
      for (const tick of ticks.slice(this.#checked.get(number))) {
        work.push({ tick, run: () => this.#check(root, track.statuses(root, tick), tick) });
      }
      this.#checked.set(number, ticks.length);
    }
    for (const each of work.sort((a, b) => a.tick - b.tick)) each.run();
    return this.#runs;
  }

  /**
   * @param {Act} act
   * @param {number} step
   * @param {number} tick
   */
  #step(act, step, tick) {
    if (step === START) this.#end(act, null, tick);
    const run = this.#open.get(act) ?? this.#begin(act, tick);
    if (step === SUSPEND || step === RESUME) this.#pause(run, step === SUSPEND, tick);
    else if (step !== START) this.#end(act, ENDINGS[step], tick);
  }

  /**
   * @param {Act} act
   * @param {number} tick
   */
  #begin(act, tick) {
    /** @type {Run} */
    const run = { act, start: tick, end: null, reason: null, pauses: [] };
    this.#runs.push(run);
    this.#open.set(act, run);
    return run;
  }

  /**
   * @param {Run} run
   * @param {boolean} paused
   * @param {number} tick
   */
  #pause(run, paused, tick) {
    const last = run.pauses.at(-1);
    if (last?.end === null) last.end = paused ? null : tick;
    else if (paused) run.pauses.push({ start: tick, end: null });
  }

  /**
   * @param {Act} act
   * @param {Run["reason"]} reason
   * @param {number} tick
   */
  #end(act, reason, tick) {
    const run = this.#open.get(act);
    if (!run) return;
    this.#pause(run, false, tick);
    Object.assign(run, { end: tick, reason });
    this.#open.delete(act);
  }

  /**
   * @param {Act} act and those under it
   * @param {(act: Act) => Status | undefined} statusOf
   * @param {number} tick
   */
  #check(act, statusOf, tick) {
    const status = statusOf(act);
    if (status !== "running" && status !== "suspended") this.#end(act, null, tick);
    else if (!act.standsIn) {
      this.#pause(this.#open.get(act) ?? this.#begin(act, tick), status === "suspended", tick);
    }
    for (const child of act.children) this.#check(child, statusOf, tick);
  }
}
