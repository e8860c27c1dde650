// Finds the acts of the chosen agent that a panel is about.

import { empty, fill, h } from "../../app/dom.js";
import { selectAct, state } from "../../app/state.js";

/** @import { Act, ActView } from "../../film/types.js" */
/** @import { Changes } from "../../app/state.js" */
/** @import { Panel } from "../../app/panes.js" */

/** A view and all under it, parents first. @param {ActView | null | undefined} view @returns {ActView[]} */
export function flatten(view) {
  return view ? [view, ...view.children.flatMap(flatten)] : [];
}

/** @type {{track?: unknown, tick?: number, last?: number, views: ActView[]}} */
let kept = { views: [] };

/** Every act of the chosen agent at the tick; the first is the root. */
export function currentViews() {
  const { track, tick } = state;
  const { last } = state.film;
  if (kept.track !== track || kept.tick !== tick || kept.last !== last)
    kept = { track, tick, last, views: flatten(track?.tree(tick)) };
  return kept.views;
}

/** An act and those above it, innermost first. @param {Act | null} act @returns {Act[]} */
export function lineage(act) {
  return act ? [act, ...lineage(act.parent)] : [];
}

/** @param {ActView} view @param {string} kind */
export function partsOf(view, kind) {
  return view.children.filter((child) => child.act.kind === kind);
}

/** The innermost act with a name that runs under a view. @param {ActView} view */
export function runningUnder(view) {
  const under = flatten(view).slice(1);
  return under.filter(({ act, status }) => status === "running" && act.name).at(-1)?.act.label;
}

/** Attributes of an element that selects an act, and shows that it is selected. @param {Act} act */
export function selecting(act) {
  return { "aria-current": act === state.act, onpointerdown: () => selectAct(act) };
}

/**
 * A tab about one act of some kinds: the one around the selected act, or else the first that runs.
 * @param {Pick<Panel, "id" | "title" | "order">} heading
 * @param {string[]} kinds
 * @param {(element: HTMLElement, view: ActView, changed: Changes) => void} draw
 * @returns {Panel}
 */
export function kindPanel(heading, kinds, draw) {
  const candidates = () => currentViews().filter(({ act }) => kinds.includes(act.kind));
  const body = h("div.act-body");
  const menu = /** @type {HTMLSelectElement} */ (
    h("select.act-menu", {
      "aria-label": "Act",
      onchange: () => selectAct(state.film.acts[Number(menu.value)]),
    })
  );
  let listed = "";
  return {
    ...heading,
    place: "detail",
    applies: () => candidates().length > 0,
    mount(element, _, tools) {
      element.append(body);
      tools.append(menu);
    },
    update(_, changed) {
      const views = candidates();
      const around = lineage(state.act).flatMap((act) => views.filter((view) => view.act === act));
      const view = around[0] ?? views.find(({ status }) => status === "running") ?? views[0];
      const ids = views.map(({ act }) => act.id).join();
      if (ids !== listed) {
        const options = views.map(({ act }) => h("option", { value: act.id }, act.path));
        fill(menu, options);
      }
      listed = ids;
      menu.hidden = views.length < 2;
      if (!view) return void fill(body, empty("The agent has no such act."));
      menu.value = String(view.act.id);
      draw(body, view, changed);
    },
  };
}
