// Draws the layers of the map, from the lowest up, and notes what can be pointed at.

import { agentName, formatNumber } from "../../app/format.js";
import { state } from "../../app/state.js";
import { colour, seriesOf } from "../../app/theme.js";
import { jobName, postings, shared, toneOf, whyWaiting } from "./board.js";
import { now, placeOf, placeOfValue, point, UNIT } from "./channels.js";

/** @import { Vec } from "../../film/types.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Claim, Cone, Course, Heat, Remembered } from "./channels.js" */
/** @import { Land } from "./land.js" */

/**
 * @typedef {{id: number, at: Vec, x: number, y: number, presence: number, brain: string, thinks: boolean}} Figure
 * @typedef {{x: number, y: number, words: () => string, agent?: number, job?: number}} Mark
 *
 * @typedef {object} Scene
 * @property {CanvasRenderingContext2D} pen
 * @property {Camera} camera
 * @property {Land} land
 * @property {Figure[]} figures in sight, with the chosen one last
 * @property {Figure[]} detailed those whose paths, cones and the like are drawn
 * @property {HeatView | undefined} heat
 * @property {Mark[]} marks
 *
 * @typedef {{name: string, cell: number, most: number, cells: {at: Vec, heat: number}[]}} HeatView
 */

const [TURN, COLD, TRAIL_TICKS, MOST_LABELS] = [2 * Math.PI, 0.001, 60, 150];

/** Up to this many agents can all have labels, paths and cones. */
export const FEW_AGENTS = 12;

/** The vec keys of a body, which are no places or are drawn already. */
const BODY_KEYS = ["pos", "facing", "desired_velocity"];

/** @param {number} id */
const isChosen = (id) => id === state.agent?.id;

/** @param {Scene} scene @param {Figure} figure @param {number} strength for the chosen agent */
function inkOf({ pen }, figure, strength) {
  pen.strokeStyle = pen.fillStyle = colour(seriesOf(figure.brain));
  pen.globalAlpha = figure.presence * strength * (isChosen(figure.id) ? 1 : 0.5);
  pen.lineWidth = 1;
}

/** @param {Scene} scene @param {(Vec | undefined)[]} points @param {number[]} [dashes] */
function polyline({ pen, camera }, points, dashes = []) {
  pen.beginPath();
  for (const at of points) if (at) pen.lineTo(...camera.toScreen(at));
  pen.setLineDash(dashes);
  pen.stroke();
  pen.setLineDash([]);
}

/** @param {CanvasRenderingContext2D} pen @param {number} x @param {number} y @param {number} radius */
function circle(pen, x, y, radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, TURN);
}

/** @param {CanvasRenderingContext2D} pen @param {number} x @param {number} y @param {number} arm */
function cross(pen, x, y, arm) {
  pen.beginPath();
  for (const way of [-arm, arm]) {
    pen.moveTo(x - arm, y - way);
    pen.lineTo(x + arm, y + way);
  }
  pen.stroke();
}

/** Of an agent's dot. @param {Camera} camera */
const radiusIn = (camera) => Math.max(3, Math.min(camera.scale * 0.36, 7));

/** The warm cells of one of the chosen agent's maps. @param {string} name @param {number} number @param {Camera} camera @returns {HeatView} */
export function readHeat(name, number, camera) {
  /** @type {Heat | undefined} */
  const map = now("heat", number);
  /** @type {HeatView} */
  const view = { name, cell: map?.cell ?? 1, most: 0, cells: [] };
  if (!map) return view;
  const left = 0.5 ** ((state.film.time(state.tick) - map.epoch) / map.halfLife);
  const height = placeOf(state.agent?.id)?.[2] ?? 0;
  for (const band of map.bands.map((each) => now("warmth", each) ?? []))
    for (let i = 0; i < band.length; i += 4) {
      /** @type {Vec} */
      const at = [
        band[i] * map.cell,
        band[i + 1] * map.cell,
        map.layered ? band[i + 2] * map.cell : height,
      ];
      const [heat, { depth }] = [band[i + 3] * left, camera.plane];
      const off = Math.abs(at[depth] - (camera.slice ?? at[depth])) > map.cell / 2;
      if (Math.abs(heat) < COLD || (off && (map.layered || depth < 2))) continue;
      view.cells.push({ at, heat });
      view.most = Math.max(view.most, Math.abs(heat));
    }
  return view;
}

