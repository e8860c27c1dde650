// The map: its controls, its legend, and what the pointer and the keys do on it.

import { canvasView, tooltip } from "../app/canvas.js";
import { empty, fill, h, icon, iconButton } from "../app/dom.js";
import { formatNumber, formatValue, plural } from "../app/format.js";
import { showPanel } from "../app/panes.js";
import { shortcut } from "../app/shortcuts.js";
import { chooseAgent, state, touch } from "../app/state.js";
import { seriesOf } from "../app/theme.js";
import { stopAt } from "../app/transport.js";
import { chooseJob, hopelessJobs, neverDone, postings, shared } from "./scenery/board.js";
import { PLANES } from "./scenery/camera.js";
import { uses } from "./scenery/channels.js";
import { swatches } from "./scenery/ground.js";
import { FEW_AGENTS, heatAt, LAYERS } from "./scenery/layers.js";
import { advance, camera, heatMaps, land, paint, setSlice, settings } from "./scenery/viewer.js";

/** @import { Vec } from "../film/types.js" */
/** @import { Scene } from "./scenery/layers.js" */

const [REACH, PAN, ZOOM, MOST_IN_LEGEND] = [10, 60, 1.4, 8];

/** @type {Scene | undefined} */
let scene;

const view = canvasView(
  (pen, width, height) => {
    scene = paint(pen, width, height);
    showControls();
    showLegend(scene);
  },
  {
    tabindex: 0,
    role: "application",
    "aria-label": "Map. The up and down arrows choose an agent.",
  },
);

/** Does something, and then has the map drawn. @template {unknown[]} A @param {(...args: A) => void} change */
const redrawing =
  (change) =>
  (/** @type {A} */ ...args) => {
    change(...args);
    touch("layout");
  };

const pan = redrawing((/** @type {number} */ x, /** @type {number} */ y) => {
  Object.assign(settings, { framing: "free", follow: false });
  camera.pan(x, y);
});
const zoom = redrawing((/** @type {number} */ factor, /** @type {number[]} */ ...about) => {
  settings.framing = "free";
  camera.zoom(factor, ...about);
});
const fit = redrawing(() => Object.assign(settings, { framing: "whole", follow: false }));
const toggleFollow = redrawing(() => (settings.follow = !settings.follow));
const goToSlice = redrawing((/** @type {number} */ slice) => {
  Object.assign(settings, { sliceFollows: false, follow: false });
  setSlice(slice);
});

// ---- Controls ----

const input = (/** @type {string} */ tag, /** @type {Record<string, any>} */ attributes) =>
  /** @type {HTMLInputElement} */ (h(tag, attributes));

const planes = input("select", {
  "aria-label": "View",
  onchange: redrawing(() => {
    camera.plane = PLANES[Number(planes.value)];
    Object.assign(settings, { framing: "whole", sliceFollows: true });
  }),
});
fill(planes, PLANES.map(({ title }, value) => h("option", { value }, title)).reverse());

const slice = input("input.map-slice", {
  type: "number",
  "aria-label": "Slice",
  oninput: () => slice.value && goToSlice(Number(slice.value)),
});
const sliceAxis = h("span.muted");
const slicer = h("label.line", { title: "The layer of voxels that is shown" }, sliceAxis, slice);
const heats = input("select", {
  "aria-label": "Heat map",
  onchange: redrawing(() => (settings.heat = heats.value)),
});
const follow = iconButton("target", "Follow the chosen agent (f)", toggleFollow);

/** @param {string} title @param {string | undefined} key @param {boolean} checked @param {(on: boolean) => void} set */
function checkbox(title, key, checked, set) {
  const box = input("input", {
    type: "checkbox",
    checked,
    onchange: redrawing(() => set(box.checked)),
  });
  return h("label.line", null, box, h("span.grow", null, title), key && h("span.muted", null, key));
}

function layerMenu() {
  const boxes = LAYERS.toReversed().map(
    ({ title, key }) =>
      title && checkbox(title, key, true, (on) => settings.hidden[on ? "delete" : "add"](title)),
  );
  const everyone = checkbox(
    "For every agent",
    undefined,
    settings.everyone,
    (on) => (settings.everyone = on),
  );
  const menu = h("div.map-layers", { popover: "auto", id: "map-layers" }, boxes, h("hr"), everyone);
  const onclick = () => {
    const { bottom, right } = button.getBoundingClientRect();
    menu.style.inset = `${bottom + 4}px ${innerWidth - right}px auto auto`;
  };
  const button = h("button.quiet", { popovertarget: menu.id, onclick }, "Layers", icon("down"));
  return [button, menu];
}

