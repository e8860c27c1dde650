// The agents of a running game that has too many to film. The game searches and pages them.

import { h, iconButton, setText } from "../app/dom.js";
import { virtualList } from "../app/list.js";
import { watch } from "../app/live.js";
import { state } from "../app/state.js";
import { findAgents, game } from "../film/live.js";

/** @import { Listed } from "../film/live.js" */

const PAGE = 100;
const REFRESH_MS = 2000;

const search = /** @type {HTMLInputElement} */ (
  h("input.grow", {
    type: "search",
    "aria-label": "Search the crowd",
    placeholder: "Name, brain or number",
    maxlength: 200,
    oninput: () => turnTo(0),
    onkeydown(/** @type {KeyboardEvent} */ event) {
      if (!["Enter", "ArrowDown"].includes(event.key)) return;
      event.preventDefault();
      if (shown.agents.length) watch(shown.agents[0].id);
      list.element.focus();
    },
  })
);
const list = virtualList({
  label: "The crowd",
  row: (/** @type {Listed} */ { id, name, brain }) => [
    h("span.clip.grow", null, name || `${brain} ${id}`),
    name && h("span.muted", null, `${brain} ${id}`),
  ],
  choose: ({ id }) => watch(id),
});
const range = h("span.muted.grow.clip");
const back = iconButton("left", "The page before", () => turnTo(shown.from - PAGE));
const on = iconButton("right", "The next page", () => turnTo(shown.from + PAGE));

let shown = { from: 0, total: 0, agents: /** @type {Listed[]} */ ([]) };
let [questions, askedAt] = [0, -Infinity];

function draw() {
  const { from, total, agents } = shown;
  const [first, last, all] = [from + 1, from + agents.length, total].map((number) =>
    number.toLocaleString("en"),
  );
  setText(range, total ? `${first} to ${last} of ${all}` : "No agents");
  back.toggleAttribute("disabled", from === 0);
  on.toggleAttribute("disabled", from + PAGE >= total);
  const chosen = agents.findIndex(({ id }) => id === state.agent?.id);
  list.set(agents, chosen);
}

/** The last call wins. @param {number} from */
async function turnTo(from) {
  const question = ++questions;
  [shown.from, askedAt] = [Math.max(0, from), performance.now()];
  const found = await findAgents(search.value, shown.from, PAGE);
  if (question !== questions || !found) return;
  shown = { from: shown.from, ...found };
  if (shown.from && !found.agents.length) turnTo(0);
  else draw();
}

/** @type {import("../app/panes.js").Panel} */
export default {
  id: "roster",
  title: "Crowd",
  place: "left",
  order: 0,
  applies: ({ film }) => film.live && game.state.crowd,
  mount(element) {
    const [top, bottom] = [h("div.toolbar", null, search), h("div.toolbar", null, range, back, on)];
    element.append(top, list.element, bottom);
  },
  update(_, changed) {
    if (changed.has("agent")) draw();
    if (performance.now() > askedAt + REFRESH_MS) turnTo(shown.from);
  },
};