/** @param {Scene} scene */
function drawHeat({ pen, camera, heat: view }) {
  if (!view) return;
  const side = view.cell * camera.scale;
  for (const { at, heat } of view.cells) {
    const [x, y] = camera.toScreen(at);
    pen.fillStyle = colour(heat > 0 ? "map-hot" : "map-cold");
    pen.globalAlpha = 0.06 + (0.5 * Math.abs(heat)) / view.most;
    pen.fillRect(x - side / 2, y - side / 2, side, side);
  }
}

/** How far sight goes on the slice, in units. @param {Scene} scene @param {Vec} from @param {number} angle on the screen @param {number} range */
function sightLength({ land, camera }, from, angle, range) {
  if (!land.cells.length) return range;
  const { across, down, sign } = camera.plane;
  const axes = [across, down];
  const ways = [Math.cos(angle), Math.sin(angle) * sign];
  const cell = /** @type {Vec} */ (from.map(Math.round));
  const exits = axes.map((axis, i) =>
    ways[i] ? (cell[axis] + Math.sign(ways[i]) / 2 - from[axis]) / ways[i] : Infinity,
  );
  for (;;) {
    const i = Number(exits[1] < exits[0]);
    cell[axes[i]] += Math.sign(ways[i]);
    if (exits[i] >= range || land.look(cell) === undefined) return range;
    if (land.blocksSight(cell)) return exits[i];
    exits[i] += 1 / Math.abs(ways[i]);
  }
}

/** On the screen; undefined if it faces along the view. @param {Camera} camera @param {number} id */
function headingOf({ plane }, id) {
  const facing = now("facing", id);
  const [x, y] = facing ? [facing[plane.across], facing[plane.down] * plane.sign] : [0, 0];
  return x || y ? Math.atan2(y, x) : undefined;
}

/** @param {Scene} scene @param {Figure} figure @param {Cone} cone */
function drawCone(scene, figure, cone) {
  const { pen, camera } = scene;
  const heading = headingOf(camera, figure.id);
  const half = heading === undefined ? Math.PI : Math.min(cone.half / UNIT, Math.PI);
  const range = Math.min(cone.range / UNIT, (2 * (camera.width + camera.height)) / camera.scale);
  const rays = Math.ceil(half * (isChosen(figure.id) ? 60 : 16));
  pen.beginPath();
  if (half < Math.PI) pen.moveTo(figure.x, figure.y);
  for (let i = 0; i <= rays; i++) {
    const angle = (heading ?? 0) + half * ((2 * i) / rays - 1);
    const length = sightLength(scene, figure.at, angle, range) * camera.scale;
    pen.lineTo(figure.x + Math.cos(angle) * length, figure.y + Math.sin(angle) * length);
  }
  pen.closePath();
  inkOf(scene, figure, 0.13);
  pen.fill();
  inkOf(scene, figure, 0.5);
  pen.stroke();
  inkOf(scene, figure, 0.9);
  for (const seen of cone.seen) polyline(scene, [figure.at, placeOf(seen)], [1, 3]);
}

/** @param {Scene} scene */
function drawCones(scene) {
  for (const figure of scene.detailed)
    for (const cone of now("cones", figure.id) ?? []) drawCone(scene, figure, cone);
}

/** @param {Scene} scene */
function drawSquads(scene) {
  const squads = [...state.film.world.all("squad", state.tick).values()];
  for (const figure of scene.detailed) {
    const squad = squads.find(({ members }) => members.includes(figure.id));
    const leader = squad?.keys.leader?.agent;
    if (!leader) continue;
    inkOf(scene, figure, 0.6);
    for (const member of isChosen(figure.id) ? squad.members : [figure.id])
      polyline(scene, [placeOf(member), placeOf(leader)], [8, 3, 1, 3]);
  }
}

/** @param {Scene} scene */
function drawTrail(scene) {
  const figure = scene.figures.at(-1);
  if (!figure || !isChosen(figure.id)) return;
  const since = Math.max(state.film.first, state.tick - TRAIL_TICKS);
  for (const { tick, value } of state.film.world.changes("place", figure.id, since, state.tick)) {
    if (!value) continue;
    inkOf(scene, figure, 0.6 * Math.max(1 - (state.tick - tick) / TRAIL_TICKS, 0));
    circle(scene.pen, ...scene.camera.toScreen(point(value)), 1.3);
    scene.pen.fill();
  }
}

