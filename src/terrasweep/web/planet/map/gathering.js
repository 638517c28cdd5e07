// Gathers cleared places into groups, for one zoom. Places are only ever added, so each is looked at once.

/** @import { Point, Size } from "../../kit/grid.js" */
import { AROUND, eastward, wrap } from "../../kit/grid.js";

/** @typedef {Point & { land_cells: number, id?: number }} Place A district has an id. */
/** @typedef {Point & { count: number, places: Place[] }} Group At its first place. */

const BLOCK_OF_NINE = [{ x: 0, y: 0 }, ...AROUND];

export class Gathering {
  /** @type {Map<number, number>} The cleared land in each square. A square is at least `reach` wide. */
  #cells = new Map();
  /** @type {Map<number, Group[]>} By square. */
  #groups = new Map();
  /** @type {{ group: Group, squares: number[] }[]} In the order in which they began, with the squares around each. */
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
    this.#small = this.#small.filter(({ squares }) => this.#isSmall(squares));
    this.#sorted = this.#small.map(({ group }) => group).sort((a, b) => b.count - a.count);
    return this.#sorted;
  }

  /** @param {Place} place */
  #add(place) {
    const own = this.#squareOf(place, BLOCK_OF_NINE[0]);
    const cells = (this.#cells.get(own) ?? 0) + place.land_cells;
    this.#cells.set(own, cells);
    // On a well cleared Earth most places end here, which keeps a change of zoom quick.
    if (cells > this.mostCells) return;
    const squares = this.#squaresAround(place);
    if (!this.#isSmall(squares)) return;
    /** @type {(group: Group) => boolean} */
    const isNear = ({ x, y }) => eastward(x, place.x, this.grid) ** 2 + (y - place.y) ** 2 <= this.reach ** 2;
    let group;
    for (const square of squares) group ??= this.#groups.get(square)?.find(isNear);
    if (!group) {
      group = { x: place.x, y: place.y, count: 0, places: [] };
      this.#groups.set(own, [...(this.#groups.get(own) ?? []), group]);
      this.#small.push({ group, squares });
    }
    group.count = group.places.push(place);
  }

  /** @param {number[]} squares */
  #isSmall(squares) {
    return squares.reduce((sum, square) => sum + (this.#cells.get(square) ?? 0), 0) <= this.mostCells;
  }

  /** @param {Point} cell */
  #squaresAround(cell) {
    return BLOCK_OF_NINE.map((step) => this.#squareOf(cell, step));
  }

  /**
   * @param {Point} cell
   * @param {Point} step In squares.
   */
  #squareOf({ x, y }, step) {
    const column = wrap(Math.floor((x * this.#columns) / this.grid.width) + step.x, this.#columns);
    return (Math.floor(y / this.reach) + step.y) * this.#columns + column;
  }
}
