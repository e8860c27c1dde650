// A machine's states and transitions, laid out by dagre.

import { svg } from "../../app/dom.js";
import { selectAct } from "../../app/state.js";
import { flatten, partsOf, runningUnder, selecting } from "./views.js";
import { childAt, parameterPhrases, parametersOf, targetOf } from "./words.js";

/** @import { Act, ActView } from "../../film/types.js" */
/** @typedef {{x: number, y: number}} Point */

const [LETTER, LABEL_LETTERS, STATE_HEIGHT, ANY, START] = [6.2, 22, 38, "any", "start"];

/** @param {string} text @param {number} letters */
function shorten(text, letters) {
  return text.length > letters ? `${text.slice(0, letters - 1)}…` : text;
}

/** @param {Act} transition */
function labelOf(transition) {
  return shorten(parameterPhrases(transition).join(", "), LABEL_LETTERS);
}

/** Those from any state, then each state's own. @param {ActView} machine */
export function transitionsOf(machine) {
  return [machine, ...partsOf(machine, "state")].flatMap((from) => partsOf(from, "transition"));
}

/** @type {WeakMap<Act, any>} */
const layouts = new WeakMap();

/** @param {ActView} machine */
function layOut(machine) {
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  graph.setGraph({ rankdir: "LR", nodesep: 14, edgesep: 8, ranksep: 24, marginx: 10, marginy: 10 });
  graph.setNode(START, { width: 10, height: 10 });
  for (const { act } of partsOf(machine, "state"))
    graph.setNode(`${act.id}`, {
      width: Math.max(84, act.label.length * 8 + 20),
      height: STATE_HEIGHT,
    });
  graph.setEdge(START, `${childAt(machine.act, parametersOf(machine.act).initial)?.id}`, {}, START);
  for (const { act } of transitionsOf(machine)) {
    const from = act.parent === machine.act ? ANY : `${act.parent?.id}`;
    const label = { width: labelOf(act).length * LETTER, height: 14, labelpos: "c" };
    if (from === ANY) graph.setNode(ANY, { width: 44, height: 24 });
    graph.setEdge(from, `${targetOf(act)?.id}`, label, `${act.id}`);
  }
  dagre.layout(graph);
  layouts.set(machine.act, graph);
  return graph;
}

/** A smooth line by the points, and its head. @param {Point[]} points */
function arrow(points) {
  const [before, end] = points.slice(-2);
  const bends = points.slice(1, -1).map(({ x, y }, i) => {
    const next = points[i + 2];
    return `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}`;
  });
  const turn = (Math.atan2(end.y - before.y, end.x - before.x) * 180) / Math.PI;
  return [
    svg("path.machine-line", {
      d: `M${points[0].x},${points[0].y}${bends.join("")}L${end.x},${end.y}`,
    }),
    svg("path.machine-head", {
      d: "M0,0-8,-3.5-8,3.5z",
      transform: `translate(${end.x},${end.y}) rotate(${turn})`,
    }),
  ];
}

/** @param {Point & {width: number, height: number}} at @param {number} [inset] */
function box({ x, y, width, height }, inset = 0) {
  const [across, down] = [width - 2 * inset, height - 2 * inset];
  return svg("rect", {
    x: x - across / 2,
    y: y - down / 2,
    width: across,
    height: down,
    rx: 7 - inset,
  });
}

/** A state that holds a machine has a mark that leads into it. @param {ActView} view @param {any} at */
function stateShape(view, at) {
  const { act, status, details } = view;
  const { final } = parametersOf(act);
  const inner = flatten(view).find((each) => each.act.kind === "machine");
  const note =
    runningUnder(view) ?? (final ? parameterPhrases(act).join() : details?.left ? "before" : "");
  return svg(
    `g.machine-state.${status}`,
    { ...selecting(act), "data-state": act.label },
    svg("title", null, inner ? `${act.label} holds a machine` : act.label),
    box(at),
    final && box(at, 3),
    svg("text.machine-name", { x: at.x, y: at.y - (note ? 6 : 0) }, act.label),
    svg("text", { x: at.x, y: at.y + 9 }, shorten(note, Math.floor(at.width / LETTER) - 1)),
    inner &&
      svg(
        "text.machine-inner",
        {
          x: at.x + at.width / 2 - 8,
          y: at.y - 10,
          onpointerdown(/** @type {Event} */ event) {
            event.stopPropagation();
            selectAct(inner.act);
          },
        },
        "⊞",
      ),
  );
}

/** @param {ActView} machine */
export function diagram(machine) {
  const graph = layouts.get(machine.act) ?? layOut(machine);
  const edges = new Map(
    graph.edges().map((/** @type {any} */ each) => [each.name, graph.edge(each)]),
  );
  const { width, height } = graph.graph();
  const [start, any] = [graph.node(START), graph.node(ANY)];
  const arrows = transitionsOf(machine).map(({ act, details, reasons }) => {
    const { points, x, y } = edges.get(`${act.id}`);
    return svg(
      `g.machine-edge${details?.taken ? ".machine-taken" : reasons.length ? ".machine-applies" : ""}`,
      selecting(act),
      svg("title", null, reasons[0]?.text ?? parameterPhrases(act).join(", ")),
      arrow(points),
      svg("text", { x, y }, labelOf(act)),
    );
  });
  // It shrinks to fit, but no further than can be read.
  const style = {
    "max-width": `${width * 1.2}px`,
    "min-width": `${width * 0.7}px`,
    "min-height": `${height * 0.7}px`,
  };
  return svg(
    "svg.machine-diagram",
    {
      viewBox: `0 0 ${width} ${height}`,
      style,
      role: "img",
      "aria-label": "States and transitions",
    },
    svg(
      "g.machine-edge",
      null,
      svg("circle.machine-head", { cx: start.x, cy: start.y, r: 5 }),
      arrow(edges.get(START).points),
    ),
    arrows,
    any &&
      svg("g.machine-state.machine-any", null, box(any), svg("text", { x: any.x, y: any.y }, ANY)),
    partsOf(machine, "state").map((view) => stateShape(view, graph.node(`${view.act.id}`))),
  );
}
