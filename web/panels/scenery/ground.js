// Paints what lies under the agents: cells, waypoints, or with no map a ruled sheet.

import { formatNumber } from "../../app/format.js";
import { colour, series } from "../../app/theme.js";
import { AIR, LADDER, OPAQUE, SOLID, WALL, WATER } from "./land.js";

/** @import { Camera } from "./camera.js" */
/** @import { Land } from "./land.js" */

/** How many cells behind the slice show through its air. */
const DEPTH_SEEN = 6;

const sheet = document.createElement("canvas");
const sheetPen = /** @type {CanvasRenderingContext2D} */ (sheet.getContext("2d"));
let painted = "";

/** The looks in the picture, with their colours. @type {Map<number, string>} */
export const swatches = new Map();

/** Of two variables. @param {string} base @param {string} other @param {number} share of that */
function mix(base, other, share) {
  const part = (/** @type {string} */ name, /** @type {number} */ at) =>
    parseInt(colour(name).slice(at, at + 2), 16);
  const parts = [1, 3, 5].map((at) => part(base, at) * (1 - share) + part(other, at) * share);
  return `#${parts.map((each) => Math.round(each).toString(16).padStart(2, "0")).join("")}`;
}

/** @param {number} look */
function gridColour(look) {
  if (look & WALL) return colour(look & OPAQUE ? "map-solid" : "map-water");
  const dearness = Math.log2((look >> 2) / 100);
  const share = Math.min(Math.abs(dearness) ** 0.5 * 0.22, 0.7);
  return mix(
    look & OPAQUE ? "map-cover" : "map-floor",
    dearness > 0 ? "series-7" : "series-4",
    share,
  );
}

/** Air has as its material how far behind it something is, or 0. @param {number} look */
function voxelColour(look) {
  const [kind, material] = [look & 3, look >> 2];
  if (kind === AIR) return mix("map-sky", "map-floor", material && 1 - (material - 1) / DEPTH_SEEN);
  if (kind === WATER) return colour("map-water");
  if (kind === LADDER) return colour("map-ladder");
  return mix("map-solid", series(material * 3 + 4), material ? 0.6 : 0);
}

