// A look is one number for all that decides a cell's sprite. The cell's tint shows through that.

/** @import { Planet } from "../state/planet.js" */
/** @import { Gilding } from "./gilding.js" */
import { HIDDEN, isCovered, isLand, MAX_NUMBER, UNKNOWN, WATER } from "../../kit/codes.js";
import { AROUND, CHUNK, tileKey, wrap } from "../../kit/grid.js";
import { TURFS } from "../../kit/paint/palette.js";
import { mix, noiseAt, pixelOf } from "../../kit/paint/pixels.js";
import { theme } from "../../kit/paint/themes.js";
import { inksFor } from "../state/inks.js";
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
const TERRAIN_SHARES = [100, 120, 116, 130, 140];
/** From this zoom the terrains have all of their shares. They come in by degrees, so that the mid view leads into this one. */
const TERRAIN_ZOOM = 16;
/** How many hidden cells out of 256 have an ornament. */
const ORNAMENTED = 56;

/** @type {(look: number) => { code: number, soil: number, hasOrnament: boolean }} */
export const partsOf = (look) => ({
  code: look % SOIL,
  soil: Math.floor((look % ORNAMENT) / SOIL),
  hasOrnament: look >= ORNAMENT,
});

/** The dark theme's light numbers would not show on gold, so there they are engraved. */
const ENGRAVED = Array.from({ length: MAX_NUMBER }, () => "#3d2403");

/** @type {(isGold: boolean) => string[]} The colours of 1 to 8. */
export const numbersOn = (isGold) => (isGold && theme.isDark ? ENGRAVED : theme.numbers);

/** The looks and tints of a planet's cells. */
export class Looks {
  /** The tint of the cell that `at` was last asked about: an opaque pixel, or 0 where it has not arrived. */
  tint = 0;
  #shares = new Int32Array(TURFS.length);

  /**
   * @param {Planet} planet
   * @param {Gilding} gilding
   */
  constructor({ chunks, geography }, gilding) {
    this.chunks = chunks;
    this.gilding = gilding;
    this.hasRelief = Boolean(geography.relief);
  }

  /** @param {number} zoom CSS pixels a cell. */
  setZoom(zoom) {
    const strength = Math.min(zoom / TERRAIN_ZOOM, 1);
    // With no relief the tints are the terrains' already, but for the mid view's dark borders.
    this.#shares.set(TERRAIN_SHARES.map((share) => (this.hasRelief ? share * strength : 230)));
  }

  /**
   * @param {number} column Wraps.
   * @param {number} y
   */
  at(column, y) {
    const { chunks, gilding } = this;
    const x = wrap(column, chunks.grid.width);
    const key = tileKey(0, x >> 8, y >> 8);
    const code = chunks.codeAt(column, y);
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
    const mark = gilding.isEmpty ? 0 : gilding.markOf(region, gilding.districtsIn(key)[index]);
    if (mark) {
      const gold = inks.gilded(mark, ground, index);
      this.tint = isCovered(code) ? gold : inks.gildedFloor(mark, gold);
      return code + CLEARED_SOIL * SOIL + (code === HIDDEN ? ORNAMENT : 0);
    }
    const terrain = terrainOf(region);
    this.tint = isCovered(code)
      ? inks.untouched(mix(ground, TERRAINS[terrain], this.#shares[terrain]))
      : mix(inks.dug(ground), inks.floor, inks.floorOverParchment);
    return code + terrain * SOIL + (code === HIDDEN && noiseAt(x, y) < ORNAMENTED ? ORNAMENT : 0);
  }

  /**
   * @param {number} column Wraps.
   * @param {number} y
   */
  isGold(column, y) {
    const look = this.gilding.isEmpty ? UNKNOWN : this.at(column, y);
    return look < SHORE && partsOf(look).soil === CLEARED_SOIL;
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
