// A row of bars for each listed agent that thinks, coloured by what it was doing.

import { doingsOf, onceAFrame } from "../app/doings.js";
import { agentName } from "../app/format.js";
import { chooseAgent, state } from "../app/state.js";
import { colour, seriesOf } from "../app/theme.js";
import { listedAgents } from "./agents.js";
import { describeRun } from "./timeline.js";
import { barAt, extent, paintBars, paintErrors, paintText, ROW } from "./timeline/paint.js";
import { timelineView } from "./timeline/view.js";

/** @import { Agent, ScriptError } from "../film/types.js" */

const GUTTER = 120;

/** @type {Agent[]} */
let agents = [];
/** @type {Map<number | null, ScriptError[]>} */
const errors = new Map();

const drawSoon = onceAFrame(() => view.draw());

const view = timelineView({
  label: "What each agent did over time",
  gutter: GUTTER,
  count: () => agents.length,
  errors: () => state.film.errors,
  press: (_, row) => agents[row] && chooseAgent(agents[row].id),

  describe(scale, row, x) {
    const bar = agents[row] && x >= GUTTER && barAt(scale, doingsOf(agents[row], drawSoon), x);
    return bar ? `${agentName(agents[row])}\n${describeRun(bar.run)}` : undefined;
  },

  paintTitle(scale, row, y) {
    scale.pen.fillStyle = colour("selected");
    if (agents[row] === state.agent) scale.pen.fillRect(0, y, GUTTER - 2, ROW);
    scale.pen.fillStyle = colour("text");
    paintText(scale, agentName(agents[row]), 8, y + ROW / 2, GUTTER - 16);
  },

  paint(scale, row, y) {
    const agent = agents[row];
    paintBars(scale, doingsOf(agent, drawSoon), y, ({ run }) => seriesOf(run.act.label));
    scale.pen.fillStyle = colour("flapping");
    for (const { start, end } of agent.flaps) {
      const [x, width] = extent(scale, { start, end: end + 1 });
      scale.pen.fillRect(x, y + 1, width, 4);
    }
    paintErrors(scale, errors.get(agent.id) ?? [], y + ROW - 1);
  },
});

/** @type {import("../app/panes.js").Panel} */
export default {
  id: "crowd",
  title: "All agents",
  place: "bottom",
  order: 2,

  mount(element, _, tools) {
    view.surface.addEventListener("keydown", (event) => {
      const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      if (!step) return;
      event.preventDefault();
      const next = agents[agents.findIndex((agent) => agent === state.agent) + step];
      if (next) chooseAgent(next.id);
    });
    tools.append(...view.tools);
    element.append(view.element);
  },

  update({ film, agent }, changed) {
    if (changed.has("film")) {
      errors.clear();
      for (const error of film.errors) {
        if (!errors.has(error.agent)) errors.set(error.agent, []);
        errors.get(error.agent)?.push(error);
      }
    }
    if (changed.has("film") || changed.has("layout"))
      agents = listedAgents().filter(({ thinks }) => thinks);
    view.update(changed);
    if (changed.has("agent") && agent) view.reveal(agents.indexOf(agent));
  },
};
