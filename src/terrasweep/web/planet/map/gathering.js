// Gathers cleared places into groups, for one zoom. Places are only ever added, so each is looked at once.

/** @import { Point, Size } from "../../kit/grid.js" */
import { AROUND, eastward, wrap } from "../../kit/grid.js";

/** @typedef {Point & { land_cells: number }} Place */
/** @typedef {Point & { count: number }} Group At its first place. */
/** @typedef {{ cells: number, groups: Group[] }} Square */

const BLOCK_OF_NINE = [{ x: 0, y: 0 }, ...AROUND];

export class Gathering {
  /** @type {Map<number, Square>} */
  #squares = new Map();
  /** @type {Group[]} */
  #groups = [];
  /** @type {{ mostCells: number, groups: Group[] } | null} */
  #small = null;
  #taken = 0;
  #columns;

  /**
   * @param {Size} grid
   * @param {number} reach How many cells from a group a place can be, and join it.
   */
  constructor(grid, reach) {
    this.grid = grid;
    this.reach = reach;
    this.#columns = Math.max(Math.floor(grid.width / reach), 3);
  }

  /**
   * The groups with little cleared land in and around them, the largest first.
   * @param {Place[]} places Those of the last call, and then any new ones.
   * @param {number} mostCells
   */
  smallGroups(places, mostCells) {
    for (; this.#taken < places.length; this.#taken++) this.#add(places[this.#taken]);
    if (this.#small?.mostCells !== mostCells) {
      /** @type {(group: Group) => number} */
      const cellsAround = (group) => this.#around(group).reduce((sum, { cells }) => sum + cells, 0);
      const groups = this.#groups.filter((group) => cellsAround(group) <= mostCells);
      this.#small = { mostCells, groups: groups.sort((a, b) => b.count - a.count) };
    }
    return this.#small.groups;
  }

  /** @param {Place} place */
  #add(place) {
    const key = this.#keyOf(place, BLOCK_OF_NINE[0]);
    const square = this.#squares.get(key) ?? { cells: 0, groups: [] };
    this.#squares.set(key, square);
    square.cells += place.land_cells;
    this.#small = null;
    /** @type {(group: Group) => boolean} */
    const isNear = ({ x, y }) => eastward(x, place.x, this.grid) ** 2 + (y - place.y) ** 2 <= this.reach ** 2;
    for (const step of BLOCK_OF_NINE) {
      const near = this.#squares.get(this.#keyOf(place, step))?.groups.find(isNear);
      if (!near) continue;
      near.count++;
      return;
    }
    const group = { x: place.x, y: place.y, count: 1 };
    square.groups.push(group);
    this.#groups.push(group);
  }

  /** @param {Point} cell */
  #around(cell) {
    return BLOCK_OF_NINE.flatMap((step) => this.#squares.get(this.#keyOf(cell, step)) ?? []);
  }

  /**
   * @param {Point} cell
   * @param {Point} step In squares.
   */
  #keyOf({ x, y }, step) {
    const column = wrap(Math.floor((x * this.#columns) / this.grid.width) + step.x, this.#columns);
    return (Math.floor(y / this.reach) + step.y) * this.#columns + column;
  }
}
