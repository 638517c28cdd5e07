/** @import { Point } from "../core/grid.js" */
/** @import { Planet } from "./planet.js" */
import { isLand } from "../core/codes.js";
import { Keepsake } from "./keepsake.js";

/** The country that the player is working on: the last one chosen or dug in. */
export class Quest {
  /** @type {Keepsake<string>} */
  #memory;
  #id;

  /** @param {Planet} planet */
  constructor(planet) {
    this.planet = planet;
    this.#memory = new Keepsake("localStorage", `country/${planet.memoryName}`);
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
    const { chunks, countries } = this.planet;
    const country = isLand(chunks.codeAt(x, y)) && countries.ofRegion(chunks.regionAt(x, y));
    if (country) this.choose(country.id);
  }
}
