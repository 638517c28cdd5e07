// Turns a chunk's rivers and towns into pixel art. Each cell that has any gets a *stamp* of 16×16 dots.

/** @import { Rect } from "../../../kit/grid.js" */
/** @import { Line, Town } from "./lines.js" */
import { CHUNK, clamp } from "../../../kit/grid.js";
import { linesNear, RIVER } from "./lines.js";

/**
 * @typedef {object} Stamps
 * @property {Uint16Array} places For each cell, the number of its stamp, from 1. It is 0 for none.
 * @property {Uint8Array} dots The stamps, each row by row. A dot is 0 or one of the inks.
 */

const DOTS = 16;
/** In the order of the tints in `decor.js`: none, water, a ripple, a roof, a wall, its shaded side, and a window. */
const INKS = ".~-^o:#";

/** Each stands on the cell's twelfth row, from its fourth column. */
const HOUSES = [
  `...^^^^^^.
   ..^o^^^^^^
   .^ooo^^^^^
   ^ooooo^^^^
   .ooooo::::
   .oo#oo:#::
   .oo#oo::::`,
  `......::..
   .^^^^^^^^.
   ^^^^^^^^^^
   ^^^^^^^^^^
   .oooooooo.
   .o##oo#oo.
   .ooooo#oo.`,
  `..^^......
   .^^^^.....
   ^^^^^^....
   .ooo:^^^^.
   .o#o:^^^^^
   .ooo:oooo.
   .o#o:o##o.
   .o#o:oooo.`,
];
const TOWERS = [
  `^^^^^^....
   ooooo:....
   o#o#o:....
   ooooo:^^^^
   o#o#o:ooo:
   ooooo:o#o:
   o#o#o:ooo:
   ooooo:o#o:
   oo#oo:ooo:`,
  `......^...
   ....^^^^^.
   ....oooo:.
   ....o##o:.
   ^^^^oooo:.
   ooo:o##o:.
   o#o:oooo:.
   ooo:o##o:.
   o#o:oooo:.
   ooo:oooo:.`,
];

/** @type {(x: number, y: number) => number} From 0 to 1, in no pattern. */
function chanceAt(x, y) {
  const mixed = Math.imul(x, 0x2c1b3c6d) ^ Math.imul(y, 0x297a2d39);
  return (Math.imul(mixed ^ (mixed >>> 13), 0x5bd1e995) >>> 0) / 2 ** 32;
}

/** @type {(tile: { lines: Line[], towns: Town[] }, chunk: Rect) => Stamps | null} Gives null if no cell has one. */
export function stampsOf({ lines, towns }, chunk) {
  const places = new Uint16Array(CHUNK ** 2);
  const stamps = [new Uint8Array(DOTS ** 2)];

  /** @type {(x: number, y: number) => Uint8Array | null} */
  function stampAt(x, y) {
    if (x < chunk.left || x >= chunk.right || y < chunk.top || y >= chunk.bottom) return null;
    const index = (y - chunk.top) * CHUNK + x - chunk.left;
    places[index] ||= stamps.push(new Uint8Array(DOTS ** 2)) - 1;
    return stamps[places[index]];
  }

  /** @type {(x: number, y: number, radius: number) => void} All three in dots. */
  function pour(x, y, radius) {
    for (let row = Math.ceil(y - radius - 0.5); row + 0.5 <= y + radius; row++) {
      for (let column = Math.ceil(x - radius - 0.5); column + 0.5 <= x + radius; column++) {
        if (Math.hypot(column + 0.5 - x, row + 0.5 - y) > radius) continue;
        const stamp = stampAt(column >> 4, row >> 4);
        if (stamp)
          stamp[(row & 15) * DOTS + (column & 15)] = INKS.indexOf(
            chanceAt((column + row) >> 2, row) < 0.08 ? "-" : "~",
          );
      }
    }
  }

  for (const { kind, start, points } of linesNear(lines, chunk, 1)) {
    if (kind !== RIVER) continue;
    // Even the greatest is under half a cell wide, so that no cell looks like water.
    const radius = clamp(1.2 - start * 0.09, 1.5, 3.7);
    for (let at = 2; at < points.length; at += 2) {
      const [x, y, toX, toY] = points.subarray(at - 2, at + 2).map((cell) => cell * DOTS);
      const steps = Math.ceil(Math.hypot(toX - x, toY - y));
      for (let step = 0; step <= steps; step++)
        pour(x + ((toX - x) * step) / steps, y + ((toY - y) * step) / steps, radius);
    }
  }

  for (const [townX, townY, reach] of towns) {
    for (let y = townY - reach; y <= townY + reach; y++) {
      for (let x = townX - reach; x <= townX + reach; x++) {
        const far = Math.hypot(x - townX, y - townY) / (reach + 0.5);
        const isBuilt = far === 0 || (far < 1 && chanceAt(x, y) < 0.62 - 0.5 * far);
        const stamp = isBuilt && stampAt(x, y);
        if (!stamp || (far > 0 && stamp.some(Boolean))) continue;
        const pictures = reach > 1 && far < 0.4 ? TOWERS : HOUSES;
        build(stamp, pictures[Math.floor(chanceAt(y, x) * pictures.length)]);
      }
    }
  }

  const dots = new Uint8Array(stamps.length * DOTS ** 2);
  for (const [at, stamp] of stamps.entries()) dots.set(stamp, at * DOTS ** 2);
  return stamps.length > 1 ? { places, dots } : null;
}

/** @type {(stamp: Uint8Array, picture: string) => void} */
function build(stamp, picture) {
  picture.split(/\s+/).forEach((row, y, rows) => {
    [...row].forEach((ink, x) => {
      if (ink !== ".") stamp[(12 - rows.length + y) * DOTS + 3 + x] = INKS.indexOf(ink);
    });
  });
}
