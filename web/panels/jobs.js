// The job boards at a tick, with those in trouble first, and all about the chosen job.

import { empty, fill, h, setText } from "../app/dom.js";
import { agentName, formatTime, formatValue, plural } from "../app/format.js";
import { virtualTable } from "../app/list.js";
import { chooseAgent, state, touch } from "../app/state.js";
import { stopAt } from "../app/transport.js";
import {
  chooseJob,
  jobName,
  neverDone,
  postings,
  PRIORITIES,
  shared,
  toneOf,
  whyWaiting,
} from "./scenery/board.js";
import { point, uses } from "./scenery/channels.js";

/** @import { Posting } from "./scenery/board.js" */
/** @import { Job } from "./scenery/channels.js" */

const HISTORY_SHOWN = 12;

/** @type {Record<string, [string, (posting: Posting) => unknown]>} */
const FILTERS = {
  all: ["All jobs", () => true],
  trouble: ["In trouble", ({ trouble }) => trouble],
  waiting: ["Not running", ({ job }) => job.state !== "running" && !job.verdict],
  running: ["Running", ({ job }) => job.state === "running"],
  ended: ["Given up or dropped", ({ job }) => job.verdict],
  agent: ["The chosen agent's", ({ job }) => involves(job, state.agent?.id)],
};

/** As its worker, or as an argument. @param {Job} job @param {number | undefined} id */
function involves(job, id) {
  const about = Object.values(job.args).map((value) => /** @type {any} */ (value)?.agent);
  return !!id && [job.named, ...job.workers, ...about].includes(id);
}

/** @param {Posting} posting */
function argumentsOf({ job }) {
  const args = Object.entries(job.args).map(([name, value]) => `${name} = ${formatValue(value)}`);
  return args.join(", ") || (job.personal ? "its own need" : "");
}

/** @param {Posting} posting */
const workersOf = ({ job }) =>
  (job.workers.length || !job.named ? job.workers : [job.named]).map(agentName).join(", ");

/** @param {Posting} posting */
const nameOf = ({ id, job }) => `${job.kind} #${id}`;

/** @param {Posting} posting */
const standingOf = ({ job, trouble }) => trouble || job.state;

/** @param {Posting} posting */
const badge = (posting) => h(`span.badge.${toneOf(posting)}`, null, standingOf(posting));

/** @param {Posting} posting */
const whyOf = (posting) =>
  (posting.trouble && neverDone(posting.id) ? "never done: " : "") + whyWaiting(posting);

/** @param {Posting} posting */
const urgency = ({ id, job, trouble }) =>
  trouble ? 3 + Number(neverDone(id)) : job.state === "running" ? 2 : +!job.verdict;

const table = virtualTable({
  label: "Jobs",
  /** @type {import("../app/list.js").Column<Posting>[]} */
  columns: [
    { title: "Job", width: "78px", cell: nameOf, sort: ({ id }) => id },
    { title: "Arguments", width: "2fr", cell: argumentsOf },
    {
      title: "Priority",
      width: "66px",
      cell: ({ job }) => PRIORITIES[job.priority],
      sort: ({ job }) => -job.priority,
    },
    { title: "State", width: "2.6fr", cell: badge, sort: standingOf },
    { title: "Worker", width: "56px", cell: workersOf, sort: workersOf },
    {
      title: "Fails",
      width: "34px",
      number: true,
      cell: ({ job }) => job.tries || "",
      sort: ({ job }) => job.tries,
    },
    { title: "Why not", width: "3fr", cell: whyOf },
  ],
  choose: ({ id, job }) => chooseJob(id, job.at && point(job.at)),
});

const changed = () => touch("layout");
const search = /** @type {HTMLInputElement} */ (
  h("input.grow", {
    type: "search",
    placeholder: "Kind, argument, worker or reason",
    "aria-label": "Find jobs",
    oninput: changed,
  })
);
const filter = /** @type {HTMLSelectElement} */ (
  h(
    "select",
    { "aria-label": "Which jobs", onchange: () => ((shared.filter = filter.value), changed()) },
    Object.entries(FILTERS).map(([value, [title]]) => h("option", { value }, title)),
  )
);
const count = h("span.muted");
const nothing = empty("");
const details = h("div.job-details", { role: "region", "aria-label": "The chosen job" });

/** @param {Posting} posting */
function matches(posting) {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  if (!words.length) return true;
  const parts = [nameOf, argumentsOf, standingOf, workersOf, whyOf].map((part) => part(posting));
  const text = [...parts, PRIORITIES[posting.job.priority], posting.job.board]
    .join(" ")
    .toLowerCase();
  return words.every((word) => text.includes(word));
}

