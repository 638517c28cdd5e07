// The solver's boards have a rim of water, so that every cell that matters has eight neighbours.

/** @import { Setup } from "../../kit/net/wire.js" */
import { WATER } from "../../kit/codes.js";

/** @type {(settings: Setup, codes: Uint8Array) => Uint8Array} */
export function withRim({ width, height }, codes) {
  const padded = new Uint8Array((width + 2) * (height + 2)).fill(WATER);
  for (let y = 0; y < height; y++) padded.set(codes.subarray(y * width, (y + 1) * width), (y + 1) * (width + 2) + 1);
  return padded;
}

/** @type {(settings: Setup, index: number) => number} Where a cell is once the rim is there. */
export const insideRim = ({ width }, index) => index + 2 * Math.floor(index / width) + width + 3;

/** @type {(settings: Setup) => number[]} From a cell to its neighbours. */
export const stepsAround = ({ width }) => [-width - 3, -width - 2, -width - 1, -1, 1, width + 1, width + 2, width + 3];
