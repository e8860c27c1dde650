// The list of agents: what each is doing, and which have errors or flap.

import { doingAt, doingsOf, onceAFrame } from "../app/doings.js";
import { empty, h, icon, setText } from "../app/dom.js";
import { agentName, plural } from "../app/format.js";
import { virtualList } from "../app/list.js";
import { enlarge, showPanel } from "../app/panes.js";
import { shortcut } from "../app/shortcuts.js";
import { chooseAgent, state, touch } from "../app/state.js";
import { seriesOf } from "../app/theme.js";
import { game } from "../film/live.js";

/** @import { Agent } from "../film/types.js" */

/** @type {Record<string, (agent: Agent) => unknown>} */
const FILTERS = {
  All: () => true,
  Thinking: (agent) => agent.thinks,
  Errors: (agent) => agent.errors,
  Flapping: (agent) => agent.flapping,
};

const search = /** @type {HTMLInputElement} */ (
  h("input.grow", { type: "search", placeholder: "Search  /", "aria-label": "Search agents" })
);
const filter = /** @type {HTMLSelectElement} */ (
  h(
    "select",
    { "aria-label": "Agents to list" },
    Object.keys(FILTERS).map((name) => h("option", null, name)),
  )
);
const count = h("span.muted");
const none = empty("No agent matches.");
const list = virtualList({ label: "Agents", row, stamp, choose: (agent) => chooseAgent(agent.id) });

/** @type {Agent[]} */
let listed = [];
let stale = true;

/** The agents that the search lets through; those that think come first. */
export function listedAgents() {
  if (!stale) return listed;
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const found = state.film.agents.filter((agent) => {
    if (!FILTERS[filter.value](agent)) return false;
    const text = words.length ? `${agent.name ?? ""} ${agent.brain} ${agent.id}`.toLowerCase() : "";
    return words.every((word) => text.includes(word));
  });
  stale = false;
  return (listed = found.sort((a, b) => Number(b.thinks) - Number(a.thinks)));
}

function show() {
  const agents = listedAgents();
  const all = state.film.agents.length;
  setText(
    count,
    `${agents.length < all ? `${agents.length.toLocaleString("en")} of ` : ""}${all.toLocaleString("en")}`,
  );
  none.hidden = agents.length > 0;
  list.set(agents, state.agent ? agents.indexOf(state.agent) : -1);
}

const showSoon = onceAFrame(show);

/** @param {"error" | "flapping"} kind @param {number} number @param {string} words */
function badge(kind, number, words) {
  const attributes = { role: "img", title: words, "aria-label": words };
  const text = number > 99 ? "99+" : number;
  return (
    number > 0 && h(`span.badge.${kind}`, attributes, icon(kind === "error" ? kind : "flap"), text)
  );
}

/** @param {Agent} agent */
function absence({ born, gone }) {
  return state.tick < born ? "not yet" : state.tick >= (gone ?? Infinity) ? "gone" : null;
}

/** @param {Agent} agent */
function doing(agent) {
  return absence(agent) ?? doingAt(doingsOf(agent, showSoon), state.tick)?.run.act.label;
}

/** @param {Agent} agent */
function stamp(agent) {
  const { id, name, brain, errors, flapping } = agent;
  return [id, name, brain, errors, flapping, absence(agent), doing(agent)].join();
}

/** @param {Agent} agent */
function row(agent) {
  const absent = absence(agent);
  return [
    h(absent ? "span.dot.hollow" : "span.dot", {
      style: { "--tone": `var(--${seriesOf(agent.brain)})` },
    }),
    h(
      "span.clip.agent-name",
      { class: absent ? "muted" : null, title: `${agent.brain} ${agent.id}` },
      agentName(agent),
    ),
    agent.name && h("span.muted.agent-id", null, agent.id),
    badge("error", agent.errors, plural(agent.errors, "error")),
    badge("flapping", agent.flapping, `flaps for ${plural(agent.flapping, "turn")}`),
    h("span.clip.muted.agent-doing", null, doing(agent)),
  ];
}

/** @param {number} step */
function chooseNeighbour(step) {
  const agents = listedAgents();
  const next = agents[(state.agent ? agents.indexOf(state.agent) : -1) + step];
  if (next) chooseAgent(next.id);
}

shortcut("Agents", "The previous agent, the next", {
  "[": () => chooseNeighbour(-1),
  "]": () => chooseNeighbour(1),
});
shortcut("Agents", "Search by name, brain or number", {
  "/"() {
    enlarge(null);
    const field = showPanel(game.state.crowd ? "roster" : "agents")?.querySelector("input");
    field?.select();
    field?.focus();
  },
});

/** @type {import("../app/panes.js").Panel} */
export default {
  id: "agents",
  title: "Agents",
  place: "left",

  mount(element, _, tools) {
    for (const field of [search, filter])
      field.addEventListener("input", () => {
        stale = true;
        touch("layout");
      });
    search.addEventListener("keydown", (event) => {
      if (!["Enter", "ArrowDown", "Escape"].includes(event.key)) return;
      event.preventDefault();
      if (event.key === "Escape") search.value = "";
      stale = true;
      if (event.key !== "Escape" && listedAgents().length) chooseAgent(listed[0].id);
      list.element.focus();
      touch("layout");
    });
    tools.append(count);
    element.append(h("div.toolbar", null, search, filter), none, list.element);
  },

  update(_, changed) {
    stale ||= changed.has("film");
    show();
  },
};
