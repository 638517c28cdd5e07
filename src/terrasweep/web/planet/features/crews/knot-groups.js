// Gathers knots that would lie on top of each other from afar.

/** @import { Knot } from "../../state/knots.js" */

/** @typedef {Knot & { count: number }} Group At its first knot. */

const SIZES_KEPT = 4;

export class KnotGroups {
  /** @type {Map<number, Group[]>} By the side of a square. */
  #bySide = new Map();
  /** @type {readonly Knot[]} */
  #knots = [];

  /**
   * One group for each square that has knots. The side is rounded, so that a zoom gathers afresh only now and then.
   * @param {readonly Knot[]} knots The same array, for as long as they do not change.
   * @param {number} cells About how wide a square is.
   */
  of(knots, cells) {
    if (knots !== this.#knots || this.#bySide.size > SIZES_KEPT) this.#bySide.clear();
    this.#knots = knots;
    const side = 2 ** Math.max(Math.round(Math.log2(cells)), 0);
    const groups = this.#bySide.get(side) ?? gather(knots, side);
    this.#bySide.set(side, groups);
    return groups;
  }
}

/** @type {(knots: readonly Knot[], side: number) => Group[]} */
function gather(knots, side) {
  /** @type {Map<number, Group>} */
  const squares = new Map();
  for (const { x, y, district } of knots) {
    const key = Math.floor(y / side) * 2 ** 17 + Math.floor(x / side);
    const group = squares.get(key);
    if (group) group.count++;
    else squares.set(key, { x, y, district, count: 1 });
  }
  return [...squares.values()];
}
