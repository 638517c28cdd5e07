// Colours the ground by what has been done to it. All three painters use this, so that the look holds from one to the next.
//
// A *tint* is the colour of untouched ground, with its lightness where alpha would be. Dug ground is parchment and cleared
// ground is gold or a team's colour, and that lightness embosses the relief on both. A *mark* is a cell's code, or one of those below.

/** @import { Rect } from "../../kit/grid.js" */
import { CHEST, DEFUSED, EXPLODED, FLAGGED, HIDDEN, MAX_NUMBER, WATER } from "../../kit/codes.js";
import { CHUNK, clamp } from "../../kit/grid.js";
import * as palette from "../../kit/paint/palette.js";
import { lightOf, mix, noiseAt, OPAQUE, pixelOf, ramp } from "../../kit/paint/pixels.js";

// The server writes these in progress tiles, and a test holds the two lists together.
export const PARTLY_DUG = 16;
export const PARTS = 4;
export const GILDED = 24;
export const TONES = 8;

/** By a team's `colour`. None is like gold, parchment or the sea, and the first few differ most. */
export const TEAM_COLOURS =
  "#f0493e #3f8cff #b45cf5 #12d6b0 #ff6fc0 #ff6f14 #a3d13a #35d3ff #8579ff #e0326f #17b84e #b8c2d6".split(" ");
const HELD = GILDED + TONES;
/** How far a team's districts lean to white, so that one shows beside the next. */
const HELD_LEANS = [0, 26, 12, 38];

/** @type {(colour: number, district: number) => number} The mark of a team's land. `colour` counts from 1. */
export const heldMark = (colour, district) => HELD + (colour - 1) * HELD_LEANS.length + (district % HELD_LEANS.length);

/** @type {(pixel: number) => number} */
export const tintOf = (pixel) => (pixel & ~OPAQUE) | (lightOf(pixel) << 24);

const NIGHT = pixelOf(palette.NIGHT);
const GLINT = pixelOf("#fff6c8");
/** By tone, how far a district's gold leans to the light or, below 0, to copper. */
const LEANS = [0, 30, -24, 14, -40, 44, -12, 22];
const WHITE = pixelOf(palette.WHITE);
const COPPER = pixelOf("#cf8214");

/** For each pixel of a tile, what gold adds to its lightness: slanting bands of light, a grain, and a few glints. */
const SHEEN = Int8Array.from({ length: CHUNK ** 2 }, (_, i) => {
  const [x, y] = [i % CHUNK, Math.floor(i / CHUNK)];
  const [turn, noise] = [(2 * Math.PI * (x + y)) / CHUNK, noiseAt(y, x)];
  return 13 * Math.sin(turn) + 7 * Math.sin(3 * turn) + (noise > 252 ? 44 : noise / 32 - 4);
});

/** Shares are out of 256. From close up, open cells are mixed with a floor, so that their numbers can be read. */
const DAYLIGHT = {
  dusk: 0,
  parchment: ramp({ 50: "#cdb27e", 140: "#f1e3ba", 185: "#fbf2d6", 235: "#f5e5bb" }),
  trodden: "#dcb878",
  rim: "#6b3414",
  rimOverPartlyDug: 50,
  gold: ramp({ 30: "#7a4708", 90: "#c48812", 130: "#e8b426", 165: "#f8d246", 200: "#ffe884", 255: "#fff8d0" }),
  floor: "#f6e9c4",
  floorOverParchment: 110,
  goldFloor: "#f6e9c4",
  floorOverGold: 120,
  heldFloor: "#fffaf0",
};

/** @type {typeof DAYLIGHT} */
const DARK = {
  dusk: 128,
  parchment: ramp({ 50: "#3c2114", 140: "#74401f", 185: "#8a4d25", 235: "#7a4220" }),
  trodden: "#9c5c2c",
  rim: "#ffb866",
  rimOverPartlyDug: 190,
  gold: ramp({ 30: "#4d2b05", 90: "#96650e", 130: "#c0901e", 165: "#d8b03a", 200: "#e9cd6e", 255: "#f7ebb8" }),
  floor: "#1f1814",
  floorOverParchment: 205,
  goldFloor: "#d2a326",
  floorOverGold: 150,
  heldFloor: "#cfc9c4",
};

/** One theme's colours. */
export class Inks {
  /** By mark and then by lightness. */
  #table = new Int32Array(heldMark(TEAM_COLOURS.length + 1, 0) << 8);

  /** @param {typeof DAYLIGHT} colours */
  constructor({ dusk, parchment, trodden, rim, rimOverPartlyDug, gold, ...floors }) {
    this.dusk = dusk;
    this.rim = pixelOf(rim);
    this.floor = pixelOf(floors.floor);
    this.floorOverParchment = floors.floorOverParchment;
    this.goldFloor = pixelOf(floors.goldFloor);
    this.floorOverGold = floors.floorOverGold;
    this.heldFloor = pixelOf(floors.heldFloor);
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
    for (let part = 0; part < PARTS; part++)
      define(PARTLY_DUG + part, parchment, this.rim, Math.round(rimOverPartlyDug / (1 + part)));
    for (const [tone, lean] of LEANS.entries()) define(GILDED + tone, gold, lean < 0 ? COPPER : GLINT, Math.abs(lean));
    for (const [index, colour] of TEAM_COLOURS.entries()) {
      const own = palette.blend(colour, palette.NIGHT, dusk / 640);
      const shades = ramp({
        0: palette.blend(own, palette.NIGHT, 0.6),
        130: own,
        255: palette.blend(own, palette.WHITE, 0.6),
      });
      for (const [tone, lean] of HELD_LEANS.entries()) define(heldMark(index + 1, tone), shades, WHITE, lean);
    }
  }

  /** @param {number} tint Of hidden land or of water. */
  untouched(tint) {
    return this.dusk ? mix(tint, NIGHT, this.dusk) : tint | OPAQUE;
  }

  /** @param {number} tint */
  dug(tint) {
    return this.#table[tint >>> 24];
  }

  /**
   * @param {number} mark From `GILDED` on.
   * @param {number} tint
   * @param {number} index The pixel's, in its tile.
   */
  gilded(mark, tint, index) {
    // Ice is far lighter than forest, and would be too pale to pass for gold.
    const light = Math.min(tint >>> 24, 70 + (tint >>> 25));
    return this.#table[(mark << 8) | clamp(light + SHEEN[index], 0, 255)];
  }

  /**
   * An open cell of cleared land, from close up.
   * @param {number} mark
   * @param {number} gilded
   */
  gildedFloor(mark, gilded) {
    return mark < HELD ? mix(gilded, this.goldFloor, this.floorOverGold) : mix(gilded, this.heldFloor, 150);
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
        if (mark === HIDDEN) {
          const west = marks[i > row ? i - 1 : i];
          const east = marks[i < row + CHUNK - 1 ? i + 1 : i];
          const sides = IS_DUG[west] + IS_DUG[east] + IS_DUG[marks[i + north]] + IS_DUG[marks[i + south]];
          const colour = this.untouched(tints[i]);
          pixels[i] = sides ? mix(colour, this.rim, RIM_SHARES[sides]) : colour;
        } else if (mark === WATER) {
          pixels[i] = this.untouched(tints[i]);
        } else if (mark < GILDED) {
          pixels[i] = table[(mark << 8) | (tints[i] >>> 24)];
        } else {
          const colour = this.gilded(mark, tints[i], i);
          const isEdge = marks[i > row ? i - 1 : i] !== mark || marks[i + north] !== mark;
          pixels[i] = isEdge ? mix(colour, GLINT, 110) : colour;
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
