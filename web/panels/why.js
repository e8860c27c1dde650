// Why the chosen agent does what it does, in words, with any error or flapping at this tick.

import { empty, fill, h, icon, setText } from "../app/dom.js";
import { agentName, formatFlap } from "../app/format.js";
import { showPanel } from "../app/panes.js";
import { countWhile } from "../app/sorted.js";
import { stopAt } from "../app/transport.js";

/** @import { Agent, Flap, ScriptError } from "../film/types.js" */

const subject = h("span.clip.muted");
const body = h("div.why", { tabindex: 0, role: "group", "aria-label": "Reasons" });
let shown = "";

/** @param {string} clause */
function clauseLine(clause) {
  const [, text, result] = /^(.* is )(true|false)$/s.exec(clause) ?? [];
  if (!result) return h("li", null, clause);
  return h(`li.${result === "true" ? "success" : "failure"}`, null, text, h("b", null, result));
}

/** "attack runs: this; that" as a heading and a list. @param {string} why */
function sentence(why) {
  const [, head = why, rest = ""] = /^(.*?): (.*)$/s.exec(why) ?? [];
  const clauses = rest.match(/(?:"[^"]*"|(?!; ).)+(?:; |$)/gs) ?? [];
  return [
    h("p.why-head", null, head),
    h(
      "ul",
      null,
      clauses.map((clause) => clauseLine(clause.replace(/; $/, ""))),
    ),
  ];
}

/** @param {Flap} flap @param {boolean} now */
function flapNote(flap, now) {
  const link = !now && goLink("Go there", flap.start);
  return h("p.note.flapping", null, icon("flap"), h("span", null, `${formatFlap(flap)}. `, link));
}

/** @param {ScriptError} error */
function errorNote(error) {
  const link = h("button.link", { onclick: () => showPanel("errors") }, "Traceback");
  return h("p.note.error", null, icon("error"), h("span", null, `${error.cause} `, link));
}

/** @param {string} text @param {number} tick */
function goLink(text, tick) {
  return h("button.link", { onclick: () => stopAt(tick) }, text);
}

/** Why there is no reason, and the way to a tick that has one. @param {Agent} agent @param {number} tick */
function silence({ born, gone, thinks }, tick) {
  if (tick < born) return empty(`It is not there until tick ${born}. `, goLink("Go there", born));
  if (gone !== null && tick >= gone)
    return empty(`It left at tick ${gone}. `, gone > born && goLink("Go to its last", gone - 1));
  return empty(thinks ? "It was not being watched at this tick." : "Its brain has no root act.");
}

/** @type {import("../app/panes.js").Panel} */
export default {
  id: "why",
  title: "Why?",
  place: "why",

  mount(element, _, tools) {
    tools.append(subject);
    element.append(body);
  },

  update({ film, agent, track, tick }) {
    setText(subject, agent ? agentName(agent) : "");
    if (!agent || !track) {
      shown = "";
      return void fill(body, empty("Choose an agent."));
    }
    const why = track.why(tick);
    const current = agent.flaps.find(({ start, end }) => start <= tick && tick <= end);
    const flap = current ?? agent.flaps.find(({ start }) => start > tick) ?? agent.flaps.at(-1);
    const [from, to] = [tick - 1, tick].map((t) => countWhile(film.errors, (e) => e.tick <= t));
    const errors = film.errors.slice(from, to).filter((error) => error.agent === agent.id);
    const content = JSON.stringify([
      agent.id,
      why || silence(agent, tick).textContent,
      flap && formatFlap(flap),
      !current,
      errors.map((e) => e.cause),
    ]);
    if (content === shown) return;
    shown = content;
    fill(
      body,
      errors.map(errorNote),
      current && flapNote(current, true),
      why ? sentence(why) : silence(agent, tick),
      !current && flap && flapNote(flap, false),
    );
  },
};
