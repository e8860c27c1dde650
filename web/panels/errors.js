// Every script error, and the traceback of the one that is chosen.

import { fill, h } from "../app/dom.js";
import { agentName } from "../app/format.js";
import { virtualTable } from "../app/list.js";
import { countWhile } from "../app/sorted.js";
import { goToError } from "./timeline/jumps.js";

/** @import { ScriptError } from "../film/types.js" */

/** @type {ScriptError | undefined} */
let chosen;
/** @type {ScriptError | undefined} */
let shown;

const traceback = h("div.traceback", { tabindex: 0, role: "group", "aria-label": "Traceback" });
const table = virtualTable({
  label: "Errors",
  columns: /** @type {import("../app/list.js").Column<ScriptError>[]} */ ([
    { title: "Tick", width: "44px", number: true, cell: (error) => error.tick },
    { title: "Agent", cell: (error) => error.agent !== null && agentName(error.agent) },
    { title: "Error", width: "3fr", cell: (error) => error.cause },
  ]),
  choose(error) {
    chosen = error;
    show(error);
    goToError(error);
  },
});

/** @param {ScriptError} error */
function show(error) {
  if (error !== shown)
    fill(traceback, h("p.note.error", null, error.message), h("pre", null, error.traceback));
  shown = error;
}

/** @type {import("../app/panes.js").Panel} */
export default {
  id: "errors",
  title: "Errors",
  place: "detail",
  order: 70,
  applies: ({ film }) => film.errors.length > 0,

  mount(element) {
    element.append(table.element, traceback);
  },

  update({ film: { errors }, tick, agent }) {
    const [from, to] = [tick - 1, tick].map((t) => countWhile(errors, (error) => error.tick <= t));
    if (chosen?.tick !== tick)
      chosen = errors.slice(from, to).find((error) => error.agent === agent?.id);
    const error = chosen ?? errors[Math.max(0, to - 1)];
    table.set(errors, error);
    show(error);
  },
};