// ---- The chosen job ----

/** @param {string} words @param {() => void} onclick */
const link = (words, onclick) => h("button.link", { onclick }, words);

/** @param {number} id */
const agentLink = (id) => link(agentName(id), () => chooseAgent(id));

/** Where its state or its workers change, over the whole film. @param {number} id */
function historyOf(id) {
  const dropped = state.film.world.get("dropped", id, state.film.last);
  const steps = state.film.world
    .changes("job", id)
    .filter(({ value }, index) => value || index)
    .map(({ tick, value }) => ({
      tick,
      words: value
        ? [value.state, ...value.workers.map(agentName)].join(" ")
        : (dropped?.state ?? "ended"),
    }))
    .filter(({ words }, index, all) => words !== all[index - 1]?.words);
  const shown =
    steps.length > HISTORY_SHOWN ? [steps[0], ...steps.slice(1 - HISTORY_SHOWN)] : steps;
  const links = shown.map(({ tick, words }) =>
    link(`${formatTime(state.film.time(tick))} ${words}`, () => stopAt(tick)),
  );
  return h("div.job-history", null, links[0], shown !== steps && "…", links.slice(1));
}

/** @param {Posting} posting */
function factsOf(posting) {
  const { job, holdup } = posting;
  const terms = [
    argumentsOf(posting),
    PRIORITIES[job.priority] +
      (job.priority === job.posted ? "" : `, down from ${PRIORITIES[job.posted]}`),
    job.crew > 1 && `a crew of ${job.crew}`,
    job.board && `on the board ${job.board}`,
  ];
  const alike = job.failures.every(({ by, why }) => !by && why === job.failures[0].why);
  const failures = job.failures
    .slice(0, alike ? 1 : undefined)
    .map(({ time, by, why }, index) =>
      h(
        "div",
        null,
        `Failure ${job.tries - index} at ${formatTime(time)}`,
        by > 0 && [" by ", agentLink(by)],
        why && `: ${why}`,
      ),
    );
  return [
    h(
      "div.line",
      null,
      h("b", null, nameOf(posting)),
      badge(posting),
      job.workers.map(agentLink),
      h("span.muted.clip", null, terms.filter(Boolean).join("; ")),
    ),
    ...(holdup?.workers.length
      ? holdup.workers.map(([id, words]) => h("div", null, agentLink(id), ` ${words}`))
      : [h("div", null, whyWaiting(posting))]),
    ...job.after.map((id) =>
      h(
        "div",
        null,
        link(`Go to ${jobName(id)}`, () => chooseJob(id)),
      ),
    ),
    ...failures,
  ];
}

const [facts, history] = [h("div"), h("div")];

/** Elements are replaced only when their words change, which keeps the focus. @param {Posting | undefined} posting */
function showDetails(posting) {
  details.hidden = !shared.job;
  if (!shared.job) return;
  const next = h(
    "div",
    null,
    posting ? factsOf(posting) : `Job #${shared.job} is not on the board at this tick.`,
  );
  if (next.textContent !== facts.textContent) fill(facts, [...next.childNodes]);
  const key = `${shared.job} ${state.film.last}`;
  if (history.dataset.shows !== key) fill(history, historyOf(shared.job)).dataset.shows = key;
}

/** @type {import("../app/panes.js").Panel} */
export default {
  id: "jobs",
  title: "Jobs",
  place: "detail",
  order: 40,
  applies: () => !!uses().jobs,
  mount(element) {
    element.append(
      h("div.toolbar", null, filter, search, count),
      table.element,
      nothing,
      fill(details, facts, history),
    );
  },
  update() {
    const all = postings();
    const chosen = all.find(({ id }) => id === shared.job);
    const shown = all.filter((each) => FILTERS[shared.filter][1](each) && matches(each));
    shown.sort((a, b) => urgency(b) - urgency(a) || a.id - b.id);
    filter.value = shared.filter;
    const some = shown.length < all.length ? `${shown.length} of ` : "";
    const tally = some + plural(all.length, "job");
    setText(count, uses().oneAgent ? "In a crowd, only the chosen agent's jobs" : tally);
    table.element.hidden = !shown.length;
    nothing.hidden = shown.length > 0;
    setText(
      nothing,
      all.length ? "No job at this tick fits the filter." : "No job is on the board at this tick.",
    );
    table.set(shown, chosen);
    showDetails(chosen);
  },
};