function showControls() {
  planes.hidden = land.head.kind === "grid";
  planes.value = String(camera.plane.depth);
  slicer.hidden = camera.slice === undefined || land.head.size[camera.plane.depth] < 2;
  sliceAxis.textContent = "xyz"[camera.plane.depth];
  if (slice.value || document.activeElement !== slice) slice.value = String(camera.slice ?? 0);
  follow.ariaPressed = String(settings.follow);
  const names = [...heatMaps().keys()];
  if (heats.dataset.names !== names.join()) {
    heats.dataset.names = names.join();
    const options = names.map((name) => h("option", { value: name }, `Heat: ${name}`));
    fill(heats, options, h("option", { value: "" }, "No heat map"));
  }
  heats.hidden = !names.length;
  heats.value = scene?.heat?.name ?? "";
}

// ---- The legend ----

const legend = h("div.map-legend");
const alarm = h("button.link.map-alarm", {
  onclick: () => {
    const isHere = postings().some(({ id, trouble }) => trouble && neverDone(id));
    if (hopelessJobs().size && !isHere) stopAt(state.film.last);
    shared.filter = "trouble";
    showPanel("jobs");
  },
});

/** @param {Scene} shown */
function showLegend({ figures, heat }) {
  const brains = [...new Set(figures.map(({ brain }) => brain))].sort().slice(0, MOST_IN_LEGEND);
  const looks = [...swatches].sort(([a], [b]) => a - b).slice(0, MOST_IN_LEGEND);
  const entries = [
    ...brains.map((brain) => ["dot", `var(--${seriesOf(brain)})`, brain]),
    ...looks.map(([look, hex]) => ["swatch", hex, land.describe(look)]),
  ];
  if (heat) {
    const most = heat.most ? `up to ${formatNumber(+heat.most.toPrecision(2))}` : "is cold";
    entries.push(["swatch", "var(--map-hot)", `${heat.name} ${most}`]);
  }
  if (uses().oneAgent)
    entries.push(["note", "none", "In a crowd, only the chosen agent is drawn."]);
  if (legend.dataset.shows === entries.join()) return;
  legend.dataset.shows = entries.join();
  const items = entries.map(([kind, background, words]) =>
    h("span.line", null, h(`span.${kind}`, { style: { background } }), words),
  );
  fill(legend, items);
}

function showAlarm() {
  const troubled = postings().filter(({ trouble }) => trouble);
  const never = hopelessJobs().size;
  const words = troubled.length
    ? `${plural(troubled.length, "job")} in trouble${never ? `, ${never} never done` : ""}`
    : `${plural(never, "job")} never done`;
  alarm.hidden = !troubled.length && !never;
  alarm.classList.toggle("error", never > 0);
  if (alarm.textContent !== words) fill(alarm, icon("error"), words);
}

// ---- The pointer and the keys ----

/** The nearest first. @param {MouseEvent} event */
function marksAt({ offsetX, offsetY }) {
  const away = (/** @type {{x: number, y: number}} */ { x, y }) =>
    Math.hypot(x - offsetX, y - offsetY);
  return (scene?.marks ?? [])
    .filter((mark) => away(mark) < REACH)
    .reverse()
    .sort((a, b) => away(a) - away(b));
}

/** @param {MouseEvent} event */
function hover(event) {
  const marks = marksAt(event);
  const at = camera.toWorld(event.offsetX, event.offsetY);
  const look = land.look(at);
  const vec = /** @type {Vec} */ (
    at.map((n) => (look === undefined ? +n.toFixed(2) : Math.round(n)))
  );
  const lines = [
    ...marks.slice(0, MOST_IN_LEGEND).map((mark) => mark.words()),
    scene?.heat && heatAt(scene.heat, camera, at),
    formatValue({ vec }) + (look === undefined ? "" : ` ${land.describe(look)}`),
  ];
  view.canvas.style.cursor = marks.some(({ agent, job }) => agent || job) ? "pointer" : "";
  tooltip(lines.filter(Boolean).join("\n"), event);
}

