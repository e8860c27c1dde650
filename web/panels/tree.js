// The chosen agent's acts at the tick, of every style, as one tree.

import { empty, fill, h, icon } from "../app/dom.js";
import { tellingAct } from "../app/format.js";
import { selectAct, state, touch } from "../app/state.js";
import { currentViews, lineage } from "./acts/views.js";
import {
  keyPhrases,
  neverBadge,
  neverRuns,
  parameterPhrases,
  reasonLine,
  statePhrases,
  statusBadge,
  timeLeft,
  titleOf,
} from "./acts/words.js";
import { placeOf, showSource } from "./source.js";

/** @import { Act, ActView } from "../film/types.js" */

const tree = h("div.tree", { role: "tree", tabindex: 0, "aria-label": "Acts", onkeydown });

/** The acts that the user has opened or closed. @type {Map<Act, boolean>} */
const toggled = new Map();
/** @type {ActView[]} */
let rows = [];
/** While none is selected, the tree scrolls to each new act that runs. @type {Act | undefined} */
let followed;

/** By default the way is open to what runs, to the selected act, and to the cause of a failure. @param {ActView} view */
function isOpen({ act, status, reasons, children }) {
  const unexplained =
    status === "failure" && !reasons.length && children.some((child) => child.status === "failure");
  const aboveSelected = lineage(state.act?.parent ?? null).includes(act);
  const byDefault = !act.parent || status === "running" || unexplained || aboveSelected;
  return children.length > 0 && (toggled.get(act) ?? byDefault);
}

/** @param {ActView} view @returns {ActView[]} */
function visible(view) {
  return [view, ...(isOpen(view) ? view.children.flatMap(visible) : [])];
}

/** @param {Act} act @param {boolean} open */
function toggle(act, open) {
  toggled.set(act, open);
  touch("layout");
}

/** @param {KeyboardEvent} event */
function onkeydown(event) {
  const at = rows.findIndex(({ act }) => act === state.act);
  const view = rows[Math.max(at, 0)];
  if (!view || event.ctrlKey || event.metaKey || event.altKey || event.target !== tree) return;
  const go = (/** @type {number} */ to) => rows[to] && selectAct(rows[to].act);
  /** @type {Record<string, () => unknown>} */
  const moves = {
    ArrowDown: () => go(at + 1),
    ArrowUp: () => go(at - 1),
    Home: () => go(0),
    End: () => go(rows.length - 1),
    ArrowRight: () => (isOpen(view) ? go(at + 1) : toggle(view.act, true)),
    ArrowLeft: () =>
      isOpen(view) ? toggle(view.act, false) : selectAct(view.act.parent ?? view.act),
    Enter: () => showSource(view.act.where),
  };
  if (!Object.hasOwn(moves, event.key)) return;
  event.preventDefault();
  moves[event.key]();
}

/** All that is known of the selected act. @param {ActView} view */
function particulars(view) {
  const { act } = view;
  const code = state.film.source(act.where, state.tick)?.[placeOf(act.where).line - 1];
  const group = (/** @type {string} */ name, /** @type {string[]} */ phrases) =>
    phrases.length ? [h("dt", null, name), h("dd.mono", null, phrases.join("\n"))] : [];
  const link = { tabindex: -1, title: act.where, onpointerdown: () => showSource(act.where) };
  return h(
    "dl.tree-particulars",
    null,
    group("given", parameterPhrases(act, true)),
    group("reads", keyPhrases(act)),
    group("state", statePhrases(view)),
    h("dt", null, "script"),
    h(
      "dd",
      null,
      h("button.link", link, act.where.split(/[/\\]/).at(-1)),
      h("div.mono", null, code?.trim()),
    ),
  );
}

/** The act that a closed, nameless one leads to, as `flee` is for its guard. @param {Act} act */
function hiddenBy(act) {
  const inner = tellingAct(act);
  return inner !== act && (inner.name || !inner.children.length) ? inner : undefined;
}

/** @param {ActView} view */
function row(view) {
  const { act, status, reasons, children } = view;
  const open = isOpen(view);
  const inner = open ? undefined : hiddenBy(act);
  const left = timeLeft(view);
  const said = (/** @type {string} */ phrase) => reasons.some(({ source }) => source === phrase);
  const given = parameterPhrases(act)
    .filter((phrase) => !said(phrase))
    .join(", ");
  const onpointerdown = (/** @type {Event} */ event) => {
    event.stopPropagation();
    toggle(act, !open);
  };
  const attributes = {
    id: `act-${act.id}`,
    role: "treeitem",
    "aria-level": act.depth + 1,
    "aria-selected": act === state.act,
    "aria-expanded": children.length ? open : null,
    "data-path": act.path,
    style: { "--depth": act.depth },
    onpointerdown: () => selectAct(act),
  };
  return h(
    `div.tree-row.${status}`,
    attributes,
    h(
      "div.line",
      null,
      children.length
        ? h("span.tree-twist", { onpointerdown }, icon(open ? "down" : "right"))
        : h("span.tree-twist"),
      h("span.tree-name.clip", { title: act.path }, titleOf(act)),
      inner && h("span.tree-inner", null, `› ${inner.label}`),
      h(
        "span.muted.clip.grow",
        { title: given },
        act.label !== act.kind && act.kind !== "transition" && `${act.kind} `,
        h("code", null, given),
      ),
      left && h("span.badge", null, left),
      inner && neverRuns(inner) && neverBadge(),
      statusBadge(view),
    ),
    reasons.map(reasonLine),
    act === state.act && particulars(view),
  );
}

/** @type {import("../app/panes.js").Panel} */
export default {
  id: "tree",
  title: "Acts",
  place: "acts",
  mount(element) {
    // The row under the pointer may be replaced before the browser gives the focus away.
    tree.addEventListener("mousedown", (event) => event.detail < 2 && event.preventDefault());
    tree.addEventListener("pointerdown", () => tree.focus({ preventScroll: true }), true);
    element.append(tree);
  },
  update({ agent, act }, changed) {
    const [root] = currentViews();
    if (changed.has("act"))
      for (const above of lineage(act?.parent ?? null))
        if (!toggled.get(above)) toggled.delete(above);
    rows = root ? visible(root) : [];
    fill(
      tree,
      root ? rows.map(row) : empty(agent ? "It has no acts at this tick." : "Choose an agent."),
    );
    const selected = tree.querySelector('[aria-selected="true"]');
    if (selected) tree.setAttribute("aria-activedescendant", selected.id);
    else tree.removeAttribute("aria-activedescendant");
    if (changed.has("act")) selected?.scrollIntoView({ block: "nearest" });
    const innermost = rows.findLast(({ status }) => status === "running")?.act;
    if (!act && innermost && innermost !== followed)
      document.getElementById(`act-${innermost.id}`)?.scrollIntoView({ block: "nearest" });
    followed = innermost;
  },
};