/** A goal is a ring, and what an agent flees from is a cross. @param {Scene} scene */
function drawPaths(scene) {
  const { pen, camera } = scene;
  for (const figure of scene.detailed) {
    /** @type {Course | undefined} */
    const course = now("course", figure.id);
    if (!course) continue;
    const ahead = [course.leg ?? [], ...(now("path", figure.id) ?? []).slice(course.next)];
    const way = [figure.at, ...ahead.filter((step) => step.length).map(point)];
    const goal = point(course.goal);
    const [x, y] = camera.toScreen(goal);
    inkOf(scene, figure, 1);
    polyline(scene, [course.away ? figure.at : way.at(-1), goal], [3, 3]);
    pen.lineWidth = isChosen(figure.id) ? 2 : 1.5;
    polyline(scene, way);
    if (course.away) cross(pen, x, y, radiusIn(camera) + 3);
    else circle(pen, x, y, radiusIn(camera) + 1);
    pen.stroke();
    const verb = course.away ? "flees from" : "is going to";
    scene.marks.push({ x, y, words: () => `${agentName(figure.id)} ${verb} here` });
  }
}

/** @param {Scene} scene */
function drawMemory(scene) {
  const figure = scene.figures.at(-1);
  if (!figure || !isChosen(figure.id)) return;
  inkOf(scene, figure, 0.9);
  const arm = radiusIn(scene.camera) + 2;
  for (const each of /** @type {Remembered[]} */ (now("memory", figure.id) ?? [])) {
    const [x, y] = scene.camera.toScreen(point(each.at));
    scene.pen.beginPath();
    for (let i = 0; i <= 4; i++)
      scene.pen.lineTo(x + arm * Math.cos((i * TURN) / 4), y + arm * Math.sin((i * TURN) / 4));
    scene.pen.stroke();
    const what = each.agent ? agentName(each.agent) : each.what;
    scene.marks.push({ x, y, words: () => `${agentName(figure.id)} remembers ${what} here` });
  }
}

/** The chosen agent's other vec keys, as places. @param {Scene} scene */
function drawVecKeys({ pen, camera, marks }) {
  pen.fillStyle = colour("muted");
  for (const [name, value] of Object.entries(state.track?.keys(state.tick) ?? {})) {
    if (!value || typeof value !== "object" || !("vec" in value)) continue;
    if (BODY_KEYS.includes(name) || !camera.presence(value.vec)) continue;
    const [x, y] = camera.toScreen(value.vec);
    pen.fillRect(x - 4, y - 0.5, 8, 1);
    pen.fillRect(x - 0.5, y - 4, 1, 8);
    pen.fillText(name, x + radiusIn(camera) + 4, y);
    marks.push({ x, y, words: () => `the key ${name}` });
  }
}

/** A job is a square, which is crossed if it is in trouble. @param {Scene} scene */
function drawJobs(scene) {
  const { pen, camera } = scene;
  const half = radiusIn(camera) + 0.5;
  for (const posting of postings()) {
    const { id, job, trouble } = posting;
    const at = job.at && point(job.at);
    if (!at || !camera.presence(at) || !camera.shows(at, half)) continue;
    if (job.state === "cancelled" && id !== shared.job) continue;
    const [x, y] = camera.toScreen(at);
    pen.globalAlpha = camera.presence(at);
    pen.strokeStyle = colour(toneOf(posting));
    pen.lineWidth = 1;
    for (const worker of job.workers)
      if (isChosen(worker) || id === shared.job) polyline(scene, [placeOf(worker), at], [2, 2]);
    pen.lineWidth = toneOf(posting) === "cancelled" ? 1 : 1.5;
    pen.strokeRect(x - half, y - half, 2 * half, 2 * half);
    if (trouble) cross(pen, x, y, half * 0.55);
    if (id === shared.job) {
      pen.strokeStyle = colour("text");
      pen.strokeRect(x - half - 4, y - half - 4, 2 * half + 8, 2 * half + 8);
    }
    const words = () =>
      [jobName(id), trouble || job.state, whyWaiting(posting)].filter(Boolean).join(": ");
    scene.marks.push({ x, y, words, job: id });
  }
}

/** @param {Scene} scene */
function drawClaims(scene) {
  for (const figure of scene.detailed)
    for (const claim of /** @type {Claim[]} */ (now("claims", figure.id) ?? [])) {
      const at = placeOfValue(claim.thing);
      if (!at || claim.lapsed) continue;
      const [x, y] = scene.camera.toScreen(at);
      inkOf(scene, figure, 1);
      scene.pen.setLineDash([2, 2]);
      circle(scene.pen, x, y, radiusIn(scene.camera) + 5);
      scene.pen.stroke();
      scene.pen.setLineDash([]);
      scene.marks.push({ x, y, words: () => `reserved by ${agentName(figure.id)}` });
    }
}

/** @param {number} id */
function caption(id) {
  return [agentName(id), now("doing", id)].filter(Boolean).join(": ");
}

