// Where the time goes: for each act, script function and service, in all ticks or in one.

import { empty, fill, h, icon, setText } from "../app/dom.js";
import { plural } from "../app/format.js";
import { virtualTable } from "../app/list.js";
import { seek, state } from "../app/state.js";
import { kindColour, tickChart } from "./profile_chart.js";
import { callTree, detailedTicks, formatDuration, KINDS, partRows } from "./profile_data.js";
import { showSource } from "./source.js";

/** @import { Column } from "../app/list.js" */
/** @import { Row, Trace } from "./profile_data.js" */
/** @typedef {{fetchProfile?: () => Promise<Trace | null>, stopProfile?: () => unknown}} Profiler */

const SLOW_TICKS = 3;
/** The tree opens at first down to branches with this share of the time. */
const OPEN_SHARE = 0.1;

/** @type {Trace | null} */
let trace = null;
/** @type {ReturnType<typeof detailedTicks>} */
let details = new Map();
/** @type {Row | undefined} */
let root;
/** @type {Row | undefined} */
let chosen;
/** @type {Map<number, boolean>} the user's own choices, by branch */
const opened = new Map();
let [asTree, oneTick, profiling] = [false, false, false];

const profiler = () => /** @type {Profiler} */ (state.film);

/** @param {Row} row */
const isOpen = (row) => opened.get(row.id) ?? row.total >= OPEN_SHARE * (root?.total ?? 0);

/** @param {string} kind */
const swatch = (kind) =>
  h("span.dot", { title: kind, style: { "--tone": `var(--${kindColour(kind)})` } });

/** @param {Row} row */
function nameCell({ part }) {
  const title = [part.kind, part.brain, part.path].filter(Boolean).join(" · ");
  return [swatch(part.kind), " ", h("span", { title }, part.name)];
}

/** @param {Row} row */
function branchCell(row) {
  const fold = h(
    "button.quiet.profile-fold",
    {
      tabindex: -1,
      "aria-label": isOpen(row) ? "Close" : "Open",
      style: { "margin-left": `${Math.min(row.depth, 24) * 10}px` },
      disabled: !row.children.length,
      onclick: () => setOpen(row, !isOpen(row)),
    },
    icon(isOpen(row) ? "down" : "right"),
  );
  return [fold, ...nameCell(row)];
}

/** @param {Row} row */
function whereCell({ part: { where } }) {
  if (!where) return null;
  const short = where.replace(/.*[/\\]/, "");
  if (!state.film.source(where)) return h("span.muted", { title: where }, short);
  return h("button.link", { title: where, tabindex: -1, onclick: () => showSource(where) }, short);
}

/** @param {boolean} tree @returns {Column<Row>[]} */
function columnsFor(tree) {
  /** @param {Row} row */
  function share(row) {
    const percent = (100 * (tree ? row.total : row.own)) / (root?.total || 1);
    return h(
      "span.profile-share",
      { style: { "--share": `${percent}%` } },
      `${percent.toFixed(1)}%`,
    );
  }
  /** @param {string} title @param {(row: Row) => number} of @param {(n: number) => string} show */
  const figure = (title, of, show) => ({
    title,
    width: "62px",
    number: true,
    cell: (/** @type {Row} */ row) => show(of(row)),
    sort: tree ? undefined : of,
  });
  /** @param {string} title @param {string} width @param {Column<Row>["cell"]} cell @param {(row: Row) => string} of */
  const words = (title, width, cell, of) => ({ title, width, cell, sort: tree ? undefined : of });
  return [
    words("Name", tree ? "3fr" : "2fr", tree ? branchCell : nameCell, (row) => row.part.name),
    { title: tree ? "Total %" : "Own %", width: "56px", number: true, cell: share },
    figure("Own", (row) => row.own, formatDuration),
    figure("Total", (row) => row.total, formatDuration),
    figure(
      "Calls",
      (row) => row.calls,
      (calls) => calls.toLocaleString("en"),
    ),
    figure("A call", (row) => row.total / (row.calls || 1), formatDuration),
    words("Where", "1.2fr", whereCell, (row) => row.part.where ?? "~"),
  ];
}

const [table, tree] = [false, true].map((isTree) =>
  virtualTable({
    label: isTree ? "Calls, as a tree" : "Parts of the tick",
    columns: columnsFor(isTree),
    choose: (/** @type {Row} */ row) => (chosen = row),
  }),
);
const chart = tickChart();
const summary = h("span.clip.grow");
const slowest = h("span.line");
const notice = empty("");
const note = h("div.muted.clip.profile-note");
const search = /** @type {HTMLInputElement} */ (
  h("input.profile-search", {
    type: "search",
    placeholder: "Filter",
    "aria-label": "Filter",
    oninput: showRows,
  })
);

/** @param {string} text @param {string} title @param {() => unknown} action */
const button = (text, title, action) =>
  h("button.quiet", { title, onclick: async () => (await action(), show()) }, text);

const buttons = {
  tree: button("Tree", "Show what calls what", () => ([asTree, chosen] = [!asTree, undefined])),
  tick: button("This tick", "Count only the tick at the playhead", () => (oneTick = !oneTick)),
  fetch: button("Start", "Time the game's ticks, which slows them", fetchProfile),
  stop: button("Stop", "Stop timing, and keep the figures", stopProfile),
  save: button("Export", "Save in Chrome's trace format, for Perfetto", exportTrace),
};

