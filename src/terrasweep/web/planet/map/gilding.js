// Which cells are gold: those of cleared districts and of cleared countries. A team's are in its colour instead.

/** @import { Rect } from "../../kit/grid.js" */
/** @import { Planet } from "../state/planet.js" */
import { CHUNK } from "../../kit/grid.js";
import { GILDED, heldMark, TONES } from "../state/inks.js";
import { countryOf } from "../state/regions.js";

/** Stands in for a chunk's districts until they come, and on a map that has none. */
const NO_DISTRICTS = new Uint16Array(CHUNK ** 2);

export class Gilding {
  /** Whether nothing is cleared. */
  isEmpty = true;
  /** By number, 1 for those that are cleared. Painters ask of every cell, for which a Map is too slow. */
  #ofDistricts = new Uint8Array(2 ** 16);
  #ofCountries;
  /** @type {WeakMap<Uint16Array, Map<number, Rect>>} */
  #boxes = new WeakMap();
  #districts;

  /** @param {Planet} planet */
  constructor({ districts, countries }) {
    this.#districts = districts;
    this.#ofCountries = new Uint8Array(countries.atlas.length + 1);
    districts.newlyCleared.on((ids) => {
      for (const id of ids) this.#ofDistricts[id] = 1;
      this.isEmpty = false;
    });
    const numbers = new Map(countries.atlas.map(({ id }, index) => [id, index + 1]));
    countries.cleared.on((cleared) => {
      for (const { id } of cleared) this.#ofCountries[numbers.get(id) ?? 0] = 1;
      this.isEmpty = false;
    });
  }

  /** @param {number} key */
  districtsIn(key) {
    return this.#districts.numbersIn(key) ?? NO_DISTRICTS;
  }

  /**
   * The mark of a land cell that is gold, and 0 for any other.
   * @param {number} region
   * @param {number} district
   */
  markOf(region, district) {
    if (!(this.#ofDistricts[district] | this.#ofCountries[countryOf(region)])) return 0;
    const colour = this.#districts.colours?.[district];
    return colour ? heldMark(colour, district) : GILDED + (district % TONES);
  }

  /**
   * Where in a chunk some districts lie, so that only that much is painted again.
   * @param {number} key
   * @param {number[]} ids
   */
  partsOf(key, ids) {
    const numbers = this.districtsIn(key);
    const boxes = this.#boxes.get(numbers) ?? boxesOf(numbers);
    this.#boxes.set(numbers, boxes);
    return ids.flatMap((id) => boxes.get(id) ?? []);
  }
}

/** @type {(numbers: Uint16Array) => Map<number, Rect>} */
function boxesOf(numbers) {
  /** @type {Map<number, Rect>} */
  const boxes = new Map();
  for (let y = 0; y < CHUNK; y++) {
    for (let left = 0, right = 1; left < CHUNK; left = right++) {
      const number = numbers[y * CHUNK + left];
      while (right < CHUNK && numbers[y * CHUNK + right] === number) right++;
      const box = boxes.get(number) ?? { left, top: y, right, bottom: y };
      box.left = Math.min(box.left, left);
      box.right = Math.max(box.right, right);
      box.bottom = y + 1;
      boxes.set(number, box);
    }
  }
  return boxes;
}
