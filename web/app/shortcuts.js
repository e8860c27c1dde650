// The keys that work anywhere on the page, and the help that lists them. A focused control has the
// first claim on a key: it calls preventDefault.

import { h, iconButton } from "./dom.js";

/**
 * @typedef {object} Shortcut
 * @property {string} group its heading in the help
 * @property {string} does
 * @property {Record<string, (() => void) | null>} keys by KeyboardEvent.key, with "Space" and
 *   "Shift+ArrowLeft"; null for one that is only listed
 */

/** @type {Shortcut[]} */
const shortcuts = [];

/** @param {string} group @param {string} does @param {Shortcut["keys"]} keys */
export function shortcut(group, does, keys) {
  shortcuts.push({ group, does, keys });
}

/** @param {KeyboardEvent} event */
function dispatch(event) {
  const target = /** @type {Element} */ (event.target);
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.closest("dialog, select, textarea, input:not([type=checkbox])")) return;
  if (event.key === " " && target.closest("button, input, summary")) return;
  if (event.key === "Escape" && document.querySelector(":popover-open")) return;
  const shifted = event.shiftKey && event.key.length > 1;
  const name = event.key === " " ? "Space" : `${shifted ? "Shift+" : ""}${event.key}`;
  const run = shortcuts.find(({ keys }) => keys[name])?.keys[name];
  if (!run) return;
  event.preventDefault();
  run();
}

/** @param {string} name */
function keycap(name) {
  /** @type {Record<string, string>} */
  const arrows = { Left: "←", Right: "→", Up: "↑", Down: "↓" };
  const text = /^[A-Z]$/.test(name) ? `Shift+${name.toLowerCase()}` : name;
  return h(
    "kbd",
    null,
    text.replace(/Arrow(\w+)/, (_, way) => arrows[way]),
  );
}

/** An object lists "0" first, wherever it was written. @param {Shortcut["keys"]} keys */
function keycaps(keys) {
  return Object.keys(keys)
    .sort((a, b) => Number(a === "0") - Number(b === "0"))
    .map(keycap);
}

export function showHelp() {
  const groups = [...new Set(["Time", ...shortcuts.map(({ group }) => group)])].map((group) =>
    h(
      "section",
      null,
      h("h3", null, group),
      shortcuts
        .filter((each) => each.group === group)
        .map(({ does, keys }) => h("div.line", null, h("span.grow", null, does), keycaps(keys))),
    ),
  );
  const licences = [...document.querySelectorAll("[data-licence]")].map((licence) =>
    h("pre", null, `${licence.getAttribute("data-licence")}\n\n${licence.textContent}`),
  );
  const dialog = /** @type {HTMLDialogElement} */ (
    h(
      "dialog.help",
      { "aria-label": "Keyboard", onclose: () => dialog.remove() },
      h(
        "header.line",
        null,
        h("h2.grow", null, "Keyboard"),
        iconButton("close", "Close", () => dialog.close()),
      ),
      h("div.help-groups", null, groups),
      h("details", null, h("summary", null, "Licences of the libraries in this page"), licences),
    )
  );
  document.body.append(dialog);
  dialog.showModal();
}

export function listenForShortcuts() {
  document.addEventListener("keydown", dispatch);
}