/** Each click on one spot chooses the next of what is there. @param {MouseEvent} event */
function pick(event) {
  const all = marksAt(event).filter(({ agent, job }) => agent || job);
  const marks = all
    .filter(({ x, y }) => Math.hypot(x - all[0].x, y - all[0].y) < 3)
    .sort((a, b) => (a.agent ?? Infinity) - (b.agent ?? Infinity) || (a.job ?? 0) - (b.job ?? 0));
  const last = marks.findLastIndex(({ agent, job }) =>
    agent ? agent === state.agent?.id : job === shared.job,
  );
  const mark = marks[(last + 1) % marks.length];
  chooseJob(mark?.job ?? 0);
  if (mark?.job) showPanel("jobs");
  else if (mark?.agent) chooseAgent(mark.agent);
}

/** Among those in sight, by id. @param {number} step */
function chooseNext(step) {
  const inSight = (scene?.figures ?? []).filter(({ at, thinks }) => thinks && camera.shows(at));
  const ids = inSight.map(({ id }) => id).sort((a, b) => a - b);
  const next = ids.at((ids.indexOf(state.agent?.id ?? 0) + step) % ids.length);
  if (next) chooseAgent(next);
}

/** What the keys do while the map has the focus. @type {Record<string, Record<string, () => void>>} */
const KEYS = {
  "Choose an agent in sight": { ArrowUp: () => chooseNext(-1), ArrowDown: () => chooseNext(1) },
  Pan: { w: () => pan(0, PAN), a: () => pan(PAN, 0), s: () => pan(0, -PAN), d: () => pan(-PAN, 0) },
  "Zoom in, out, or to fit": { "+": () => zoom(ZOOM), "-": () => zoom(1 / ZOOM), 0: fit },
  "Follow the chosen agent": { f: toggleFollow },
  "Change the slice of voxels": {
    PageUp: () => goToSlice((camera.slice ?? 0) + 1),
    PageDown: () => goToSlice((camera.slice ?? 0) - 1),
  },
};

/** @param {HTMLCanvasElement} canvas */
function listen(canvas) {
  /** @type {{x: number, y: number, moved: boolean} | undefined} */
  let drag;
  canvas.addEventListener("pointerdown", ({ x, y, button, pointerId }) => {
    if (button > 1) return;
    drag = { x, y, moved: false };
    canvas.setPointerCapture(pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!drag) return hover(event);
    if (!drag.moved && Math.hypot(event.x - drag.x, event.y - drag.y) < 4) return;
    tooltip(null);
    pan(event.x - drag.x, event.y - drag.y);
    drag = { x: event.x, y: event.y, moved: true };
  });
  canvas.addEventListener("pointerup", (event) => drag?.moved === false && pick(event));
  canvas.addEventListener("lostpointercapture", () => (drag = undefined));
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    tooltip(null);
    zoom(2 ** (-event.deltaY / (event.deltaMode ? 10 : 300)), event.offsetX, event.offsetY);
  });
  canvas.addEventListener("keydown", (event) => {
    const key = event.key === "=" ? "+" : event.key;
    const run = Object.values(KEYS).find((keys) => keys[key])?.[key];
    if (!run || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    run();
  });
  for (const [does, keys] of Object.entries(KEYS))
    shortcut("On the map", does, Object.fromEntries(Object.keys(keys).map((key) => [key, null])));
}

const controls = h("div.line");
const nothing = empty("");
const footer = h("div.map-footer", null, legend, alarm);

/** @type {import("../app/panes.js").Panel} */
export default {
  id: "map",
  title: "Map",
  place: "stage",
  mount(element, { film }, tools) {
    settings.everyone = film.agents.filter((agent) => agent.thinks).length <= FEW_AGENTS;
    const zooms = [
      iconButton("minus", "Zoom out (-)", () => zoom(1 / ZOOM)),
      iconButton("plus", "Zoom in (+)", () => zoom(ZOOM)),
      iconButton("fit", "Fit the whole map (0)", fit),
    ];
    tools.append(fill(controls, heats, planes, slicer, layerMenu(), zooms, follow));
    element.append(view.element, footer, nothing);
    listen(view.canvas);
  },
  update(_, changed) {
    const drawable = advance(changed.has("agent"));
    view.element.hidden = controls.hidden = footer.hidden = !drawable;
    nothing.hidden = drawable;
    nothing.textContent = uses().oneAgent
      ? "In a crowd, the map shows only the chosen agent. Choose one that has a vec key named pos."
      : "No agent has a position. An agent is drawn here once its blackboard has a vec key named pos.";
    showAlarm();
    if (drawable) view.draw();
  },
};
