// The script of the selected act, with its line marked, and the lines of the acts that run.

import { empty, fill, h, setText } from "../app/dom.js";
import { showPanel } from "../app/panes.js";
import { state, touch } from "../app/state.js";
import { currentViews } from "./acts/views.js";
import { piecesOf } from "./source/lua.js";

/** @import { Act } from "../film/types.js" */

const title = h("span.mono.muted.clip");
const body = h("div.source", { tabindex: 0, role: "region", "aria-label": "Script" });

/** A place that another panel has asked for. It holds until another act is selected. @type {{where: string, act: Act | null} | undefined} */
let asked;
/** @type {{lines?: string[] | null, where?: string, marked: Element[]}} */
const shown = { marked: [] };

/** @param {string} where "file:line" */
export function placeOf(where) {
  const [, file = where, line = 0] = /^(.*):(\d+)$/s.exec(where) ?? [];
  return { file, line: Number(line) };
}

/** Brings the tab to the front, at a "file:line". @param {string} where */
export function showSource(where) {
  asked = { where, act: state.act };
  touch("layout");
  showPanel("source");
}

/** @param {number} line @param {string} name */
function mark(line, name) {
  const row = shown.lines && body.children[line - 1];
  if (!row) return;
  row.classList.add(name);
  shown.marked.push(row);
}

/** @param {import("./source/lua.js").Piece} piece */
function coloured({ text, kind }) {
  return kind ? h(`span.lua-${kind}`, null, text) : text;
}

function update() {
  const running = currentViews().filter(({ status }) => status === "running");
  if (asked?.act !== state.act) asked = undefined;
  const where = asked?.where ?? (state.act ?? (running.at(-1) ?? currentViews()[0])?.act)?.where;
  const lines = where ? state.film.source(where, state.tick) : null;
  setText(title, where ?? "");
  if (!where || !lines) {
    shown.lines = null;
    return void fill(body, empty(where ? `The film has no copy of ${where}.` : "Select an act."));
  }
  const moved = where !== shown.where || lines !== shown.lines;
  if (lines !== shown.lines) {
    const rows = piecesOf(lines).map((pieces) => h("div", null, pieces.map(coloured)));
    fill(body, rows);
  }
  for (const row of shown.marked) row.removeAttribute("class");
  Object.assign(shown, { lines, where, marked: [] });
  const { file, line } = placeOf(where);
  for (const place of running.map(({ act }) => placeOf(act.where)))
    if (place.file === file) mark(place.line, "source-runs");
  mark(line, "source-line");
  const row = body.children[line - 1];
  if (moved && row instanceof HTMLElement) body.scrollTop = row.offsetTop - body.clientHeight / 3;
}

/** @type {import("../app/panes.js").Panel} */
export default {
  id: "source",
  title: "Source",
  place: "detail",
  order: 50,
  mount(element, _, tools) {
    element.append(body);
    tools.append(title);
  },
  update,
};
