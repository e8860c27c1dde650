// The chosen agent's acts as nested bars, coloured by how they ended, under a row for its flapping.

import { h } from "../app/dom.js";
import { formatFlap, formatNumber, plural } from "../app/format.js";
import { selectAct, state, touch } from "../app/state.js";
import { colour } from "../app/theme.js";
import { isNotable, packLanes } from "./timeline/lanes.js";
import { barAt, extent, paintBars, paintText, ROW } from "./timeline/paint.js";
import { timelineView } from "./timeline/view.js";

/** @import { Run, ScriptError } from "../film/types.js" */
/** @import { Scale } from "./timeline/paint.js" */

/** @type {import("./timeline/lanes.js").Bar[][]} the first is empty if the agent flaps */
let lanes = [];
/** @type {ScriptError[]} */
let errors = [];
let everyAct = false;

/** @param {Run} run */
export function describeRun({ act, start, end, reason }) {
  const last = end ?? state.film.last;
  const seconds = formatNumber(state.film.time(last) - state.film.time(start));
  const ticks =
    end === start
      ? `At tick ${start}`
      : `From tick ${start} to ${last}: ${plural(last - start, "tick")}, ${seconds} s`;
  return `${act.label}: ${reason ?? "running"}\n${ticks}\n${act.path}\n${act.where}`;
}

/** @param {Scale} scale @param {number} y */
function paintFlaps(scale, y) {
  for (const flap of state.agent?.flaps ?? []) {
    const [x, width] = extent(scale, { start: flap.start, end: flap.end + 1 });
    scale.pen.fillStyle = colour("flapping");
    scale.pen.fillRect(x, y + 1, width, ROW - 2);
    scale.pen.fillStyle = colour("on-accent");
    paintText(scale, formatFlap(flap), x + 5, y + ROW / 2, width - 7);
  }
}

/** @param {Scale} scale @param {number} row @param {number} x */
function describe(scale, row, x) {
  const bar = barAt(scale, lanes[row] ?? [], x);
  if (bar || row) return bar && describeRun(bar.run);
  const flap = state.agent?.flaps.find(
    ({ start, end }) => scale.x(start) - 2 <= x && x <= scale.x(end + 1) + 2,
  );
  return flap && formatFlap(flap);
}

const view = timelineView({
  label: "The chosen agent's acts over time",
  gutter: 8,
  count: () => lanes.length,
  errors: () => errors,
  describe,
  press: (scale, row, x) => selectAct(barAt(scale, lanes[row] ?? [], x)?.run.act ?? null),
  paint(scale, row, y) {
    if (row === 0) paintFlaps(scale, y);
    paintBars(scale, lanes[row], y, ({ run }) => run.reason ?? "running");
  },
});

function pack() {
  const { agent, track, film } = state;
  lanes = packLanes(track?.runs ?? [], everyAct ? () => true : isNotable);
  if (agent?.flaps.length) lanes.unshift([]);
  errors = film.errors.filter((error) => error.agent === null || error.agent === agent?.id);
}

/** @type {import("../app/panes.js").Panel} */
export default {
  id: "timeline",
  title: "Timeline",
  place: "bottom",
  order: 1,

  mount(element, _, tools) {
    const legend = ["success", "failure", "cancelled", "error", "running"].map((name) =>
      h("span.line", null, h(`span.dot.${name}`), name),
    );
    const toggle = h(
      "button.quiet",
      { "aria-pressed": false, title: "Also the acts with no name that hold others" },
      "Every act",
    );
    toggle.addEventListener("click", () => {
      everyAct = !everyAct;
      toggle.ariaPressed = String(everyAct);
      pack();
      touch("layout");
    });
    tools.append(h("span.timeline-legend.muted", null, legend), toggle, ...view.tools);
    element.append(view.element);
  },

  update(_, changed) {
    if (changed.has("agent") || changed.has("film")) pack();
    view.update(changed);
  },
};
