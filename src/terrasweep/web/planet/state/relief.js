// Reads the relief pack in the tile worker, and gives the untouched ground of any tile. docs/formats.md has the layout.

/** @import { Size } from "../../kit/grid.js" */
import { CHUNK, tileOf, wrap } from "../../kit/grid.js";
import { hasStatus, request, UnreachableError } from "../../kit/net/api.js";
import { lightOf, mix, ramp } from "../../kit/paint/pixels.js";
import { stepped, withGrain } from "./grain.js";
import { tintOf } from "./inks.js";

/** A pixel's *coast* is its share of land, out of this. */
export const ALL_LAND = 15;
const ALPHA_STEP = 8;
const PICTURES_KEPT = 48;
/** Level 1's coast has a bit for each of a pixel's four cells instead. This gives the share for those bits. */
const SHARE_OF_BITS = [0, 4, 4, 8, 4, 8, 8, 12, 4, 8, 8, 12, 8, 12, 12, ALL_LAND];
const SEAS = ramp({ 0: "#143c63", 110: "#1b5783", 255: "#3583a8" });

/** @typedef {Size & { pixels: Int32Array }} Picture */
/** @typedef {{ tints: Int32Array, coast: Uint8Array, sea: Int32Array }} Ground For each pixel: its land, how much, and its water. */

/** @type {(response: Response) => Promise<Picture>} */
export async function decodePicture(response) {
  const bitmap = await createImageBitmap(await response.blob());
  const { width, height } = bitmap;
  const scratch = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!scratch) throw new Error("This browser cannot draw on a canvas.");
  scratch.drawImage(bitmap, 0, 0);
  bitmap.close();
  return { width, height, pixels: new Int32Array(scratch.getImageData(0, 0, width, height).data.buffer) };
}

/** @type {Map<string, Promise<Picture>>} The least recently used comes first. */
const kept = new Map();

/** @param {string} address */
function pictureAt(address) {
  const picture = kept.get(address) ?? request(address).then(decodePicture);
  picture.catch(() => kept.delete(address));
  kept.delete(address);
  kept.set(address, picture);
  if (kept.size > PICTURES_KEPT) kept.delete([...kept.keys()][0]);
  return picture;
}

/** @type {(relief: string, grid: Size, key: number) => Promise<Ground>} `relief` is the pack's address. */
export async function groundOf(relief, grid, key) {
  const { level, x, y } = tileOf(key);
  const name = level ? `${level}/${x}/${y}` : `1/${x >> 1}/${y >> 1}`;
  const [land, shallows] = await Promise.all([pictureAt(`${relief}${name}.webp`), pictureAt(`${relief}sea.webp`)]);
  const ground = emptyGround();
  if (level) copyLand(ground, land, level);
  else enlargeLand(ground, land, (x & 1) * CHUNK, (y & 1) * CHUNK);
  fillSea(ground, shallows, x * CHUNK, y * CHUNK, (shallows.width << level) / grid.width);
  return ground;
}

/**
 * The same, but null on a map with no relief, and also once an upgrade of the server has replaced the page's.
 * @type {(tile: { relief: string | null, world: Size, key: number }) => Promise<Ground | null>}
 */
export async function reliefOf({ relief, world, key }) {
  try {
    return relief ? await groundOf(relief, world, key) : null;
  } catch (error) {
    if (hasStatus(error, 404) && !(error instanceof UnreachableError)) return null;
    throw error;
  }
}

/** @returns {Ground} */
export const emptyGround = () => ({
  tints: new Int32Array(CHUNK ** 2),
  coast: new Uint8Array(CHUNK ** 2),
  sea: new Int32Array(CHUNK ** 2),
});

/** @type {(pixel: number) => number} It rounds, as some browsers add noise to what a page reads from a canvas. */
const coastOf = (pixel) => Math.max(ALL_LAND - Math.round((255 - (pixel >>> 24)) / ALPHA_STEP), 0);

/** @type {(ground: Ground, land: Picture, level: number) => void} */
function copyLand({ tints, coast }, { width, height, pixels }, level) {
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      tints[y * CHUNK + x] = tintOf(pixels[y * width + x]);
      const value = coastOf(pixels[y * width + x]);
      coast[y * CHUNK + x] = level === 1 ? SHARE_OF_BITS[value] : value;
    }
  }
}

/** @type {(ground: Ground, land: Picture, left: number, top: number) => void} Makes a chunk of a quarter of level 1's tile. */
function enlargeLand({ tints, coast }, { width, height, pixels }, left, top) {
  if (width === 1) return;
  for (let y = 0; y < CHUNK; y++) {
    const row = (top + y) >> 1;
    const [near, far] = [row * width, Math.min(Math.max(y & 1 ? row + 1 : row - 1, 0), height - 1) * width];
    for (let x = 0; x < CHUNK; x++) {
      const column = (left + x) >> 1;
      const beside = Math.min(Math.max(x & 1 ? column + 1 : column - 1, 0), width - 1);
      const upper = mix(pixels[near + column], pixels[near + beside], 64);
      const lower = mix(pixels[far + column], pixels[far + beside], 64);
      // Steep ground is rougher than a plain.
      const steepness = Math.min(Math.abs(lightOf(pixels[near + column]) - lightOf(pixels[far + beside])) / 14, 1.2);
      tints[y * CHUNK + x] = tintOf(stepped(withGrain(mix(upper, lower, 64), x, y, 1 + steepness)));
      coast[y * CHUNK + x] = ((coastOf(pixels[near + column]) >> ((y & 1) * 2 + (x & 1))) & 1) * ALL_LAND;
    }
  }
}

/**
 * `left` and `top` are in the tile's pixels, and `scale` turns those into the picture's.
 * @type {(ground: Ground, shallows: Picture, left: number, top: number, scale: number) => void}
 */
function fillSea({ sea }, { width, height, pixels }, left, top, scale) {
  const columns = Float64Array.from({ length: CHUNK }, (_, x) => wrap((left + x + 0.5) * scale - 0.5, width));
  for (let y = 0; y < CHUNK; y++) {
    const row = Math.min(Math.max((top + y + 0.5) * scale - 0.5, 0), height - 1);
    const [north, south, down] = [Math.floor(row) * width, Math.ceil(row) * width, row % 1];
    for (let x = 0; x < CHUNK; x++) {
      const west = columns[x] | 0;
      const east = west + 1 < width ? west + 1 : 0;
      const along = columns[x] - west;
      const upper = (pixels[north + west] & 0xff) * (1 - along) + (pixels[north + east] & 0xff) * along;
      const lower = (pixels[south + west] & 0xff) * (1 - along) + (pixels[south + east] & 0xff) * along;
      sea[y * CHUNK + x] = SEAS[(upper + (lower - upper) * down) | 0];
    }
  }
}
