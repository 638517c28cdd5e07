// Tints rivers, houses and the borders of districts into the close view's cells, as they are composed.
// Flags, mines and chests are left as they are, and so is every pixel of a digit.

/** @import { Point, Rect } from "../../../kit/grid.js" */
/** @import { Band } from "../../../kit/paint/close.js" */
/** @import { Frame } from "../../../kit/paint/frame.js" */
/** @import { Planet } from "../../state/planet.js" */
/** @import { Stamps } from "./stamps.js" */
import { HIDDEN, MAX_NUMBER } from "../../../kit/codes.js";
import { CHUNK, tileKey, withinSides, wrap } from "../../../kit/grid.js";
import { toPixel } from "../../../kit/paint/palette.js";
import { theme } from "../../../kit/paint/themes.js";
import { numbersOn } from "../../map/looks.js";

/** @typedef {[pixel: number, share: number]} Tint The share is out of 256. */

const DOTS = 16;

/** @type {(list: string) => Tint[]} Each is a colour and its opacity, as in CSS. */
const tintsOf = (list) => list.split(" ").map((tint) => [toPixel(tint), Number.parseInt(tint.slice(7), 16)]);

/**
 * By a stamp's inks: none, water, a ripple, a roof, a wall, its shaded side, and a window. Behind a number there is only water, about as
 * light as the ground.
 */
const DAY = {
  hidden: tintsOf("#00000000 #3f9be0b0 #bfe6ffb0 #6e4638b8 #fff4dca8 #b8a48ca8 #4a3a36a0"),
  empty: tintsOf("#00000000 #8cc8f0c0 #d6efffc0 #a8583cb0 #d8bc90a0 #a88c68a0 #5a403490"),
  number: tintsOf("#00000000 #bce4fcd0 #bce4fcd0"),
  border: tintsOf("#4a23408c")[0],
};
const NIGHT = {
  hidden: tintsOf("#00000000 #2c6ca4b0 #5c9cccb0 #241a1cb0 #8c887c98 #58544c98 #ffd878d0"),
  empty: tintsOf("#00000000 #1c4468c0 #2c5c84c0 #7a4c40b0 #5c544cb0 #443c38b0 #d8b060c0"),
  number: tintsOf("#00000000 #0c2848d0 #0c2848d0"),
  border: tintsOf("#e58fc650")[0],
};

/** @type {(pixel: number, tint: number, share: number) => number} Two channels at a time. */
function mixed(pixel, tint, share) {
  const outer = ((pixel & 0xff00ff) * (256 - share) + (tint & 0xff00ff) * share) >>> 8;
  const inner = ((pixel >>> 8) & 0xff00ff) * (256 - share) + ((tint >>> 8) & 0xff00ff) * share;
  return (outer & 0xff00ff) | (inner & 0xff00ff00);
}

export class Decor {
  /**
   * @param {Pick<Planet, "chunks" | "districts">} planet
   * @param {(key: number) => Stamps | null | undefined} stampsIn
   * @param {(x: number, y: number) => boolean} isGold Gold is light in every theme, and takes the day's tints.
   */
  constructor({ chunks, districts }, stampsIn, isGold) {
    this.isGold = isGold;
    this.chunks = chunks;
    this.districts = districts;
    this.stampsIn = stampsIn;
  }

  /**
   * @param {Band} band
   * @param {Frame} frame
   */
  paint(band, frame) {
    const { rect } = band;
    const [west, east] = [frame.cellOf(rect.left), frame.cellOf(rect.right - 1) + 1].map((x) =>
      withinSides(x, frame.grid),
    );
    const [north, south] = [
      Math.max(frame.cellOf(rect.top), 0),
      Math.min(frame.cellOf(rect.bottom - 1) + 1, frame.grid.height),
    ];
    for (let top = north, bottom = 0; top < south; top = bottom) {
      bottom = Math.min(top - (top % CHUNK) + CHUNK, south);
      for (let left = west, right = 0; left < east; left = right) {
        right = Math.min(left - wrap(left, CHUNK) + CHUNK, east);
        this.#paintInChunk(band, frame, { left, top, right, bottom });
      }
    }
  }

