// A look is one number for all that decides a cell's sprite.

/** @import { ChunkStore } from "../state/chunks.js" */
/** @import { Countries } from "../state/countries.js" */
import { HIDDEN, isLand, UNKNOWN, WATER } from "../../kit/codes.js";
import { AROUND, wrap } from "../../kit/grid.js";
import { CLEARED_SOIL } from "../../kit/paint/palette.js";
import { terrainOf } from "../state/regions.js";

/** Land's look is its code, plus this times its soil, plus `ORNAMENT` if it has one. So a bare code is plains. */
const SOIL = 16;
const ORNAMENT = 128;
/** Water's look is this, plus bit `i` when there is land at `AROUND[i]`. */
export const SHORE = 256;

/** @type {(code: number, soil: number) => number} */
export const landLook = (code, soil) => code + soil * SOIL;

/** @type {(look: number) => { code: number, soil: number, hasOrnament: boolean }} */
export const partsOf = (look) => ({
  code: look % SOIL,
  soil: Math.floor((look % ORNAMENT) / SOIL),
  hasOrnament: look >= ORNAMENT,
});

/** @type {(x: number, y: number) => boolean} About one cell in six, in no pattern. */
function hasOrnament(x, y) {
  const mixed = Math.imul(x, 0x9e3779b1) ^ Math.imul(y, 0x85ebca6b);
  return Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) >>> 24 < 42;
}

/** The looks of a planet's cells. */
export class Looks {
  /** The last region asked about, as neighbours mostly share theirs. */
  #region = -1;
  #soil = 0;

  /**
   * @param {ChunkStore} chunks
   * @param {Countries} countries
   */
  constructor(chunks, countries) {
    this.chunks = chunks;
    this.countries = countries;
  }

  /** For when a country is cleared. */
  forget() {
    this.#region = -1;
  }

  /** @param {number} region */
  soilOf(region) {
    if (region !== this.#region) {
      this.#region = region;
      this.#soil = this.countries.ofRegion(region)?.cleared ? CLEARED_SOIL : terrainOf(region);
    }
    return this.#soil;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  at(x, y) {
    const { chunks } = this;
    const code = chunks.codeAt(x, y);
    if (code === UNKNOWN) return code;
    if (code !== WATER) {
      const soil = this.soilOf(chunks.regionAt(x, y));
      const isOrnate = code === HIDDEN && (soil === CLEARED_SOIL || hasOrnament(wrap(x, chunks.grid.width), y));
      return landLook(code, soil) + (isOrnate ? ORNAMENT : 0);
    }
    let look = SHORE;
    for (let i = 0; i < AROUND.length; i++) {
      if (isLand(chunks.codeAt(x + AROUND[i].x, y + AROUND[i].y))) look += 1 << i;
    }
    return look;
  }
}
