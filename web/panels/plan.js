// What an agent means to do: a planner's plan, an HTN's decomposition, its desires, a learner's
// values, or a worker's job. Each kind gives two columns.

import { fill, h } from "../app/dom.js";
import { formatNumber } from "../app/format.js";
import { flatten, kindPanel, partsOf, runningUnder, selecting } from "./acts/views.js";
import {
  keyPhrases,
  meter,
  parameterPhrases,
  reasonLine,
  statusBadge,
  titleOf,
} from "./acts/words.js";

/** @import { ActView } from "../film/types.js" */
/** @import { Child } from "../app/dom.js" */

const columns = ["Decision", "Grounds"].map((label) =>
  h("div.act-list", { tabindex: 0, role: "region", "aria-label": label }),
);

/** @param {string} title @param {Child[]} items */
function section(title, items) {
  return items.length ? [h("h3", null, title), ...items] : [];
}

/** A part with its parameters, the keys that they name, and its reasons. @param {ActView} view @param {Child} [note] */
function item(view, note) {
  const keys = keyPhrases(view.act).join(", ");
  return h(
    "div.act-item",
    selecting(view.act),
    h("div.line", null, h("b", null, titleOf(view.act)), statusBadge(view), note),
    h("div.mono.muted", null, parameterPhrases(view.act).join(", "), keys && ` (${keys})`),
    view.reasons.map(reasonLine),
  );
}

/** @param {ActView} view @param {string} kind */
function items(view, kind) {
  return partsOf(view, kind).map((part) => item(part));
}

/** The act's own status and reasons. @param {ActView} view */
function summary(view) {
  const title = h(
    "div.line",
    null,
    h("b", null, view.act.label),
    statusBadge(view),
    h("span.muted", null, runningUnder(view)),
  );
  return h("div.act-item", selecting(view.act), title, view.reasons.map(reasonLine));
}

/** @param {ActView} view @param {number} order below 0 if it is done, and 0 if it is at hand @param {number} depth @param {Child[]} cells */
function step(view, order, depth, ...cells) {
  const stage = order < 0 ? "done" : order ? "later" : "current";
  return h(
    `div.line.plan-step.plan-${stage}`,
    { ...selecting(view.act), style: { "--depth": depth } },
    h(`span.dot${order < 0 ? ".success" : order ? "" : ".running"}`, {
      role: "img",
      "aria-label": stage,
    }),
    cells,
  );
}

/** @param {ActView} view */
function planner(view) {
  const { goal, steps = [], current, stale, settling } = view.details ?? {};
  const rows = steps.map((/** @type {any} */ { act, text, cost }, /** @type {number} */ i) =>
    step(
      view.children[act],
      i - current,
      0,
      h("span.clip.grow", null, text),
      h("span.muted", null, `cost ${formatNumber(cost)}`),
    ),
  );
  const state = stale
    ? ", which no longer reaches it"
    : settling
      ? ", waiting for a step's effects"
      : "";
  const facts = partsOf(view, "fact").map((fact) =>
    h(
      "div.line.plan-step",
      selecting(fact.act),
      fact.act.label,
      h(
        "code.muted.clip.grow",
        null,
        parameterPhrases(fact.act).filter((input) => input !== fact.act.label),
      ),
      formatNumber(Number(fact.state.value ?? 0)),
    ),
  );
  return [
    [
      summary(view),
      ...section(`Plan for ${view.children[goal]?.act.label}${state}`, rows),
      ...section("Goals", items(view, "goal")),
    ],
    [
      ...section("Facts (1 is true) and counters", facts),
      ...section("Actions", items(view, "operator")),
    ],
  ];
}

/** @param {ActView} view */
function htn(view) {
  const { tasks = [], current } = view.details ?? {};
  /** A task before the current step is under way until one no deeper than it follows. @param {number} i */
  const encloses = (i) =>
    i < current &&
    tasks.slice(i + 1, current + 1).every((/** @type {any} */ { depth }) => depth > tasks[i].depth);
  const rows = tasks.map((/** @type {any} */ { act, depth, method }, /** @type {number} */ i) => {
    const task = view.children[act];
    const by =
      method === undefined
        ? "to be planned later"
        : `by ${task.children[method].act.name ?? `method ${method + 1}`}`;
    return step(
      task,
      encloses(i) ? 0 : i - current,
      depth,
      task.act.label,
      task.act.kind === "task" && h("span.muted", null, by),
    );
  });
  const methods = partsOf(view, "task").flatMap((task) =>
    section(`Methods of ${task.act.label}`, items(task, "method")),
  );
  return [
    [...section("Decomposition", rows), summary(view)],
    [...methods, ...section("Steps", items(view, "step"))],
  ];
}

/** @param {ActView} view */
function desires(view) {
  const all = partsOf(view, "desire");
  const wanted = all
    .filter(({ details }) => details?.wanted)
    .map((desire) =>
      item(desire, desire.details.aside && h("span.badge.failure", null, "set aside")),
    );
  const unwanted = all.filter(({ details }) => !details?.wanted).map((desire) => item(desire));
  return [[summary(view), ...section("Wanted", wanted)], section("Not wanted", unwanted)];
}

/** @param {ActView} view */
function learner(view) {
  const { state, values = [], choice, explored, frozen } = view.details ?? {};
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  const rows = values.map((/** @type {number} */ value, /** @type {number} */ i) =>
    step(
      view.children[i],
      i === choice ? 0 : 1,
      0,
      h("span.clip.grow", null, view.children[i].act.label),
      i === choice && h("span.badge.running", null, explored ? "explored" : "chosen"),
      meter((value - least) / (most - least)),
      h("span.plan-value.number", null, formatNumber(value)),
    ),
  );
  return [
    section(`Values in state "${state}"${frozen ? ", frozen" : ""}`, rows),
    [item(view), ...section("Parts of the state", items(view, "aspect"))],
  ];
}

/** @param {ActView} view */
function worker(view) {
  const running = view.children.filter(({ status }) => status === "running");
  const reasons = running.flatMap(flatten).flatMap((each) => each.reasons);
  return [
    [
      summary(view),
      reasons.length > 0 && h("div.act-item", null, reasons.map(reasonLine)),
      ...section("Needs", items(view, "need")),
    ],
    [...section("Kinds of job", items(view, "job")), ...section("When idle", items(view, "idle"))],
  ];
}

/** @type {Record<string, (view: ActView) => Child[][]>} */
const KINDS = { planner, htn, desires, learner, worker };

export default kindPanel(
  { id: "plan", title: "Plan", order: 30 },
  Object.keys(KINDS),
  (body, view) => {
    if (columns[0].parentNode !== body) fill(body, columns);
    KINDS[view.act.kind](view).forEach((column, i) => fill(columns[i], column));
  },
);
