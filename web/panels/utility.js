// A utility or a find_place: scores over time, and each consideration's curve with its input.

import { fill, h, svg } from "../app/dom.js";
import { formatNumber } from "../app/format.js";
import { state } from "../app/state.js";
import { seriesOf } from "../app/theme.js";
import { scorePlot } from "./acts/scores.js";
import { kindPanel, partsOf, selecting } from "./acts/views.js";
import { meter, parameterPhrases, parametersOf, reasonLine, statusBadge } from "./acts/words.js";

/** @import { Act, ActView } from "../film/types.js" */

const [WIDTH, HEIGHT] = [100, 36];

const plot = scorePlot();
const caption = h("div.utility-caption.muted");
const chart = h("div.utility-chart", null, caption, plot.element);
const list = h("div.act-list.utility-list", {
  tabindex: 0,
  role: "region",
  "aria-label": "Options",
});
/** @type {Act | undefined} */
let plotted;

/** A consideration has no reason if the score was 0 before its turn came. @param {ActView} view */
function curveFigure({ act, reasons: [reason], children }) {
  const { low = 0, high = 0, input: source } = parametersOf(act);
  /** @type {number[]} */
  const curve = act.details?.curve ?? [];
  const points = curve.map((y, i) => `${(i / (curve.length - 1)) * WIDTH},${(1 - y) * HEIGHT}`);
  const name = act.name ?? source ?? children[0]?.act.label;
  const { input, score = 0 } = reason ?? {};
  const known = typeof input === "number";
  const x = known ? Math.max(0, Math.min((input - low) / (high - low), 1)) * WIDTH : 0;
  return h(
    "figure.utility-curve",
    { ...selecting(act), title: reason?.text ?? name },
    h("figcaption.mono.clip", null, name),
    svg(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "aria-hidden": true },
      svg("rect", { width: WIDTH, height: HEIGHT }),
      svg("polyline", { points: points.join(" ") }),
      known && [
        svg("line", { x1: x, x2: x, y2: HEIGHT }),
        svg("circle", { cx: x, cy: (1 - score) * HEIGHT, r: 3 }),
      ],
    ),
    h(
      "div.utility-range.muted",
      null,
      h("span", null, formatNumber(low)),
      h("span", null, formatNumber(high)),
    ),
    h(
      "div.utility-result",
      null,
      reason
        ? `${known ? formatNumber(input) : "no value"} → ${formatNumber(score)}`
        : "not weighed",
    ),
  );
}

/** @param {ActView} option @param {number} threshold @param {boolean} scored */
function optionItem(option, threshold, scored) {
  const score = Number(option.state.score ?? 0);
  const given = [option, ...partsOf(option, "targets")].flatMap(({ act }) => parameterPhrases(act));
  return h(
    "div.act-item",
    {
      style: { "--series": `var(--${seriesOf(option.act.label)})` },
      "data-option": option.act.label,
    },
    h(
      "div.line",
      selecting(option.act),
      h("b.clip", null, option.act.label),
      statusBadge(option),
      h("code.muted.clip.grow", null, given.join(", ")),
      meter(scored ? score : 0, threshold),
      h("span.utility-score.number", null, scored ? formatNumber(score) : "–"),
    ),
    option.reasons.map(reasonLine),
    h("div.utility-curves", null, partsOf(option, "consideration").map(curveFigure)),
  );
}

export default kindPanel(
  { id: "utility", title: "Utility", order: 20 },
  ["utility", "find_place"],
  (body, view, changed) => {
    const options = partsOf(view, "option");
    const threshold = parametersOf(view.act).threshold ?? 0;
    const stale =
      plotted !== view.act || changed.has("film") || changed.has("agent") || changed.has("theme");
    if (chart.parentNode !== body) fill(body, chart, list);
    if (stale && state.track) {
      const acts = options.map(({ act }) => act);
      plot.show(state.track, view.act, acts);
      fill(
        caption,
        h("code", null, parameterPhrases(view.act).join(", ")),
        " · dashed: the threshold · strip: what ran",
      );
      plotted = view.act;
    }
    plot.setTick(state.tick);
    const items = options.map((option) => optionItem(option, threshold, view.status !== "idle"));
    fill(
      list,
      view.reasons.length > 0 && h("div.act-item", null, view.reasons.map(reasonLine)),
      items,
    );
  },
);