/** One that has no acts is a small square. @param {Scene} scene */
function drawAgents({ pen, camera, figures, marks }) {
  const plain = figures.length > 1500;
  const radius = plain ? 3 : radiusIn(camera);
  pen.lineWidth = 1.5;
  for (const { id, x, y, presence, brain, thinks } of figures) {
    pen.globalAlpha = presence;
    pen.fillStyle = colour(seriesOf(brain));
    pen.strokeStyle = colour("surface");
    if (thinks && !plain) {
      const heading = headingOf(camera, id);
      pen.beginPath();
      if (heading === undefined) pen.arc(x, y, radius, 0, TURN);
      else {
        pen.arc(x, y, radius, heading + 0.95, heading - 0.95);
        pen.lineTo(x + Math.cos(heading) * radius * 1.8, y + Math.sin(heading) * radius * 1.8);
      }
      pen.closePath();
      pen.stroke();
      pen.fill();
    } else pen.fillRect(x - radius / 2, y - radius / 2, radius, radius);
    if (isChosen(id)) {
      pen.strokeStyle = colour("text");
      circle(pen, x, y, radius + 4);
      pen.stroke();
    }
    marks.push({ x, y, words: () => caption(id), agent: id });
  }
}

/** In a crowd, only those with names of their own. The chosen one is first. @param {Scene} scene */
function labelled({ camera, figures }) {
  const thinkers = figures.filter(({ thinks, presence }) => thinks && presence === 1);
  const named = thinkers.filter(({ id }) => camera.scale >= 6 && state.film.agent(id)?.name);
  const others = thinkers.length <= FEW_AGENTS ? thinkers : named.slice(0, MOST_LABELS);
  return new Set([...figures.filter(({ id }) => isChosen(id)), ...others]);
}

/** A label goes above or below its agent, where it covers no label or labelled agent. @param {Scene} scene */
function drawLabels(scene) {
  const { pen, camera, detailed } = scene;
  const radius = radiusIn(camera);
  const wanted = [...labelled(scene)].filter(({ at }) => camera.shows(at));
  const taken = wanted.map(({ x, y }) => ({ x, y, half: radius }));
  pen.textAlign = "center";
  for (const figure of wanted) {
    const chosen = isChosen(figure.id);
    const words = detailed.includes(figure) ? caption(figure.id) : agentName(figure.id);
    const half = pen.measureText(words).width / 2 + 3;
    const x = Math.max(half, Math.min(figure.x, camera.width - half));
    const isFree = (/** @type {number} */ y) =>
      y > 7 && !taken.some((t) => Math.abs(t.y - y) < 15 && Math.abs(t.x - x) < t.half + half);
    const heights = [figure.y - radius - 13, figure.y + radius + 13];
    const y = heights.find(isFree) ?? (chosen ? heights[0] : undefined);
    if (y === undefined) continue;
    taken.push({ x, y, half });
    pen.globalAlpha = chosen ? 1 : 0.75;
    pen.fillStyle = colour(chosen ? "text" : "surface");
    pen.beginPath();
    pen.roundRect(x - half, y - 7.5, 2 * half, 15, 3);
    pen.fill();
    pen.globalAlpha = 1;
    pen.fillStyle = colour(chosen ? "surface" : "text");
    pen.fillText(words, x, y + 0.5);
  }
}

/** The heat under a point, in words. @param {HeatView} view @param {Camera} camera @param {Vec} at */
export function heatAt({ name, cell, cells }, { plane }, at) {
  const under = cells.find((each) =>
    [plane.across, plane.down].every((axis) => Math.abs(each.at[axis] - at[axis]) <= cell / 2),
  );
  return under ? `${name} ${formatNumber(+under.heat.toPrecision(3))}` : "";
}

/** Those with a title can be turned off; `key` says how they look. @type {{title?: string, key?: string, draw: (scene: Scene) => void}[]} */
export const LAYERS = [
  { draw: drawHeat },
  { title: "View cones", key: "dotted to what is seen", draw: drawCones },
  { title: "Squads", key: "─ · ─ to the leader", draw: drawSquads },
  { title: "Trail", key: "· · ·", draw: drawTrail },
  { title: "Jobs", key: "□, ☒ in trouble", draw: drawJobs },
  { title: "Reservations", key: "◌", draw: drawClaims },
  { title: "Memories", key: "◇", draw: drawMemory },
  { title: "Vec keys", key: "+", draw: drawVecKeys },
  { title: "Paths", key: "○ goal, × threat", draw: drawPaths },
  { draw: drawAgents },
  { title: "Labels", draw: drawLabels },
];
