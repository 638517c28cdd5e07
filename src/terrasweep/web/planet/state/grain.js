// Gives land a texture as fine as its cells. The relief has one pixel for four of them, and alone would look like a blur.

import { CHUNK, wrap } from "../../kit/grid.js";
import { lightOf, mix, noiseAt } from "../../kit/paint/pixels.js";

const RIDGE_LIGHT = 42;
/** Shades are this far apart, out of 256. */
const SHADE_STEP = 12;

/** @type {(x: number, y: number, side: number) => number} From -1 to 1, in smooth bumps. It repeats with each chunk. */
function bumpsAt(x, y, side) {
  const [column, row, count] = [Math.floor(x / side), Math.floor(y / side), CHUNK / side];
  const [east, south] = [x / side - column, y / side - row];
  /** @type {(dy: number) => number} */
  const along = (dy) =>
    noiseAt((column % count) + side * CHUNK, (row + dy) % count) * (1 - east) +
    noiseAt(((column + 1) % count) + side * CHUNK, (row + dy) % count) * east;
  return (along(0) * (1 - south) + along(1) * south) / 128 - 1;
}

/** @type {Int8Array | undefined} For each cell of a chunk, the light on small ridges that are lit from the north-west. */
let grains;

function makeGrains() {
  const heights = Float32Array.from({ length: CHUNK ** 2 }, (_, i) => {
    const [x, y] = [i % CHUNK, i >> 8];
    return -Math.abs(bumpsAt(x, y, 8) + 0.45 * bumpsAt(x + y, y, 4));
  });
  return Int8Array.from(heights, (height, i) => {
    const slope = heights[wrap(i + CHUNK + 1, CHUNK ** 2)] - height;
    return RIDGE_LIGHT * slope + (noiseAt(i >> 8, i % CHUNK) >> 5) - 4;
  });
}

/**
 * Makes a cell a little lighter or darker.
 * @type {(pixel: number, x: number, y: number, strength?: number) => number}
 */
export function withGrain(pixel, x, y, strength = 1) {
  grains ??= makeGrains();
  const grain = Math.round(grains[y * CHUNK + x] * strength);
  return grain < 0 ? mix(pixel, 0, -grain) : mix(pixel, 0xffffff, grain);
}

/** @type {(pixel: number) => number} The nearest of a few shades, which gives a soft slope clear edges. */
export function stepped(pixel) {
  const light = lightOf(pixel);
  const change = Math.min(Math.round(light / SHADE_STEP) * SHADE_STEP, 255) - light;
  if (change <= 0) return mix(pixel, 0, ((-256 * change) / (light + 1)) | 0);
  return mix(pixel, 0xffffff, ((256 * change) / (256 - light)) | 0);
}
