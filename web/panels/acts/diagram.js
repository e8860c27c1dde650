// A machine's states and transitions, laid out by dagre.

import { svg } from "../../app/dom.js";
import { selectAct } from "../../app/state.js";
import { flatten, partsOf, runningUnder, selecting } from "./views.js";
import { childAt, neverRuns, parameterPhrases, parametersOf, targetOf } from "./words.js";

/** @import { Act, ActView } from "../../film/types.js" */
/** @typedef {{x: number, y: number}} Point */

const [LETTER, LINE, STATE_HEIGHT, ANY, START] = [6.2, 13, 38, "any", "start"];
const [LABEL_LETTERS, LABEL_LINES] = [13, 3];

/** @param {string} text @param {number} letters */
function shorten(text, letters) {
  return text.length > letters ? `${text.slice(0, letters - 1)}…` : text;
}

/** Its fields, in a few short lines. @param {Act} transition */
function labelOf(transition) {
  /** @type {string[]} */
  const lines = [];
  // An operator stays with what is on both sides of it.
  const words = parameterPhrases(transition)
    .join(", ")
    .split(/(?<![-+*/<>=]) (?![-+*/<>=~]+ )/);
  for (const word of words) {
    const fits = `${lines.at(-1)} ${word}`.length <= LABEL_LETTERS;
    const joins = lines.length > 0 && (fits || lines.length === LABEL_LINES);
    lines.push(joins ? `${lines.pop()} ${word}` : word);
  }
  return lines.map((line) => shorten(line, LABEL_LETTERS + 5));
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
  graph.setGraph({ rankdir: "LR", nodesep: 14, edgesep: 8, ranksep: 20, marginx: 10, marginy: 10 });
  graph.setNode(START, { width: 10, height: 10 });
  for (const { act } of partsOf(machine, "state"))
    graph.setNode(`${act.id}`, {
      width: Math.max(68, act.label.length * 8 + 20),
      height: STATE_HEIGHT,
    });
  graph.setEdge(START, `${childAt(machine.act, parametersOf(machine.act).initial)?.id}`, {}, START);
  for (const { act } of transitionsOf(machine)) {
    const from = act.parent === machine.act ? ANY : `${act.parent?.id}`;
    const lines = labelOf(act);
    const width = Math.max(...lines.map((line) => line.length)) * LETTER;
    const label = { width, height: lines.length * LINE, labelpos: "c" };
    if (from === ANY) graph.setNode(ANY, { width: 44, height: 24 });
    graph.setEdge(from, `${targetOf(act)?.id}`, label, `${act.id}`);
  }
  dagre.layout(graph);
  layouts.set(machine.act, graph);
  return graph;
}

/** From a state's foot, by a label under it, and back. dagre's own points miss the state. @param {Point} state @param {Point} label */
function loop({ x, y }, label) {
  const foot = y + STATE_HEIGHT / 2;
  return [
    { x: x + 14, y: foot },
    { x: x + 20, y: label.y - 5 },
    { x, y: label.y },
    { x: x - 20, y: label.y - 5 },
    { x: x - 14, y: foot },
  ];
}

/** A smooth line through the points, and its head. @param {Point[]} points */
function arrow(points) {
  const [before, end] = points.slice(-2);
  const bends = points.slice(1).map((to, i) => {
    const [back, from, ahead] = [points[i - 1] ?? points[i], points[i], points[i + 2] ?? to];
    const leaving = [from.x + (to.x - back.x) / 8, from.y + (to.y - back.y) / 8];
    const arriving = [to.x - (ahead.x - from.x) / 8, to.y - (ahead.y - from.y) / 8];
    return `C${leaving} ${arriving} ${to.x},${to.y}`;
  });
  const turn = (Math.atan2(end.y - before.y, end.x - before.x) * 180) / Math.PI;
  return [
    svg("path.machine-line", {
      d: `M${points[0].x},${points[0].y}${bends.join("")}`,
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
  const never = neverRuns(act);
  const history = details?.left ? "previous" : never ? "never" : "";
  const note = runningUnder(view) ?? (final ? parameterPhrases(act).join() : history);
  return svg(
    `g.machine-state.${status}${never ? ".machine-never" : ""}`,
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

/** Its ground hides the lines behind it, which would pass for minus signs. @param {string[]} lines @param {Point} at */
function caption(lines, { x, y }) {
  return lines.flatMap((line, i) => {
    const middle = { x, y: y + (i - (lines.length - 1) / 2) * LINE };
    const [width, height] = [line.length * LETTER, LINE + 1]; // with no seam between two
    const ground = svg("rect", { x: x - width / 2, y: middle.y - height / 2, width, height });
    return [ground, svg("text", middle, line)];
  });
}

/** @param {ActView} transition @param {SVGElement[]} shapes */
function edgeShape({ act, details, reasons }, shapes) {
  return svg(
    `g.machine-edge${details?.taken ? ".machine-taken" : reasons.length ? ".machine-applies" : ""}`,
    selecting(act),
    svg("title", null, reasons[0]?.text ?? parameterPhrases(act).join(", ")),
    shapes,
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
  const transitions = transitionsOf(machine);
  const arrows = transitions.map((view) => {
    const { act } = view;
    const edge = edges.get(`${act.id}`);
    const returns = targetOf(act) === act.parent;
    const points = returns ? loop(graph.node(`${act.parent?.id}`), edge) : edge.points;
    return edgeShape(view, arrow(points));
  });
  const labels = transitions.map((view) =>
    edgeShape(view, caption(labelOf(view.act), edges.get(`${view.act.id}`))),
  );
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
    labels,
    any &&
      svg("g.machine-state.machine-any", null, box(any), svg("text", { x: any.x, y: any.y }, ANY)),
    partsOf(machine, "state").map((view) => stateShape(view, graph.node(`${view.act.id}`))),
  );
}