  /**
   * @param {Band} band
   * @param {Frame} frame
   * @param {Rect} cells
   */
  #paintInChunk(band, frame, { left, top, right, bottom }) {
    const { chunks, districts } = this;
    const key = tileKey(0, Math.floor(wrap(left, frame.grid.width) / CHUNK), Math.floor(top / CHUNK));
    if (!chunks.get(key)) return;
    const [stamps, numbers] = [this.stampsIn(key), districts.numbersIn(key)];
    const line = Math.max(1, Math.round(frame.scale / 13));
    for (let y = top; y < bottom; y++) {
      for (let x = left, index = (y % CHUNK) * CHUNK + wrap(left, CHUNK); x < right; x++, index++) {
        if (stamps?.places[index]) {
          const cell = { x, y, code: chunks.codeAt(x, y), isGold: this.isGold(x, y) };
          stamp(band, frame, cell, stamps.dots, stamps.places[index]);
        }
        const own = numbers?.[index];
        if (!own) continue;
        const toEast = (index + 1) % CHUNK ? numbers[index + 1] : districts.numberAt({ x: x + 1, y });
        const toSouth = index + CHUNK < CHUNK ** 2 ? numbers[index + CHUNK] : districts.numberAt({ x, y: y + 1 });
        if (toEast === own && toSouth === own) continue;
        const cellRight = frame.edge(x + 1);
        const cellBottom = frame.edge(y + 1);
        const tints = theme.isDark && !this.isGold(x, y) ? NIGHT : DAY;
        if (toEast && toEast !== own) shade(band, cellRight - line, frame.edge(y), cellRight, cellBottom, tints.border);
        if (toSouth && toSouth !== own)
          shade(band, frame.edge(x), cellBottom - line, cellRight, cellBottom, tints.border);
      }
    }
  }
}

/** @type {(band: Band, left: number, top: number, right: number, bottom: number, tint: Tint) => void} */
function shade({ pixels, stride, rect }, left, top, right, bottom, [tint, share]) {
  const [first, end] = [Math.max(left, rect.left) - rect.left, Math.min(right, rect.right) - rect.left];
  for (let y = Math.max(top, rect.top); y < Math.min(bottom, rect.bottom); y++) {
    const row = (y - rect.top) * stride;
    for (let at = row + first; at < row + end; at++) pixels[at] = mixed(pixels[at], tint, share);
  }
}

/** @type {(band: Band, frame: Frame, cell: Point & { code: number, isGold: boolean }, dots: Uint8Array, place: number) => void} */
function stamp({ pixels, stride, rect }, frame, { x, y, code, isGold }, dots, place) {
  if (code > HIDDEN) return;
  const isNumber = code > 0 && code <= MAX_NUMBER;
  const tints = (theme.isDark && !isGold ? NIGHT : DAY)[isNumber ? "number" : code === HIDDEN ? "hidden" : "empty"];
  const digit = isNumber ? pixelOf(numbersOn(isGold)[code - 1]) : 0;
  const [left, top] = [frame.edge(x), frame.edge(y)];
  const [width, height] = [frame.edge(x + 1) - left, frame.edge(y + 1) - top];
  const [first, end] = [Math.max(rect.left - left, 0), Math.min(rect.right - left, width)];
  for (let row = Math.max(rect.top - top, 0); row < Math.min(rect.bottom - top, height); row++) {
    const from = (place * DOTS + Math.floor(((row + 0.5) * DOTS) / height)) * DOTS;
    const to = (top + row - rect.top) * stride + left - rect.left;
    for (let column = first; column < end; column++) {
      const ink = dots[from + Math.floor(((column + 0.5) * DOTS) / width)];
      if (ink === 0 || ink >= tints.length || pixels[to + column] >>> 0 === digit) continue;
      pixels[to + column] = mixed(pixels[to + column], tints[ink][0], tints[ink][1]);
    }
  }
}

/** @type {Record<string, number>} */
const PIXELS = {};
/** @type {(colour: string) => number} */
function pixelOf(colour) {
  PIXELS[colour] ??= toPixel(colour);
  return PIXELS[colour];
}
