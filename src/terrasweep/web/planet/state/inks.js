// Colours the ground by what has been done to it. All three painters use this, so that the look holds from one to the next.
//
// A *tint* is the colour of untouched ground, with its lightness where alpha would be. Dug ground is parchment and cleared
// ground is gold, and that lightness embosses the relief on both. A *mark* is a cell's code, or one of those below.

/** @import { Rect } from "../../kit/grid.js" */
import { CHEST, DEFUSED, EXPLODED, FLAGGED, HIDDEN, MAX_NUMBER, WATER } from "../../kit/codes.js";
import { CHUNK } from "../../kit/grid.js";
import * as palette from "../../kit/paint/palette.js";
import { lightOf, mix, OPAQUE, pixelOf, ramp } from "../../kit/paint/pixels.js";

// The server writes these in progress tiles, and a test holds the two lists together.
export const PARTLY_DUG = 16;
export const PARTS = 4;
export const GILDED = 24;
export const TONES = 8;

/** @type {(pixel: number) => number} */
export const tintOf = (pixel) => (pixel & ~OPAQUE) | (lightOf(pixel) << 24);

const NIGHT = pixelOf(palette.NIGHT);
const GLINT = pixelOf("#fff6c8");
/** By tone, how far a district's gold leans to the light or, below 0, to copper. */
const LEANS = [0, 34, -26, 16, -44, 52, -12, 26];
const COPPER = pixelOf("#e07f12");

const DAYLIGHT = {
  dusk: 0,
  parchment: ramp({ 50: "#cdb27e", 140: "#f1e3ba", 185: "#fbf2d6", 235: "#f0ddac" }),
  trodden: "#dcb878",
  rim: "#6b3414",
  gold: ramp({ 40: "#8f4e08", 100: "#d9930f", 140: "#f7bf26", 180: "#ffd84d", 240: "#ffe98f" }),
  floor: "#f6e9c4",
  floorOverGold: 120,
};

/** @type {typeof DAYLIGHT} */
const DARK = {
  dusk: 128,
  parchment: ramp({ 50: "#1c140f", 140: "#33261c", 235: "#45342a" }),
  trodden: "#5a3c22",
  rim: "#f0a04b",
  gold: ramp({ 40: "#5c3205", 100: "#a86f0c", 140: "#cf9a1c", 180: "#e3b736", 240: "#f0d270" }),
  floor: "#241b15",
  floorOverGold: 185,
};

/** One theme's colours. */
export class Inks {
  /** By mark and then by lightness. */
  #table = new Int32Array((GILDED + TONES) << 8);

  /** @param {typeof DAYLIGHT} colours */
  constructor({ dusk, parchment, trodden, rim, gold, floor, floorOverGold }) {
    this.dusk = dusk;
    this.rim = pixelOf(rim);
    this.floor = pixelOf(floor);
    this.floorOverGold = floorOverGold;
    /** @type {(mark: number, colours: Int32Array, toward: number, share: number) => void} */
    const define = (mark, colours, toward, share) =>
      this.#table.set(
        colours.map((colour) => mix(colour, toward, share)),
        mark << 8,
      );
    for (let number = 0; number <= MAX_NUMBER; number++) {
      define(number, parchment, pixelOf(trodden), Math.min(number * 44, 256));
    }
    define(FLAGGED, parchment, pixelOf(palette.FLAG), 256);
    define(DEFUSED, parchment, pixelOf(palette.DEFUSED), 256);
    define(EXPLODED, parchment, pixelOf(palette.CRATER), 256);
    define(CHEST, parchment, pixelOf(palette.GOLD), 256);
    for (let part = 0; part < PARTS; part++) define(PARTLY_DUG + part, parchment, this.rim, 22 * (PARTS - part));
    for (const [tone, lean] of LEANS.entries()) define(GILDED + tone, gold, lean < 0 ? COPPER : GLINT, Math.abs(lean));
  }

  /** @param {number} tint Of hidden land or of water. */
  untouched(tint) {
    return this.dusk ? mix(tint, NIGHT, this.dusk) : tint | OPAQUE;
  }

  /**
   * @param {number} mark Neither hidden nor water.
   * @param {number} tint
   */
  worked(mark, tint) {
    return this.#table[(mark << 8) | (tint >>> 24)];
  }

  /**
   * Colours a part of a tile. Hidden land beside worked land is its rim, which shows a dig even on sand or ice.
   * @param {Int32Array} pixels
   * @param {Int32Array} tints
   * @param {Uint8Array} marks
   * @param {Rect} part
   */
  paint(pixels, tints, marks, { left, top, right, bottom }) {
    const table = this.#table;
    for (let y = top; y < bottom; y++) {
      const [row, north, south] = [y * CHUNK, y > 0 ? -CHUNK : 0, y < CHUNK - 1 ? CHUNK : 0];
      for (let i = row + left; i < row + right; i++) {
        const mark = marks[i];
        if (mark < HIDDEN) {
          pixels[i] = table[(mark << 8) | (tints[i] >>> 24)];
        } else if (mark === HIDDEN) {
          const west = marks[i > row ? i - 1 : i];
          const east = marks[i < row + CHUNK - 1 ? i + 1 : i];
          const sides = IS_DUG[west] + IS_DUG[east] + IS_DUG[marks[i + north]] + IS_DUG[marks[i + south]];
          const colour = this.untouched(tints[i]);
          pixels[i] = sides ? mix(colour, this.rim, RIM_SHARES[sides]) : colour;
        } else if (mark === WATER) {
          pixels[i] = this.untouched(tints[i]);
        } else {
          const colour = table[(mark << 8) | (tints[i] >>> 24)];
          const isEdge = mark >= GILDED && (marks[i > row ? i - 1 : i] !== mark || marks[i + north] !== mark);
          pixels[i] = isEdge ? mix(colour, GLINT, 130) : colour;
        }
      }
    }
  }
}

const IS_DUG = Uint8Array.from({ length: 256 }, (_, mark) => Number(![HIDDEN, FLAGGED, WATER].includes(mark)));
/** By how many of its sides are dug. A lone hidden cell is no edge, and keeps more of its own colour. */
const RIM_SHARES = Uint8Array.of(0, 160, 170, 120, 50);

/** @type {Inks[]} */
const made = [];

/** @type {(isDark: boolean) => Inks} */
export function inksFor(isDark) {
  made[Number(isDark)] ??= new Inks(isDark ? DARK : DAYLIGHT);
  return made[Number(isDark)];
}
