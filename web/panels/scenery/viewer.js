// The map's view: where its camera goes by itself, and one frame of its picture.

import { state } from "../../app/state.js";
import { shared } from "./board.js";
import { boundsOf, Camera, PLANES } from "./camera.js";
import { now, placeOf, point } from "./channels.js";
import { drawGround } from "./ground.js";
import { Land } from "./land.js";
import { LAYERS, readHeat } from "./layers.js";

/** @import { Vec } from "../../film/types.js" */
/** @import { Figure, Scene } from "./layers.js" */

/** A map of cells begins at the second scale, at the chosen agent, if it fits only under the first. */
const [TOO_SMALL, READABLE] = [6, 16];
const [TICKS_SAMPLED, MOST_DETAILED] = [24, 300];

export const camera = new Camera();
export const land = new Land();

export const settings = {
  /** "auto" until the camera is moved; "whole" after a fit. @type {"auto" | "whole" | "free"} */
  framing: "auto",
  follow: false,
  /** The slice is the chosen agent's. */
  sliceFollows: true,
  /** Paths and cones are drawn for every agent, not just the chosen one. */
  everyone: false,
  /** A heat map's name; "" for none, and undefined for the agent's first. @type {string | undefined} */
  heat: undefined,
  /** The titles of layers. @type {Set<string | undefined>} */
  hidden: new Set(),
};

/** Where agents have been at some ticks across the film. @type {Vec[]} */
let haunts = [];
let sampledTo = -1;
let planeChosen = false;
/** An agent has been chosen, and has had no place yet to turn to. */
let seeking = false;

function sampleHaunts() {
  const { first, last, world } = state.film;
  if (last === sampledTo) return;
  const samples = sampledTo < 0 ? TICKS_SAMPLED : 1;
  for (let i = 1; i <= samples; i++)
    for (const place of world
      .all("place", Math.round(first + ((last - first) * i) / samples))
      .values())
      haunts.push(point(place));
  if (haunts.length) haunts = Object.values(boundsOf(haunts));
  sampledTo = last;
}

/** Of the map, or else of the agents; undefined if there is neither. */
function bounds() {
  if (land.cells.length) return land.bounds();
  sampleHaunts();
  const here = placeOf(state.agent?.id);
  const points = [...haunts, ...Object.values(land.bounds() ?? {}), ...(here ? [here] : [])];
  return points.length ? boundsOf(points) : undefined;
}

/** With no cells, along the axis in which things are least spread. */
function choosePlane() {
  const box = bounds();
  const spread = box?.most.map((most, axis) => most - box.least[axis]) ?? [0, 0, 0];
  if (land.head.kind === "voxels") camera.plane = land.bestPlane();
  else if (land.head.kind === "grid") camera.plane = PLANES[2];
  else camera.plane = PLANES[spread.lastIndexOf(Math.min(...spread))];
  planeChosen = !!box;
}

/** Goes to the nearest slice that there is. @param {number} slice */
export function setSlice(slice) {
  const count = land.head.size[camera.plane.depth];
  const nearest = Math.max(0, Math.min(Math.round(slice), count - 1));
  camera.slice = land.head.kind === "voxels" ? nearest : undefined;
}

/** Brings a place into sight. @param {Vec} at */
function turnTo(at) {
  setSlice(at[camera.plane.depth]);
  if (camera.shows(at, -16)) return;
  camera.centre = [...at];
  const box = land.bounds();
  if (box && land.look(at) !== undefined) camera.keepWithin(box);
  settings.framing = "free";
}

/** Takes in the tick. Returns whether there is anything to draw. @param {boolean} newAgent */
export function advance(newAgent) {
  if (land.update(state.film.world, state.tick) || !planeChosen) {
    choosePlane();
    settings.framing = "auto";
  }
  const here = placeOf(state.agent?.id);
  if (newAgent) settings.sliceFollows = seeking = true;
  if (seeking && here && settings.framing === "free") turnTo(here);
  seeking &&= !here;
  if (shared.show) {
    Object.assign(settings, { follow: false, sliceFollows: false });
    turnTo(shared.show);
    shared.show = undefined;
  }
  return !!here || !!bounds() || state.film.world.all("place", state.tick).size > 0;
}

function aim() {
  const here = placeOf(state.agent?.id);
  const box = settings.framing === "free" ? undefined : bounds();
  const { depth } = camera.plane;
  const slice = camera.slice ?? land.head.size[depth] / 2;
  setSlice(here && (settings.sliceFollows || settings.follow) ? here[depth] : slice);
  if (box) camera.fit(box);
  if (box && here && settings.framing === "auto" && land.cells.length && camera.scale < TOO_SMALL) {
    Object.assign(camera, { scale: READABLE, centre: [...here] });
    camera.keepWithin(box);
    settings.framing = "free";
  }
  if (here && settings.follow) camera.centre = [...here];
}

/** The chosen agent is drawn wherever it is, as its path may be in sight. */
function findFigures() {
  /** @type {Figure[]} */
  const figures = [];
  for (const [id, place] of state.film.world.all("place", state.tick)) {
    const [at, agent] = [point(place), state.film.agent(id)];
    const presence = Math.max(camera.presence(at), id === state.agent?.id ? 0.35 : 0);
    if (!presence || !(camera.shows(at, 100) || id === state.agent?.id)) continue;
    const [x, y] = camera.toScreen(at);
    const brain = agent?.brains.findLast(({ tick }) => tick <= state.tick)?.value ?? "";
    figures.push({ id, at, x, y, presence, brain, thinks: agent?.thinks ?? true });
  }
  const rank = (/** @type {Figure} */ { id, thinks }) => (id === state.agent?.id ? 2 : +thinks);
  return figures.sort((a, b) => rank(a) - rank(b));
}

/** The chosen agent's heat maps, by name. @returns {Map<string, number>} */
export function heatMaps() {
  return new Map(state.agent ? now("heats", state.agent.id) : []);
}

/** @param {CanvasRenderingContext2D} pen @param {number} width @param {number} height @returns {Scene} */
export function paint(pen, width, height) {
  Object.assign(camera, { width, height });
  aim();
  const figures = findFigures();
  const detailed = figures
    .filter(({ id, thinks }) => (settings.everyone && thinks) || id === state.agent?.id)
    .slice(-MOST_DETAILED);
  const maps = settings.heat === "" ? [] : [...heatMaps()];
  const map = maps.find(([name]) => name === settings.heat) ?? maps[0];
  const heat = map && readHeat(...map, camera);
  const scene = { pen, camera, land, figures, detailed, heat, marks: [] };
  drawGround(pen, land, camera);
  for (const layer of LAYERS.filter(({ title }) => !settings.hidden.has(title))) {
    pen.save();
    pen.lineJoin = "round";
    layer.draw(scene);
    pen.restore();
  }
  return scene;
}
