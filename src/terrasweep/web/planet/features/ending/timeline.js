// Says when each district falls in a timelapse. The first ones fall one by one, and then the pace rises.

/** @import { Point } from "../../../kit/grid.js" */

/** @typedef {Point & { id: number, stars: number, land_cells: number }} District `x` and `y` are its heart. */

const FIRST_FALL_SECONDS = 0.8;
const LONGEST_SECONDS = 18;
/** How long the falls take grows by this much whenever the districts double. */
const SECONDS_A_DOUBLING = 1.3;
/** About how long the second district waits for the first, however many follow. */
const FIRST_GAP_SECONDS = 0.5;

export class Timeline {
  /**
   * @param {District[]} districts In the order in which they fell. There is at least one.
   * @param {number} mapDistricts How many the map has.
   */
  constructor(districts, mapDistricts) {
    const seconds = Math.min(SECONDS_A_DOUBLING * Math.log2(districts.length), LONGEST_SECONDS);
    const later = districts.length - 1;
    const laterCells = districts.slice(1).reduce((sum, { land_cells: cells }) => sum + cells, 0);
    const power = Math.min(Math.log(seconds / FIRST_GAP_SECONDS) / Math.log(later + 1), 1);
    this.districts = districts;
    /** By turn. */
    this.times = new Float32Array(districts.length).fill(FIRST_FALL_SECONDS);
    /** By district number. */
    this.timesById = new Float32Array(mapDistricts + 1).fill(Infinity);
    for (let turn = 1, cells = 0; turn <= later; turn++) {
      cells += districts[turn].land_cells;
      // Area counts as well as number, or the huge districts of ice and desert would be gone in a blink.
      this.times[turn] += seconds * ((turn / later + cells / laterCells) / 2) ** power;
    }
    for (const [turn, { id }] of districts.entries()) this.timesById[id] = this.times[turn];
    /** When the last district falls. */
    this.end = this.times[later];
  }

  /**
   * How many districts have fallen by a time.
   * @param {number} seconds
   */
  fallenBy(seconds) {
    let [low, high] = [0, this.times.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.times[middle] <= seconds) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
