// The controls of a running game: pause, step, continue, and breaks on acts.

import { fill, h, icon, iconButton, setText } from "../app/dom.js";
import { agentName } from "../app/format.js";
import { shortcut } from "../app/shortcuts.js";
import { seek, state } from "../app/state.js";
import { game, order } from "../film/live.js";

/** @import { Break } from "../film/live.js" */

const isOver = () => game.state.ended || game.lost;

/** The page goes to the newest tick, to show what the order does. @param {string} verb */
function drive(verb) {
  if (isOver()) return;
  seek(Infinity);
  order(verb);
}

const toggle = () => drive(game.state.paused ? "continue" : "pause");
const step = () => drive("step");

/** @returns {[tone: string, words: string]} */
function condition() {
  const { ended, paused, hit } = game.state;
  if (ended) return ["cancelled", "The game has ended"];
  if (game.lost) return ["error", "No answer: has it quit?"];
  if (hit) return ["failure", `Break: ${agentName(hit.agent)} starts ${hit.act.split("/").at(-1)}`];
  return paused ? ["flapping", "Paused"] : ["success", "Live"];
}

/** @param {Break} each */
function breakRow(each) {
  return h(
    "div.line",
    null,
    h("code.clip.grow", { title: each.act }, each.act),
    h("span.muted.clip", null, each.agent ? agentName(each.agent) : "any agent"),
    iconButton("close", `Remove the break on ${each.act}`, () => order("unbreak", each)),
  );
}

function breakEditor() {
  const act = /** @type {HTMLInputElement} */ (
    h("input.grow", {
      "aria-label": "Act",
      placeholder: "An act's name or path",
      list: "live-acts",
      maxlength: 1000,
      required: true,
      autofocus: true,
    })
  );
  const whom = /** @type {HTMLSelectElement} */ (h("select", { "aria-label": "For whom" }));
  const [names, list] = [h("datalist", { id: "live-acts" }), h("div")];
  const problem = h("p.live-problem", { role: "alert" });
  let listed = "";

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    const wanted = act.value.trim();
    const added = await order("break", { act: wanted, agent: Number(whom.value) });
    const known = state.film.acts.some(({ label, path }) => label === wanted || path === wanted);
    const doubt = known ? "" : `No act that has been filmed so far is called "${wanted}".`;
    setText(problem, added ? doubt : "The game did not take this break; it keeps 32 at most.");
    if (added) act.value = "";
  }

  function onbeforetoggle() {
    const { agent, film } = state;
    const known = [...new Set(film.acts.flatMap(({ name }) => name ?? []))].sort();
    const option = (/** @type {any} */ value, text = "") => h("option", { value }, text);
    act.value = state.act?.path ?? "";
    fill(whom, agent && option(agent.id, agentName(agent)), option(0, "any agent"));
    fill(names, ...known.map((name) => option(name)));
    setText(problem, "");
  }

  const box = { id: "live-breaks", popover: "auto", role: "dialog", "aria-label": "Breaks" };
  return {
    element: h(
      "div.live-breaks",
      { ...box, onbeforetoggle },
      h("p.muted", null, "Pause after a tick in which this act starts:"),
      h("form.line", { onsubmit }, act, names, whom, h("button", null, "Add")),
      problem,
      list,
    ),
    update() {
      const now = JSON.stringify(game.state.breaks);
      if (now !== listed) fill(list, game.state.breaks.map(breakRow));
      listed = now;
    },
  };
}

const editor = breakEditor();
const status = h("span.badge.live-status", { role: "status" });
const pause = h("button.live-pause", { onclick: toggle, title: "Pause or continue the game (p)" });
const breaks = h("button", { popovertarget: "live-breaks", title: "Break on an act (b)" });
const buttons = h(
  "fieldset.line",
  { "aria-label": "The game" },
  pause,
  h("button", { onclick: step, title: "Let the game tick once (n)" }, icon("last"), "Step"),
  breaks,
);

/** @param {HTMLElement} button @param {import("../app/dom.js").IconName} name @param {string} text */
function label(button, name, text) {
  if (button.textContent !== text) fill(button, icon(name), text);
}

/** @type {import("../app/panes.js").Panel} */
export default {
  id: "live",
  title: "The game",
  place: "bar",
  applies: ({ film }) => film.live,
  mount(element) {
    element.append(status, buttons, editor.element);
    shortcut("The game", "Pause or continue", { p: toggle });
    shortcut("The game", "Step one tick", { n: step });
    shortcut("The game", "Break on the selected act", { b: () => breaks.click() });
  },
  update() {
    const [tone, words] = condition();
    const { paused, ended, breaks: all } = game.state;
    status.className = `badge live-status ${tone}`;
    setText(status, (status.title = words));
    label(pause, paused ? "play" : "pause", paused ? "Continue" : "Pause");
    label(breaks, "stop", all.length ? `Breaks (${all.length})` : "Breaks");
    buttons.toggleAttribute("disabled", isOver());
    buttons.hidden = ended;
    editor.update();
  },
};