async function fetchProfile() {
  const fetched = await profiler().fetchProfile?.();
  if (!fetched) return;
  profiling = true;
  take(fetched);
}

async function stopProfile() {
  await fetchProfile();
  await profiler().stopProfile?.();
  profiling = false;
}

function exportTrace() {
  const href = URL.createObjectURL(new Blob([JSON.stringify(trace)], { type: "application/json" }));
  h("a", { href, download: `${state.film.title}.trace.json` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** @param {Trace} next */
function take(next) {
  trace = next;
  details = detailedTicks(next);
  const { ticks, time, bars } = next.wits;
  setText(summary, `${plural(ticks, "tick")}, ${formatDuration(time / (ticks || 1))} each`);
  const slow = [...bars].sort((a, b) => b.time - a.time).slice(0, SLOW_TICKS);
  fill(
    slowest,
    h("span.muted", null, "Slowest"),
    slow.map((bar) =>
      button(`${bar.slowest}: ${formatDuration(bar.time)}`, `Go to tick ${bar.slowest}`, () => {
        oneTick = true;
        seek(bar.slowest);
      }),
    ),
  );
}

/** @param {Row} row @param {boolean} open */
function setOpen(row, open) {
  opened.set(row.id, open);
  showRows();
}

/** @param {Row} top */
function openRows(top) {
  const [rows, rest] = [/** @type {Row[]} */ ([]), [top]];
  for (let row; (row = rest.pop());) {
    rows.push(row);
    if (isOpen(row)) rest.push(...[...row.children].reverse());
  }
  return rows;
}

function showRows() {
  if (!trace || !root) return;
  const wanted = search.value.toLowerCase();
  /** @param {Row} row */
  const matches = ({ part }) => Object.values(part).join("\n").toLowerCase().includes(wanted);
  const rows = asTree ? openRows(root) : partRows(trace, root).filter(matches);
  chosen = rows.find((row) => row.id === chosen?.id);
  (asTree ? tree : table).set(rows, chosen);
}

function whyEmpty() {
  if (trace?.wits.ticks)
    return `Only the slowest ${plural(details.size, "tick")} were kept in detail, and tick ${state.tick} is not one of them.`;
  return profiling
    ? "Let the game run, then press Refresh."
    : state.film.live
      ? "Press Start to time the game's ticks. That slows them."
      : "No tick was timed.";
}

function show() {
  const timed = trace?.wits.ticks ? trace : null;
  const detail = oneTick ? details.get(state.tick) : undefined;
  const tallies = oneTick ? detail?.tallies : timed?.wits.branches;
  root = timed && tallies ? callTree(timed, tallies) : undefined;
  const lost = detail?.shortest
    ? `Calls under ${formatDuration(detail.shortest)} count as their callers' own time.`
    : timed?.wits.unplaced
      ? `${plural(timed.wits.unplaced, "call")} found no room, and count as their callers' own time.`
      : "";
  setText(note, lost);
  setText(notice, root ? "" : whyEmpty());
  setText(buttons.fetch, profiling ? "Refresh" : "Start");
  buttons.tree.ariaPressed = String(asTree);
  buttons.tick.ariaPressed = String(oneTick);
  buttons.fetch.hidden = !state.film.live;
  buttons.stop.hidden = !profiling;
  for (const each of [heading, chart.element, buttons.tree, buttons.tick, buttons.save])
    each.hidden = !timed;
  table.element.hidden = search.hidden = !root || asTree;
  tree.element.hidden = !root || !asTree;
  notice.hidden = !!root;
  note.hidden = !lost;
  chart.set(timed?.wits.bars ?? []);
  showRows();
}

/** Enter goes to the chosen row's line; the arrows close and open a branch. @param {KeyboardEvent} event */
function onkeydown(event) {
  if (!chosen || !(/** @type {Element} */ (event.target).matches(".list"))) return;
  if (event.key === "Enter" && chosen.part.where && state.film.source(chosen.part.where))
    showSource(chosen.part.where);
  if (!asTree || (event.key !== "ArrowLeft" && event.key !== "ArrowRight")) return;
  event.preventDefault();
  setOpen(chosen, event.key === "ArrowRight");
}

const heading = h("div.toolbar", null, summary, slowest);
const legend = h(
  "div.line.muted.profile-legend",
  null,
  KINDS.map((kind) => h("span", null, swatch(kind), ` ${kind}`)),
);

/** @type {import("../app/panes.js").Panel} */
export default {
  id: "profile",
  title: "Profile",
  place: "detail",
  order: 80,
  applies: ({ film }) => film.live || !!film.profile,
  mount(element) {
    const controls = h("div.toolbar", null, Object.values(buttons), search, legend);
    element.append(controls, heading, chart.element, table.element, tree.element, notice, note);
    element.addEventListener("keydown", onkeydown);
  },
  update({ film }, changed) {
    const fresh = film.profile && film.profile !== trace && !film.live;
    if (fresh) take(film.profile);
    if (fresh || !root || (oneTick && changed.has("tick"))) show();
    else chart.set(trace?.wits.bars ?? []);
  },
};
