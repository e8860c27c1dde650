// The jobs at a tick, with how each stands in words, and the choice that the map and the board share.

import { agentName, formatNumber } from "../../app/format.js";
import { state, subscribe, touch } from "../../app/state.js";

/** @import { Holdup, Job } from "./channels.js" */
/** @import { Film, Vec } from "../../film/types.js" */

/**
 * @typedef {object} Posting
 * @property {number} id
 * @property {Job} job
 * @property {Holdup | undefined} holdup
 * @property {string} trouble in a few words, or "" if it only takes time
 */

export const PRIORITIES = ["eventually", "low", "normal", "high", "urgent"];

export const shared = {
  /** The chosen job's id, or 0. */
  job: 0,
  /** A place that the map has yet to turn to. @type {Vec | undefined} */
  show: undefined,
  /** Which jobs the board lists. */
  filter: "all",
};

/** @param {number} id @param {Vec} [place] for the map to show */
export function chooseJob(id, place) {
  Object.assign(shared, { job: id, show: place });
  touch("layout");
}

/** @param {Job} job @param {Holdup | undefined} holdup */
function troubleOf(job, holdup) {
  if (job.verdict) return job.state === "failed" ? "given up" : "";
  if (job.state === "paused") return job.unreachable ? "unreachable" : "has failed";
  if (holdup) return holdup.stuck ? holdup.cause : "";
  return job.state === "waiting" && job.unreachable ? "unreachable" : "";
}

/** @param {"job" | "dropped"} channel @param {number} tick @returns {Posting[]} */
function read(channel, tick) {
  const { world } = state.film;
  return [...world.all(channel, tick)].map(([id, job]) => {
    const holdup = world.get("holdup", id, tick);
    return { id, job, holdup, trouble: troubleOf(job, holdup) };
  });
}

/** @type {{tick: number, all: Posting[]} | undefined} */
let cached;

// This comes before the panels' updates. A live film may take one tick twice.
subscribe((_, changed) => changed.has("film") && (cached = undefined));

/** Those on the boards, and those that were given up or cancelled for a reason. */
export function postings() {
  const { tick } = state;
  if (cached?.tick !== tick)
    cached = { tick, all: [...read("job", tick), ...read("dropped", tick)] };
  return cached.all;
}

/** @type {WeakMap<Film, Set<number>>} */
const hopeless = new WeakMap();

/** The jobs that are still in trouble when the film ends. @returns {Set<number>} */
export function hopelessJobs() {
  const { film } = state;
  if (film.live) return new Set();
  if (!hopeless.has(film)) {
    const atEnd = [...read("job", film.last), ...read("dropped", film.last)];
    hopeless.set(film, new Set(atEnd.filter((each) => each.trouble).map((each) => each.id)));
  }
  return hopeless.get(film) ?? new Set();
}

/** @param {number} id */
export function neverDone(id) {
  return hopelessJobs().has(id);
}

/** "mine #3". @param {number} id */
export function jobName(id) {
  const job = ["job", "dropped"].map((name) => state.film.world.get(name, id, state.tick));
  return `${(job[0] ?? job[1])?.kind ?? "job"} #${id}`;
}

/** Why it is not being done, or "" if it is. @param {Posting} posting */
export function whyWaiting({ job, holdup }) {
  if (job.verdict) return job.verdict;
  if (job.state === "blocked") return `waits for ${job.after.map(jobName).join(", ")}`;
  if (job.state === "queued") return `in the queue of ${job.workers.map(agentName).join(", ")}`;
  if (job.until !== undefined) {
    const left = formatNumber(+Math.max(job.until - state.film.time(state.tick), 0).toFixed(1));
    return `${job.failures[0]?.why ?? "it failed"}; next try in ${left} s`;
  }
  if (job.state === "running") return "";
  if (!holdup) return "about to be offered";
  const [nearest] = holdup.workers;
  if (nearest) return `${agentName(nearest[0])} ${nearest[1]}`;
  if (!job.named) return holdup.stuck ? "the board has no workers" : "those who can do it are busy";
  return `${agentName(job.named)} ${holdup.stuck ? "does not work for this board" : "is busy"}`;
}

/** The variable of its colour, which is also a badge's class. @param {Posting} posting */
export function toneOf({ id, job, trouble }) {
  if (trouble) return neverDone(id) ? "error" : "failure";
  return job.state === "running" ? "running" : "cancelled";
}
