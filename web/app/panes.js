// A pane shows the panels of one place, as tabs. It is hidden while none of them applies.

import { empty, h, iconButton } from "./dom.js";
import { flush, state, TOPICS, touch } from "./state.js";

/** @import { Changes, State } from "./state.js" */

/**
 * The default export of a module under panels/; there is no list to add it to.
 * @typedef {object} Panel
 * @property {string} id its element has the id `panel-ID`
 * @property {string} title
 * @property {"left" | "stage" | "detail" | "why" | "acts" | "keys" | "bottom" | "bar"} place
 *   stage is above detail in the middle; why, acts and keys are on the right; bar is the top bar
 * @property {number} [order] among the tabs of its place
 * @property {(state: State) => boolean} [applies] asked on each change, so keep it cheap
 * @property {(element: HTMLElement, state: State, tools: HTMLElement) => void} mount called once,
 *   when it is first shown; `element` is a flex column that scrolls, and `tools` is in the header
 * @property {(state: State, changed: Changes) => void} update called after mount, then at most
 *   once a frame while it is in sight, with all that has changed since the last call
 */

/** The panes and their names, in the order of their number keys. @type {Record<string, string>} */
export const PLACES = {
  left: "Agents",
  stage: "Map",
  detail: "Details",
  why: "Why",
  acts: "Acts",
  keys: "Keys",
  bottom: "Timeline",
};

/** @type {Map<string, () => void>} */
const revealers = new Map();

/** Brings a panel's tab to the front, and returns its element. @param {string} id */
export function showPanel(id) {
  revealers.get(id)?.();
  flush();
  return document.getElementById(`panel-${id}`);
}

/** A panel with its elements. Its failure is shown in its place, and spares the rest. @param {Panel} panel */
export function housed(panel) {
  const element = h("div.panel", { id: `panel-${panel.id}` });
  const tools = h("div.tools.line");
  const failure = empty("");
  const missed = new Set(TOPICS);
  let mounted = false;

  /** @param {Changes} changed @param {boolean} visible */
  function update(changed, visible) {
    for (const topic of changed) missed.add(topic);
    if (!visible) return;
    try {
      if (!mounted) {
        mounted = true;
        panel.mount(element, state, tools);
      }
      panel.update(state, new Set(missed));
      missed.clear();
      failure.remove();
    } catch (error) {
      failure.textContent = `This panel failed: ${error}`;
      element.prepend(failure);
      reportError(error);
    }
  }
  return { panel, element, tools, update };
}

/** Lets a pane fill the page, or with none, or the same again, puts it back. @param {Element | null} element */
export function enlarge(element) {
  const large = document.querySelector(".pane.large");
  large?.classList.remove("large");
  if (element !== large) element?.classList.add("large");
  touch("layout");
}

/** @param {string} place @param {Panel[]} panels */
export function pane(place, panels) {
  const houses = panels.map(housed);
  /** @type {Panel | undefined} */
  let wanted;
  const tabs = houses.map(({ panel, element }) => {
    const reveal = () => {
      wanted = panel;
      touch("layout");
    };
    revealers.set(panel.id, reveal);
    const id = `tab-${panel.id}`;
    element.role = "tabpanel";
    element.setAttribute("aria-labelledby", id);
    return h(
      "button.tab",
      { id, role: "tab", "aria-controls": element.id, onclick: reveal },
      panel.title,
    );
  });

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const shown = tabs.filter((tab) => !tab.hidden);
    const step = { ArrowLeft: shown.length - 1, ArrowRight: 1 }[event.key];
    if (!step || shown.length < 2) return;
    event.preventDefault();
    const next = shown[(shown.findIndex((tab) => tab === event.target) + step) % shown.length];
    next.click();
    next.focus();
  }

  /** @type {HTMLElement} */
  const element = h(
    `section.pane.pane-${place}`,
    { "aria-label": PLACES[place] },
    h(
      "header",
      null,
      h("div.tabs", { role: "tablist", onkeydown }, tabs),
      houses.map((house) => house.tools),
      iconButton("grow", "Enlarge or restore (m)", () => enlarge(element)),
    ),
    houses.map((house) => house.element),
  );

  /** @param {Changes} changed */
  function update(changed) {
    const applying = panels.filter((panel) => panel.applies?.(state) ?? true);
    const front = wanted && applying.includes(wanted) ? wanted : applying[0];
    const large = document.querySelector(".pane.large");
    if (!front && large === element) enlarge(null);
    element.hidden = !front;
    element.inert = !!large && large !== element;
    element.classList.toggle("tabbed", applying.length > 1);
    houses.forEach((house, index) => {
      const shown = house.panel === front;
      house.element.hidden = house.tools.hidden = !shown;
      tabs[index].hidden = !applying.includes(house.panel);
      tabs[index].ariaSelected = String(shown);
      tabs[index].tabIndex = shown ? 0 : -1;
    });
    for (const house of houses) house.update(changed, house.panel === front && !element.inert);
  }
  return { element, update };
}
