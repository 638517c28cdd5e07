// Gathers cleared places into groups, for one zoom. Places are only ever added, so each is looked at once.

/** @import { Point, Size } from "../../kit/grid.js" */
import { AROUND, eastward, wrap } from "../../kit/grid.js";

/** @typedef {Point & { land_cells: number }} Place */
/** @typedef {Point & { count: number }} Group At its first place. */
/** @typedef {{ cells: number, groups: Group[] }} Square `cells` counts the cleared land in it and in the eight around it. */

const BLOCK_OF_NINE = [{ x: 0, y: 0 }, ...AROUND];

export class Gathering {
  /** @type {Map<number, Square>} Each is at least `reach` wide. */
  #squares = new Map();
  /** @type {{ group: Group, square: Square }[]} */
  #small = [];
  /** @type {Group[]} */
  #sorted = [];
  #taken = 0;
  #columns;

  /**
   * @param {Size} grid
   * @param {number} reach How many cells from a group a place can be, and join it.
   * @param {number} mostCells A group is small until more than this is cleared in and around it.
   */
  constructor(grid, reach, mostCells) {
    this.grid = grid;
    this.reach = reach;
    this.mostCells = mostCells;
    this.#columns = Math.max(Math.floor(grid.width / reach), 3);
  }

  /**
   * The small groups, those of the most places first.
   * @param {Place[]} places Those of the last call, and then any new ones.
   */
  smallGroups(places) {
    if (this.#taken === places.length) return this.#sorted;
    while (this.#taken < places.length) this.#add(places[this.#taken++]);
    this.#small = this.#small.filter(({ square }) => square.cells <= this.mostCells);
    this.#sorted = this.#small.map(({ group }) => group).sort((a, b) => b.count - a.count);
    return this.#sorted;
  }

  /** @param {Place} place */
  #add(place) {
    const [column, row] = [Math.floor((place.x * this.#columns) / this.grid.width), Math.floor(place.y / this.reach)];
    /** @type {(group: Group) => boolean} */
    const isNear = ({ x, y }) => eastward(x, place.x, this.grid) ** 2 + (y - place.y) ** 2 <= this.reach ** 2;
    let group;
    for (const step of BLOCK_OF_NINE) {
      const square = this.#squareAt(column + step.x, row + step.y);
      square.cells += place.land_cells;
      group ??= square.groups.find(isNear);
    }
    if (!group) {
      const square = this.#squareAt(column, row);
      group = { x: place.x, y: place.y, count: 0 };
      square.groups.push(group);
      this.#small.push({ group, square });
    }
    group.count++;
  }

  /**
   * @param {number} column Wraps.
   * @param {number} row
   */
  #squareAt(column, row) {
    const key = row * this.#columns + wrap(column, this.#columns);
    let square = this.#squares.get(key);
    if (!square) {
      square = { cells: 0, groups: [] };
      this.#squares.set(key, square);
    }
    return square;
  }
}