/** As the bytes of a pixel. @param {string} hex */
function pixelOf(hex) {
  const bytes = [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
  return new Uint32Array(Uint8Array.of(...bytes, 255).buffer)[0];
}

/** A pixel for each cell of these rows of the slice. @param {Land} land @param {Camera} camera @param {number} first @param {number} end */
function paintRows(land, { plane, slice = 0 }, first, end) {
  const { cells, strides, head } = land;
  const image = sheetPen.createImageData(sheet.width, end - first);
  const pixels = new Uint32Array(image.data.buffer);
  const voxels = head.kind === "voxels";
  const behind = plane.behind * strides[plane.depth];
  const layers = plane.behind > 0 ? head.size[plane.depth] - 1 - slice : slice;
  const grounded = plane.depth === 2 && layers < DEPTH_SEEN ? layers + 1 : 0;
  /** @param {number} index */
  function airAt(index) {
    for (let depth = 1; depth <= Math.min(layers, DEPTH_SEEN); depth++)
      if ((cells[index + depth * behind] & 3) === SOLID) return depth << 2;
    return grounded << 2;
  }
  /** @type {Map<number, number>} */
  const palette = new Map();
  let [last, pixel, at] = [-1, 0, 0];
  for (let row = first; row < end; row++) {
    let index = slice * strides[plane.depth] + row * strides[plane.down];
    for (let column = 0; column < image.width; column++, index += strides[plane.across]) {
      const air = voxels && (cells[index] & 3) === AIR;
      const look = air ? airAt(index) : cells[index];
      if (look !== last && !palette.has(look)) {
        const hex = voxels ? voxelColour(look) : gridColour(look);
        palette.set(look, pixelOf(hex));
        if (!air) swatches.set(look, hex);
      }
      if (look !== last) [last, pixel] = [look, palette.get(look) ?? 0];
      pixels[at++] = pixel;
    }
  }
  sheetPen.putImageData(image, 0, first);
}

/** An edit of a grid repaints only its rows. @param {Land} land @param {Camera} camera */
function refreshSheet(land, camera) {
  const { size, kind } = land.head;
  const [width, height] = [size[camera.plane.across], size[camera.plane.down]];
  const key = [kind, size, camera.plane.depth, camera.slice, colour("map-solid")].join();
  const [first, end] = land.stale;
  if (key !== painted || (end && kind === "voxels")) {
    Object.assign(sheet, { width, height });
    swatches.clear();
    paintRows(land, camera, 0, height);
  } else if (end) paintRows(land, camera, first / width, end / width);
  painted = key;
  land.stale = [Infinity, 0];
}

/** @param {CanvasRenderingContext2D} pen @param {Land} land @param {Camera} camera */
function drawCells(pen, land, camera) {
  refreshSheet(land, camera);
  const [x, y] = camera.toScreen([-0.5, -0.5, -0.5]);
  pen.save();
  pen.translate(x, y);
  pen.scale(camera.scale, camera.scale * camera.plane.sign);
  pen.imageSmoothingEnabled = camera.scale * devicePixelRatio < 1;
  pen.drawImage(sheet, 0, 0);
  pen.restore();
  if (camera.scale < 12) return;
  pen.save();
  pen.beginPath();
  pen.rect(x, y, sheet.width * camera.scale, sheet.height * camera.scale * camera.plane.sign);
  pen.clip();
  pen.fillStyle = colour("map-rule");
  const hair = 1 / devicePixelRatio;
  for (let at = x % camera.scale; at < camera.width; at += camera.scale)
    pen.fillRect(Math.round(at / hair) * hair, 0, hair, camera.height);
  for (let at = y % camera.scale; at < camera.height; at += camera.scale)
    pen.fillRect(0, Math.round(at / hair) * hair, camera.width, hair);
  pen.restore();
}

/** Lines at round coordinates. @param {CanvasRenderingContext2D} pen @param {Camera} camera */
function drawRuling(pen, camera) {
  const decade = 10 ** Math.floor(Math.log10(50 / camera.scale));
  const step = decade * ([1, 2, 5].find((each) => each * decade * camera.scale >= 50) ?? 10);
  const corners = [camera.toWorld(0, 0), camera.toWorld(camera.width, camera.height)];
  [camera.plane.across, camera.plane.down].forEach((axis, upright) => {
    const first = Math.ceil(Math.min(corners[0][axis], corners[1][axis]) / step);
    for (let i = 0; i * step * camera.scale < (upright ? camera.height : camera.width); i++) {
      const value = (first + i) * step;
      const at = Math.round(camera.toScreen([value, value, value])[upright]);
      pen.fillStyle = colour("line");
      if (upright) pen.fillRect(0, at, camera.width, 1);
      else pen.fillRect(at, 0, 1, camera.height);
      pen.fillStyle = colour("muted");
      if (at > 24) pen.fillText(formatNumber(value), upright ? 3 : at + 3, upright ? at - 7 : 8);
    }
  });
}

/** A link that has no way back is dashed. @param {CanvasRenderingContext2D} pen @param {Land} land @param {Camera} camera */
function drawWaypoints(pen, { waypoints }, camera) {
  const [links, oneWay, nodes] = [new Path2D(), new Path2D(), new Path2D()];
  for (const [number, from] of waypoints) {
    const [x, y] = camera.toScreen(from.at);
    nodes.rect(x - 2.5, y - 2.5, 5, 5);
    for (const other of from.links) {
      const to = waypoints.get(other);
      const both = to?.links.includes(number);
      if (!to || (both && other < number)) continue;
      (both ? links : oneWay).moveTo(x, y);
      (both ? links : oneWay).lineTo(...camera.toScreen(to.at));
    }
  }
  pen.strokeStyle = pen.fillStyle = colour("line-strong");
  pen.stroke(links);
  pen.fill(nodes);
  pen.setLineDash([4, 3]);
  pen.stroke(oneWay);
  pen.setLineDash([]);
}

/** @param {CanvasRenderingContext2D} pen @param {Land} land @param {Camera} camera */
export function drawGround(pen, land, camera) {
  if (land.cells.length) return drawCells(pen, land, camera);
  swatches.clear();
  painted = "";
  drawRuling(pen, camera);
  drawWaypoints(pen, land, camera);
}
