/** @import { Point } from "../../kit/grid.js" */
/** @import { Planet } from "./planet.js" */
import { isLand } from "../../kit/codes.js";
import { StoredValue } from "../../kit/storage.js";

const STEPS = [-6, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 6];
/** Settling a border takes moves on its far side, and those do not change the goal. */
const NEAR = STEPS.flatMap((y) => STEPS.map((x) => ({ x, y })));

/** The country that the player is working on: the last one chosen or dug in. */
export class Quest {
  /** @type {StoredValue<string>} */
  #memory;
  #id;

  /** @param {Planet} planet */
  constructor(planet) {
    this.planet = planet;
    this.#memory = new StoredValue("localStorage", `country/${planet.memoryName}`);
    this.#id = this.#memory.read();
  }

  get country() {
    return this.#id ? this.planet.countries.byId(this.#id) : undefined;
  }

  /** @param {string} id */
  choose(id) {
    if (id !== this.#id) this.#memory.write(id);
    this.#id = id;
  }

  /** @param {Point} cell Where a move was made. */
  follow({ x, y }) {
    const current = this.country;
    if (current && !current.cleared && NEAR.some((step) => this.#countryAt(x + step.x, y + step.y) === current)) return;
    const country = this.#countryAt(x, y);
    if (country) this.choose(country.id);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #countryAt(x, y) {
    const { chunks, countries } = this.planet;
    return isLand(chunks.codeAt(x, y)) ? countries.ofRegion(chunks.regionAt(x, y)) : undefined;
  }
}
