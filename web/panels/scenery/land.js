// The world's map at a tick: its cells or its waypoints.

import { formatNumber } from "../../app/format.js";
import { boundsOf, PLANES } from "./camera.js";
import { point } from "./channels.js";

/** @import { Vec, WorldTrack } from "../../film/types.js" */
/** @import { Bounds } from "./camera.js" */
/** @import { MapHead } from "./channels.js" */

/** A cell's look has these in its lowest two bits, under a material or a cost in hundredths. */
export const [AIR, SOLID, WATER, LADDER] = [0, 1, 2, 3];
export const [WALL, OPAQUE] = [1, 2];

/** @type {MapHead} */
const NONE = { kind: "none", size: [0, 0, 0], chunk: 1 };

export class Land {
  head = NONE;
  /** Looks, along x, then y, then z. */
  cells = new Uint32Array();
  /** The cells that have changed since they were last painted: the first, and one past the last. */
  stale = [Infinity, 0];
  /** @type {Map<number, {at: Vec, links: number[]}>} */
  waypoints = new Map();
  /** @type {Map<number, number[]>} */
  #chunks = new Map();

  /** Returns whether it is another kind or size of map. @param {WorldTrack} world @param {number} tick */
  update(world, tick) {
    /** @type {MapHead} */
    const head = world.get("map", 0, tick) ?? NONE;
    if (head === this.head) return false;
    const other = head.kind !== this.head.kind || String(head.size) !== String(this.head.size);
    this.head = head;
    if (other) {
      this.cells = new Uint32Array(head.size[0] * head.size[1] * head.size[2]);
      this.#chunks.clear();
    }
    for (const [number, runs] of world.all("cells", tick))
      if (this.#chunks.get(number) !== runs) this.#unpack(number, runs);
    this.waypoints.clear();
    for (const [number, chunk] of world.all("waypoints", tick))
      for (const [index, node] of chunk.entries())
        if (node)
          this.waypoints.set(number * head.chunk + index, {
            at: point(node[0]),
            links: node.slice(1),
          });
    return other;
  }

  /** @param {number} number @param {number[]} runs */
  #unpack(number, runs) {
    this.#chunks.set(number, runs);
    const first = number * this.head.chunk;
    let next = first;
    for (let i = 0; i < runs.length; i += 2) this.cells.fill(runs[i + 1], next, (next += runs[i]));
    this.stale = [Math.min(this.stale[0], first), Math.max(this.stale[1], next)];
  }

  /** The steps in `cells` along each axis. */
  get strides() {
    return [1, this.head.size[0], this.head.size[0] * this.head.size[1]];
  }

  /** Of the cell at a point, or undefined outside. A grid ignores z. @param {Vec} at */
  look(at) {
    const [width, length, height] = this.head.size;
    const [x, y] = [Math.round(at[0]), Math.round(at[1])];
    const z = this.head.kind === "grid" ? 0 : Math.round(at[2]);
    const inside = x >= 0 && y >= 0 && z >= 0 && x < width && y < length && z < height;
    return inside ? this.cells[(z * length + y) * width + x] : undefined;
  }

  /** @param {Vec} at */
  blocksSight(at) {
    const look = this.look(at) ?? 0;
    return this.head.kind === "grid" ? !!(look & OPAQUE) : (look & 3) === SOLID;
  }

  /** @param {number} look */
  describe(look) {
    if (this.head.kind === "voxels") {
      const kind = ["air", "solid", "water", "ladder"][look & 3];
      return look >> 2 ? `${kind}, material ${look >> 2}` : kind;
    }
    if (look & WALL) return look & OPAQUE ? "wall" : "clear wall";
    const cost = look >> 2 === 100 ? "" : `, cost ${formatNumber((look >> 2) / 100)}`;
    return (look & OPAQUE ? "opaque floor" : "floor") + cost;
  }

  /** @returns {Bounds | undefined} */
  bounds() {
    if (this.waypoints.size) return boundsOf([...this.waypoints.values()].map(({ at }) => at));
    if (!this.cells.length) return undefined;
    const most = /** @type {Vec} */ (this.head.size.map((side) => side - 0.5));
    return { least: [-0.5, -0.5, -0.5], most };
  }

  /**
   * Voxels are best seen along the axis in which their passages are one cell thick, as those of a
   * game seen from the side are in y. Without such passages, from the top.
   */
  bestPlane() {
    const { cells, strides } = this;
    const { size } = this.head;
    const thin = [0, 0, 0];
    const step = cells.length > 1e6 ? 17 : 1;
    for (let index = 0; index < cells.length; index += step) {
      if ((cells[index] & 3) === SOLID) continue;
      for (let axis = 0; axis < 3; axis++) {
        const along = Math.floor(index / strides[axis]) % size[axis];
        const before = along === 0 || (cells[index - strides[axis]] & 3) === SOLID;
        const after =
          along === size[axis] - 1
            ? axis < 2 || !along
            : (cells[index + strides[axis]] & 3) === SOLID;
        thin[axis] += Number(before && after);
      }
    }
    return PLANES[thin.lastIndexOf(Math.max(...thin))];
  }
}
