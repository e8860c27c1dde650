// Which part of the world the map shows, and from which side.

/** @import { Vec } from "../../film/types.js" */

/**
 * The axes that run across the screen and down it, and the one that is looked along. `sign` is -1
 * where the second runs upwards, and `behind` is the way of the third that leads from the viewer.
 * @typedef {{title: string, across: number, down: number, depth: number, sign: number, behind: number}} Plane
 * @typedef {{least: Vec, most: Vec}} Bounds
 */

/** By the axis of their depth. @type {Plane[]} */
export const PLANES = [
  { title: "End (y, z)", across: 1, down: 2, depth: 0, sign: -1, behind: -1 },
  { title: "Side (x, z)", across: 0, down: 2, depth: 1, sign: -1, behind: 1 },
  { title: "Top (x, y)", across: 0, down: 1, depth: 2, sign: 1, behind: -1 },
];

const [MARGIN, LEAST_SCALE, MOST_SCALE] = [28, 1e-4, 1e4];

/** @param {Vec[]} points at least one @returns {Bounds} */
export function boundsOf(points) {
  const extreme = (/** @type {(a: number, b: number) => number} */ pick) =>
    /** @type {Vec} */ (
      [0, 1, 2].map((axis) => points.reduce((a, p) => pick(a, p[axis]), points[0][axis]))
    );
  return { least: extreme(Math.min), most: extreme(Math.max) };
}

export class Camera {
  plane = PLANES[2];
  /** @type {Vec} */
  centre = [0, 0, 0];
  /** Pixels to a unit. */
  scale = 1;
  width = 0;
  height = 0;
  /** The layer of voxels that is shown, along the plane's depth. @type {number | undefined} */
  slice;

  /** @param {Vec} at @returns {[number, number]} */
  toScreen(at) {
    const { across, down, sign } = this.plane;
    return [
      this.width / 2 + (at[across] - this.centre[across]) * this.scale,
      this.height / 2 + (at[down] - this.centre[down]) * this.scale * sign,
    ];
  }

  /** @param {number} x @param {number} y */
  toWorld(x, y) {
    const { across, down, depth, sign } = this.plane;
    const at = /** @type {Vec} */ ([...this.centre]);
    at[across] += (x - this.width / 2) / this.scale;
    at[down] += ((y - this.height / 2) / this.scale) * sign;
    at[depth] = this.slice ?? 0;
    return at;
  }

  /** @param {Vec} at @param {number} [margin] in pixels outside the edge */
  shows(at, margin = 0) {
    const [x, y] = this.toScreen(at);
    return x > -margin && y > -margin && x < this.width + margin && y < this.height + margin;
  }

  /** 1 on the slice, less near it, and 0 far from it. @param {Vec} at */
  presence(at) {
    const away = this.slice === undefined ? 0 : Math.abs(at[this.plane.depth] - this.slice);
    return away < 0.75 ? 1 : away < 12 ? 0.35 : 0;
  }

  /** Moves the picture. @param {number} x @param {number} y */
  pan(x, y) {
    this.centre = this.toWorld(this.width / 2 - x, this.height / 2 - y);
  }

  /** Keeps what is under a point of the screen there. @param {number} factor */
  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const held = this.toWorld(x, y);
    this.scale = Math.max(LEAST_SCALE, Math.min(this.scale * factor, MOST_SCALE));
    const [nowX, nowY] = this.toScreen(held);
    this.pan(x - nowX, y - nowY);
  }

  /** @param {Bounds} bounds */
  fit({ least, most }) {
    const fitting = (/** @type {number} */ room, /** @type {number} */ axis) =>
      Math.max(room - 2 * MARGIN, room / 2) / (most[axis] - least[axis] || 1e-9);
    const { across, down } = this.plane;
    const scale = Math.min(fitting(this.width, across), fitting(this.height, down));
    this.scale = scale > MOST_SCALE ? 20 : Math.max(scale, LEAST_SCALE);
    this.centre = /** @type {Vec} */ (least.map((low, axis) => (low + most[axis]) / 2));
  }

  /** Moves no further than it must to leave no empty room beside the bounds. @param {Bounds} bounds */
  keepWithin({ least, most }) {
    const { across, down } = this.plane;
    for (const [axis, room] of [
      [across, this.width],
      [down, this.height],
    ]) {
      const half = Math.min((room / 2 - MARGIN) / this.scale, (most[axis] - least[axis]) / 2);
      this.centre[axis] = Math.max(
        least[axis] + half,
        Math.min(this.centre[axis], most[axis] - half),
      );
    }
  }
}
