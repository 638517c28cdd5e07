// Makes what the painters show of the ground, in the tile worker: a far tile's picture, and a chunk's tints.
// A map with no relief gets the colours of its terrains.

/** @import { Chunk } from "./codec.js" */
/** @import { Inks } from "./inks.js" */
/** @import { Ground, Picture } from "./relief.js" */
import { HIDDEN, WATER } from "../../kit/codes.js";
import { CHUNK, WHOLE_CHUNK } from "../../kit/grid.js";
import { CRATER, SEA, TURFS } from "../../kit/paint/palette.js";
import { mix, pixelOf } from "../../kit/paint/pixels.js";
import { tintOf } from "./inks.js";
import { isBorder, terrainOf } from "./regions.js";
import { ALL_LAND, emptyGround } from "./relief.js";

const PLAIN_SEA = pixelOf(SEA);
const TERRAINS = TURFS.map(pixelOf);
const BORDER = pixelOf(CRATER);
const UNTOUCHED = new Uint8Array(CHUNK ** 2).fill(HIDDEN);
/** By coast, how much of a pixel's colour is its land's. A speck of land gets more than its share, so that it shows. */
const LAND_SHARES = Int32Array.from({ length: ALL_LAND + 1 }, (_, coast) => coast && 64 + (192 * coast) / ALL_LAND);
/** Out of 256, how much darker every other cell is, so that cells can be seen before they have edges. */
const CHECK = 7;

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
    } else {
      const land = ground
        ? ground.tints[i]
        : mix(TERRAINS[terrainOf(regions[i])], BORDER, isBorder(regions[i]) ? 128 : 0);
      tints[i] = tintOf(mix(land, 0, ((i ^ (i >> 8)) & 1) * CHECK));
    }
  }
  return tints;
}
