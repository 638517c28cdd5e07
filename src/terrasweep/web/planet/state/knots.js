// The knots, where crews are stuck. There can be ten thousand.

/** @import { Point, Size } from "../../kit/grid.js" */
/** @import { DistrictKnots } from "../../kit/net/wire.js" */
import { Emitter } from "../../kit/events.js";
import { eastward, neighboursOf, wrap } from "../../kit/grid.js";

/** @typedef {Point & { district: number }} Knot At a hidden cell, which may be a mine, beside the numbers that matter. */

/** A knot that comes this near to one that goes is the same one, whose cell has been played. */
const SHIFT_CELLS = 2;

export class Knots {
  changed = new Emitter();
  /** @type {Emitter<[knots: Knot[]]>} Logic can go on there, by a move or by a new ability. */
  untied = new Emitter();
  /** @type {Map<number, Knot[]>} */
  #byDistrict = new Map();
  /** @type {Map<number, Knot>} */
  #byCell = new Map();
  /** @type {Knot[] | null} */
  #all = null;

  /** @param {Size} grid */
  constructor(grid) {
    this.grid = grid;
  }

  get count() {
    return this.#byCell.size;
  }

  /** @returns {readonly Knot[]} It is the same array until they change. */
  get all() {
    this.#all ??= [...this.#byCell.values()];
    return this.#all;
  }

  /** @param {Point} cell Its column wraps. */
  at(cell) {
    return this.#byCell.get(this.keyOf(cell));
  }

  /**
   * The knot on a cell or beside it.
   * @param {Point} cell
   */
  touching(cell) {
    return this.count ? [cell, ...neighboursOf(cell)].map((near) => this.at(near)).find(Boolean) : undefined;
  }

  /** @type {(cell: Point) => number} */
  keyOf = ({ x, y }) => y * this.grid.width + wrap(x, this.grid.width);

  /** @type {(a: Point, b: Point) => number} In cells, the shorter way round. */
  distance = (a, b) => Math.hypot(eastward(a.x, b.x, this.grid), a.y - b.y);

  /** @type {(from: Point, isWanted?: (knot: Knot) => boolean) => Knot | undefined} */
  nearest = (from, isWanted = () => true) => {
    let [best, least] = [-1, Infinity];
    for (const [i, knot] of this.all.entries()) {
      const distance = this.distance(from, knot);
      if (distance < least && isWanted(knot)) [best, least] = [i, distance];
    }
    return this.all[best];
  };

  /** @param {DistrictKnots[]} rows All that there are. Those that have gone are no news. */
  reset(rows) {
    this.#byDistrict.clear();
    this.#byCell.clear();
    this.#replace(rows);
  }

  /** @param {DistrictKnots[]} rows Each has all of one district's. */
  merge(rows) {
    if (rows.length === 0) return;
    const before = rows.flatMap(([district]) => this.#byDistrict.get(district) ?? []);
    const known = new Set(before.map(this.keyOf));
    const fresh = this.#replace(rows).filter((knot) => !known.has(this.keyOf(knot)));
    const freshKeys = new Set(fresh.map(this.keyOf));
    const steps = Array.from({ length: 2 * SHIFT_CELLS + 1 }, (_, i) => i - SHIFT_CELLS);
    /** @type {(knot: Knot) => boolean} */
    const hasShifted = ({ x, y }) =>
      steps.some((south) => steps.some((east) => freshKeys.has(this.keyOf({ x: x + east, y: y + south }))));
    const gone = before.filter((knot) => !this.at(knot) && !hasShifted(knot));
    if (gone.length) this.untied.emit(gone);
  }

  /** @param {DistrictKnots[]} rows */
  #replace(rows) {
    const added = rows.flatMap(([district, cells]) => {
      for (const knot of this.#byDistrict.get(district) ?? []) this.#byCell.delete(this.keyOf(knot));
      const knots = cells.map(([x, y]) => ({ x, y, district }));
      for (const knot of knots) this.#byCell.set(this.keyOf(knot), knot);
      if (knots.length) this.#byDistrict.set(district, knots);
      else this.#byDistrict.delete(district);
      return knots;
    });
    this.#all = null;
    this.changed.emit();
    return added;
  }
}
