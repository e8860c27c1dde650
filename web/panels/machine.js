// A state machine: its diagram, and each transition with its fields and what keeps it shut.

import { fill, h } from "../app/dom.js";
import { diagram, transitionsOf } from "./acts/diagram.js";
import { kindPanel, selecting } from "./acts/views.js";
import { parameterPhrases, reasonLine, statusBadge, targetOf } from "./acts/words.js";

/** @import { Act, ActView } from "../film/types.js" */

const picture = h("div.machine-picture", { tabindex: 0, role: "region", "aria-label": "Diagram" });
const list = h("div.act-list.machine-list", {
  tabindex: 0,
  role: "region",
  "aria-label": "Transitions",
});

/** A diagram that is too wide scrolls to each new state. @type {Act | undefined} */
let followed;

/** @param {ActView} view */
function transitionItem({ act, details, reasons }) {
  const from = act.parent?.kind === "state" ? act.parent.label : "any";
  return h(
    "div.act-item",
    selecting(act),
    h(
      "div.line",
      null,
      h("b", null, `${from} → ${targetOf(act)?.label}`),
      details?.taken && h("span.badge.running", null, "taken last"),
    ),
    h("div.mono.muted", null, parameterPhrases(act).join(", ")),
    reasons.map(reasonLine),
  );
}

export default kindPanel(
  { id: "machine", title: "Machine", order: 10 },
  ["machine"],
  (body, view) => {
    const all = transitionsOf(view);
    const applying = all.filter(({ reasons }) => reasons.length);
    const others = all.filter(({ reasons }) => !reasons.length);
    if (picture.parentNode !== body) fill(body, picture, list);
    fill(picture, diagram(view));
    const current = view.children.find(({ status }) => status === "running")?.act;
    if (current !== followed)
      picture.querySelector(".running")?.scrollIntoView({ block: "nearest", inline: "center" });
    followed = current;
    fill(
      list,
      h(
        "div.act-item",
        selecting(view.act),
        h("div.line", null, h("b", null, view.act.label), statusBadge(view)),
        view.reasons.map(reasonLine),
      ),
      applying.length > 0 && h("h3", null, "Ways out of this state"),
      applying.map(transitionItem),
      others.length > 0 && h("h3", null, "Other transitions"),
      others.map(transitionItem),
    );
  },
);
