// Makes what the painters show of the ground, in the tile worker: a far tile's picture, and a chunk's tints.
// A map with no relief gets the colours of its terrains.

/** @import { Chunk } from "./codec.js" */
/** @import { Inks } from "./inks.js" */
/** @import { Ground, Picture } from "./relief.js" */
import { HIDDEN, WATER } from "../../kit/codes.js";
import { AROUND, CHUNK, clamp, WHOLE_CHUNK } from "../../kit/grid.js";
import { CRATER, SEA, TURFS } from "../../kit/paint/palette.js";
import { mix, pixelOf } from "../../kit/paint/pixels.js";
import { withGrain } from "./grain.js";
import { GILDED, heldMark, tintOf } from "./inks.js";
import { isBorder, terrainOf } from "./regions.js";
import { ALL_LAND, emptyGround } from "./relief.js";

const PLAIN_SEA = pixelOf(SEA);
const TERRAINS = TURFS.map(pixelOf);
const BORDER = pixelOf(CRATER);
const UNTOUCHED = new Uint8Array(CHUNK ** 2).fill(HIDDEN);
/** By coast, how much of a pixel's colour is its land's. A speck of land gets more than its share, so that it shows. */
const LAND_SHARES = Int32Array.from({ length: ALL_LAND + 1 }, (_, coast) => coast && 64 + (192 * coast) / ALL_LAND);
/** A dig with at most this many pixels in a square of 25 is too small to see. */
const MOST_IN_A_SPECK = 9;
/** Above this level a district is so few pixels that a tone of its own would be noise. */
export const LAST_TONED_LEVEL = 3;

/** @type {(picture: Picture) => Ground} From one of the server's PNG tiles, whose sea is clear. */
export function plainGround({ pixels }) {
  const ground = emptyGround();
  ground.sea.fill(PLAIN_SEA);
  pixels.forEach((pixel, i) => {
    ground.tints[i] = tintOf(pixel);
    ground.coast[i] = pixel < 0 ? ALL_LAND : 0;
  });
  return ground;
}

/**
 * Gives a tile's gold the colours of the teams that hold it. A far pixel has the number of only one of its districts,
 * so where that has no colour it takes a neighbour's, or every territory would have a golden fringe.
 * @type {(marks: Uint8Array, numbers: Uint16Array, colours: Uint8Array, level: number) => void}
 */
export function markTerritory(marks, numbers, colours, level) {
  const steps = level ? [0, -1, 1, -CHUNK, CHUNK] : [0];
  for (let i = 0; i < marks.length; i++) {
    if (marks[i] < GILDED) continue;
    for (const step of steps) {
      const number = numbers[i + step];
      if (!colours[number] || Math.abs(((i + step) % CHUNK) - (i % CHUNK)) > 1) continue;
      marks[i] = heldMark(colours[number], level > LAST_TONED_LEVEL ? 0 : number);
      break;
    }
  }
}

/** @type {(marks: Uint8Array) => Uint8Array} Grows each speck of digging by a pixel all round, for the far levels. */
export function withSpecksGrown(marks) {
  const grown = marks.slice();
  for (let i = 0; i < marks.length; i++) {
    if (marks[i] === HIDDEN || marks[i] >= GILDED || !isSpeck(marks, i % CHUNK, i >> 8)) continue;
    for (const step of AROUND) {
      const [x, y] = [(i % CHUNK) + step.x, (i >> 8) + step.y];
      if (x >= 0 && x < CHUNK && marks[y * CHUNK + x] === HIDDEN) grown[y * CHUNK + x] = marks[i];
    }
  }
  return grown;
}

/** @type {(marks: Uint8Array, x: number, y: number) => boolean} At the tile's edge, it looks further inwards. */
function isSpeck(marks, x, y) {
  const corner = clamp(y - 2, 0, CHUNK - 5) * CHUNK + clamp(x - 2, 0, CHUNK - 5);
  let worked = 0;
  for (let row = corner; row < corner + 5 * CHUNK && worked <= MOST_IN_A_SPECK; row += CHUNK) {
    for (let i = row; i < row + 5; i++) if (marks[i] !== HIDDEN) worked++;
  }
  return worked <= MOST_IN_A_SPECK;
}

/** @type {(ground: Ground, marks: Uint8Array | null, inks: Inks) => Int32Array<ArrayBuffer>} */
export function pictureOf({ tints, coast, sea }, givenMarks, inks) {
  const [pixels, marks] = [new Int32Array(CHUNK ** 2), givenMarks ?? UNTOUCHED];
  inks.paint(pixels, tints, marks, WHOLE_CHUNK);
  for (let i = 0; i < pixels.length; i++) {
    if (coast[i] === ALL_LAND || marks[i] !== HIDDEN) continue;
    pixels[i] = mix(inks.untouched(sea[i]), pixels[i], LAND_SHARES[coast[i]]);
  }
  return pixels;
}

/** @type {(cells: Omit<Chunk, "tints">, ground: Ground | null) => Int32Array} The cells say what is land. */
export function tintsOf({ codes, regions }, ground) {
  const tints = new Int32Array(CHUNK ** 2);
  for (let i = 0; i < tints.length; i++) {
    if (codes[i] === WATER) {
      tints[i] = ground ? ground.sea[i] : PLAIN_SEA;
    } else if (ground) {
      tints[i] = ground.tints[i];
    } else {
      const colour = mix(TERRAINS[terrainOf(regions[i])], BORDER, isBorder(regions[i]) ? 128 : 0);
      tints[i] = tintOf(withGrain(colour, i % CHUNK, i >> 8));
    }
  }
  return tints;
}
