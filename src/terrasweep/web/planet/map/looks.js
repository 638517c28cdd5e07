// A look is one number for all that decides a cell's sprite. The cell's tint shows through that.

/** @import { Planet } from "../state/planet.js" */
import { HIDDEN, isCovered, isLand, UNKNOWN, WATER } from "../../kit/codes.js";
import { AROUND, CHUNK, tileKey, wrap } from "../../kit/grid.js";
import { TURFS } from "../../kit/paint/palette.js";
import { mix, pixelOf } from "../../kit/paint/pixels.js";
import { theme } from "../../kit/paint/themes.js";
import { GILDED, inksFor, TONES } from "../state/inks.js";
import { terrainOf } from "../state/regions.js";

/** Land's look is its code, plus this times its soil, plus `ORNAMENT` if it has one. So a bare code is plains. */
const SOIL = 16;
const ORNAMENT = 128;
/** Water's look is this, plus bit `i` when there is land at `AROUND[i]`. */
export const SHORE = 256;
/** A soil is a terrain's number or, all over a cleared district or country, this. */
export const CLEARED_SOIL = 5;

const TERRAINS = Int32Array.from(TURFS, pixelOf);
/** By terrain, how much of hidden land's colour is the terrain's, out of 256. The rest is the relief's. */
const TERRAIN_SHARES = Int32Array.of(84, 110, 100, 130, 150);

/** @type {(code: number, soil: number) => number} */
export const landLook = (code, soil) => code + soil * SOIL;

/** @type {(look: number) => { code: number, soil: number, hasOrnament: boolean }} */
export const partsOf = (look) => ({
  code: look % SOIL,
  soil: Math.floor((look % ORNAMENT) / SOIL),
  hasOrnament: look >= ORNAMENT,
});

/** @type {(x: number, y: number) => boolean} About one cell in five, in no pattern. */
function hasOrnament(x, y) {
  const mixed = Math.imul(x, 0x9e3779b1) ^ Math.imul(y, 0x85ebca6b);
  return Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) >>> 24 < 50;
}

/** The looks and tints of a planet's cells. */
export class Looks {
  /** The last region and district asked about, as neighbours mostly share theirs. */
  #region = -1;
  #district = -1;
  #gilding = 0;

  /** @param {Planet} planet */
  constructor({ chunks, countries, districts, geography }) {
    this.chunks = chunks;
    this.countries = countries;
    this.districts = districts;
    this.hasRelief = Boolean(geography.relief);
  }

  soilOf = terrainOf;

  /** For when a district or a country is cleared. */
  forget() {
    this.#region = -1;
  }

  /**
   * The mark of cleared land, and 0 for any other.
   * @param {number} region
   * @param {number} district
   */
  gildingOf(region, district) {
    if (region !== this.#region || district !== this.#district) {
      [this.#region, this.#district] = [region, district];
      const isCleared = this.districts.cleared.has(district) || this.countries.ofRegion(region)?.cleared;
      this.#gilding = isCleared ? GILDED + (district % TONES) : 0;
    }
    return this.#gilding;
  }

  /** The tint of the cell that `at` was last asked about: an opaque pixel, or 0 where it has not arrived. */
  tint = 0;

  /**
   * @param {number} column Wraps.
   * @param {number} y
   */
  at(column, y) {
    const { chunks, districts } = this;
    const x = wrap(column, chunks.grid.width);
    const key = tileKey(0, x >> 8, y >> 8);
    const code = chunks.codeAt(x, y);
    const chunk = code === UNKNOWN ? undefined : chunks.get(key);
    this.tint = 0;
    if (!chunk) return UNKNOWN;
    const index = (y % CHUNK) * CHUNK + (x % CHUNK);
    const inks = inksFor(theme.isDark);
    const ground = chunk.tints[index];
    if (code === WATER) {
      this.tint = inks.untouched(ground);
      return this.#shoreAt(x, y);
    }
    const region = chunk.regions[index];
    const gilding = this.gildingOf(region, districts.cleared.size ? (districts.numbersIn(key)?.[index] ?? 0) : 0);
    if (gilding) {
      const gold = inks.worked(gilding, ground);
      this.tint = isCovered(code) ? gold : mix(gold, inks.floor, inks.floorOverGold);
      return code + CLEARED_SOIL * SOIL + (code === HIDDEN ? ORNAMENT : 0);
    }
    const terrain = terrainOf(region);
    this.tint = isCovered(code)
      ? inks.untouched(mix(ground, TERRAINS[terrain], this.hasRelief ? TERRAIN_SHARES[terrain] : 230))
      : mix(inks.worked(0, ground), inks.floor, 100);
    return code + terrain * SOIL + (code === HIDDEN && hasOrnament(x, y) ? ORNAMENT : 0);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #shoreAt(x, y) {
    let look = SHORE;
    for (let i = 0; i < AROUND.length; i++) {
      if (isLand(this.chunks.codeAt(x + AROUND[i].x, y + AROUND[i].y))) look += 1 << i;
    }
    return look;
  }
}
