// Lays the panes out, with dividers that the pointer or the arrow keys move.

import { h, icon, iconButton, setText } from "./dom.js";
import { enlarge, housed, pane, PLACES } from "./panes.js";
import { shortcut, showHelp } from "./shortcuts.js";
import { selectAct, selectKey, subscribe } from "./state.js";
import { toggleTheme } from "./theme.js";
import { transport } from "./transport.js";

/** @import { Panel } from "./panes.js" */

/**
 * @param {HTMLElement} sized the neighbour whose size it sets
 * @param {"left" | "right" | "above" | "below"} side of the divider that this is on
 */
function divider(sized, side) {
  const upright = side === "left" || side === "right";
  const sign = side === "left" || side === "above" ? 1 : -1;
  const extent = (/** @type {HTMLElement | null} */ of) =>
    (upright ? of?.offsetWidth : of?.offsetHeight) || 1;
  const element = h("div.divider", {
    role: "separator",
    tabindex: 0,
    "aria-label": `Size of ${sized.ariaLabel}`,
    "aria-orientation": upright ? "vertical" : "horizontal",
    onfocus: () => (element.ariaValueNow = String(Math.round(share(extent(sized))))),
    ondblclick: () => (sized.style.flex = ""),
  });
  const share = (/** @type {number} */ size) => (100 * size) / extent(sized.parentElement);

  /** @param {number} size */
  function resize(size) {
    const percent = Math.max(5, Math.min(share(size), 85));
    sized.style.flex = `0 1 ${percent}%`;
    element.ariaValueNow = String(Math.round(percent));
  }

  element.addEventListener("pointerdown", (down) => {
    const size = extent(sized);
    element.setPointerCapture(down.pointerId);
    element.onpointermove = (move) =>
      resize(size + sign * (upright ? move.x - down.x : move.y - down.y));
  });
  element.addEventListener("lostpointercapture", () => (element.onpointermove = null));
  element.addEventListener("keydown", (event) => {
    const way = (upright ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"]).indexOf(
      event.key,
    );
    if (way < 0) return;
    event.preventDefault();
    resize(extent(sized) + sign * (way ? 24 : -24));
  });
  return element;
}

/** @param {HTMLElement[]} panes in the order of their number keys */
function addShortcuts(panes) {
  /** @param {HTMLElement} element */
  const focus = (element) => () => {
    const within = element.querySelector(".panel:not([hidden]) [tabindex='0']");
    /** @type {HTMLElement | null} */ (
      within ?? element.querySelector(".tab[tabindex='0']")
    )?.focus();
  };
  shortcut(
    "Page",
    "Go to a pane",
    Object.fromEntries(panes.map((each, i) => [i + 1, focus(each)])),
  );
  shortcut("Page", "Move in a list, or among tabs", {
    ArrowUp: null,
    ArrowDown: null,
    ArrowLeft: null,
    ArrowRight: null,
  });
  shortcut("Page", "Enlarge the focused pane, or restore it", {
    m: () => enlarge(document.activeElement?.closest(".pane") ?? null),
  });
  shortcut("Page", "Restore a pane, or select no act and no key", {
    Escape() {
      if (document.querySelector(".pane.large")) return enlarge(null);
      selectAct(null);
      selectKey(null);
    },
  });
  shortcut("Page", "Light or dark", { t: toggleTheme });
  shortcut("Page", "This help", { "?": showHelp });
}

/** @param {Panel[]} panels */
export function frame(panels) {
  const sorted = [...panels].sort((a, b) => (a.order ?? 50) - (b.order ?? 50));
  const at = (/** @type {string} */ place) => sorted.filter((panel) => panel.place === place);
  const panes = Object.keys(PLACES).map((place) => pane(place, at(place)));
  const [left, stage, detail, why, acts, keys, bottom] = panes.map(({ element }) => element);
  const controls = at("bar").map(housed);
  const title = h("h1.clip");

  const bar = h(
    "header.bar",
    null,
    h("div.line.bar-side", null, h("span.logo", null, icon("logo")), h("b", null, "Wits"), title),
    transport(),
    h(
      "div.line.bar-side.bar-end",
      null,
      controls.map(({ element }) => element),
      iconButton("theme", "Light or dark (t)", toggleTheme),
      iconButton("help", "Keyboard help (?)", showHelp),
    ),
  );
  const middle = h("div.column.middle", null, stage, divider(detail, "below"), detail);
  const right = h(
    "div.column.right",
    { role: "group", "aria-label": "the chosen agent" },
    why,
    divider(why, "above"),
    acts,
    divider(keys, "below"),
    keys,
  );
  const upper = h(
    "div.upper",
    null,
    left,
    divider(left, "left"),
    middle,
    divider(right, "right"),
    right,
  );
  addShortcuts(panes.map(({ element }) => element));

  subscribe((state, changed) => {
    if (changed.has("film")) {
      setText(title, state.film.title);
      document.title = `${state.film.title} · Wits inspector`;
    }
    for (const control of controls) {
      control.element.hidden = !(control.panel.applies?.(state) ?? true);
      control.update(changed, !control.element.hidden);
    }
    for (const each of panes) each.update(changed);
  });
  return h("div.frame", null, bar, h("main.column", null, upper, divider(bottom, "below"), bottom));
}
