// The planet's countries, and how far each is cleared.

/** @import { Point, Size } from "../../kit/grid.js" */
/** @import { Balance, CountryRow, Outline } from "../../kit/net/wire.js" */
import { Emitter } from "../../kit/events.js";
import { eastward } from "../../kit/grid.js";
import { progressOf } from "./areas.js";
import { countryOf } from "./regions.js";

/** @typedef {CountryRow & Outline} Country */

/** On the shared world, others may have left little of a first country. */
const STARTERS_MOST_PROGRESS = 0.5;

export class Countries {
  /** @type {Emitter<[countries: Country[]]>} More countries turn out to be cleared, whether that is news or not. */
  cleared = new Emitter();
  clearedCount = 0;
  /** @type {Map<string, Country>} */
  #known = new Map();
  /** @type {Country[] | null} */
  #all = null;
  #outlines;

  /**
   * @param {Outline[]} atlas In the order in which regions number the countries.
   * @param {Balance["first_country"]} starter
   */
  constructor(atlas, starter) {
    this.starter = starter;
    this.atlas = atlas;
    this.#outlines = new Map(atlas.map((outline) => [outline.id, outline]));
  }

  /** @returns {readonly Country[]} By name. */
  get all() {
    this.#all ??= this.atlas.map(({ id }) => this.#known.get(id)).filter((country) => country !== undefined);
    return this.#all;
  }

  /** @param {string} id */
  byId(id) {
    return this.#known.get(id);
  }

  /** @param {number} region */
  ofRegion(region) {
    return this.#known.get(this.atlas[countryOf(region) - 1]?.id);
  }

  /**
   * Takes rows in any order, since progress only rises. Returns the countries that they turn cleared.
   * @param {CountryRow[]} rows
   */
  merge(rows) {
    const cleared = [];
    for (const row of rows) {
      const [outline, before] = [this.#outlines.get(row.id), this.#known.get(row.id)];
      if (!outline || before?.cleared || (before && row.revealed < before.revealed)) continue;
      const country = { ...outline, ...row };
      this.#known.set(row.id, country);
      this.#all = null;
      if (row.cleared) cleared.push(country);
    }
    this.clearedCount += cleared.length;
    if (cleared.length) this.cleared.emit(cleared);
    return cleared;
  }

  /** Countries to begin with, those in one piece and the smallest first. */
  get starters() {
    const { least_cells: leastCells, most_cells: mostCells, most_pieces: mostPieces } = this.starter;
    return this.all
      .filter((country) => progressOf(country) <= STARTERS_MOST_PROGRESS && country.pieces <= mostPieces)
      .filter(({ land_cells: cells }) => cells >= leastCells && cells <= mostCells)
      .sort((a, b) => a.pieces - b.pieces || a.land_cells - b.land_cells);
  }

  /**
   * A country to go on with: near, and not much work.
   * @param {Point} from
   * @param {Size} grid
   * @returns {Country | undefined}
   */
  nextFrom(from, grid) {
    /** @type {(country: Country) => number} */
    const cost = (country) =>
      Math.hypot(eastward(from.x, country.heart[0], grid), from.y - country.heart[1]) +
      country.land_cells * (1 - progressOf(country));
    const open = this.all.filter(({ cleared }) => !cleared);
    const worthwhile = open.filter(({ land_cells: cells }) => cells >= this.starter.least_cells);
    return (worthwhile.length ? worthwhile : open).sort((a, b) => cost(a) - cost(b))[0];
  }
}
