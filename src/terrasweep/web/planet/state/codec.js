// Close tiles and patches, as docs/api.md lays them out.

import { CHUNK } from "../../kit/grid.js";
import { isBorder } from "./regions.js";

/**
 * @typedef {object} Chunk
 * @property {number} version
 * @property {Uint8Array} codes
 * @property {Uint16Array} regions
 * @property {Int32Array} tints The colour of each cell's untouched ground, as `inks.js` takes it.
 * @property {Uint16Array} borders The indices of the cells whose region says that they are on one.
 */
/** @typedef {{ x: number, y: number, previous: number, version: number, places: Uint16Array, codes: Uint8Array }} Patch */

const FORMAT = 1;
const CLOSE_HEADER_BYTES = 12;
const CODE_BYTES = CHUNK ** 2 / 2;
const PATCH_HEADER_BYTES = 26;
const PLACE_BYTES = 2;
const BLOCK_BYTES = 32;

/** @type {(buffer: ArrayBuffer, magic: string, start?: number) => DataView} */
function checkedHeader(buffer, magic, start = 0) {
  const header = new DataView(buffer, start);
  if (String.fromCharCode(...new Uint8Array(buffer, start, 3)) !== magic || header.getUint8(3) !== FORMAT) {
    throw new Error("The server sent cells in a format that this page does not know. Reload it.");
  }
  return header;
}

/** @type {(packed: Uint8Array) => Uint8Array} */
function oneToAByte(packed) {
  const pairs = new Uint16Array(packed.length);
  for (let i = 0; i < packed.length; i++) pairs[i] = (packed[i] & 15) | ((packed[i] >> 4) << 8);
  return new Uint8Array(pairs.buffer);
}

/** @type {(runs: Uint16Array) => Uint16Array} A value for each of a chunk's cells. A run is its length less one, and its value. */
export function unrolled(runs) {
  const values = new Uint16Array(CHUNK ** 2);
  for (let run = 0, start = 0; run < runs.length; start += runs[run] + 1, run += 2) {
    values.fill(runs[run + 1], start, start + runs[run] + 1);
  }
  return values;
}

/** @type {(regions: Uint16Array) => Uint16Array} */
function bordersOf(regions) {
  const borders = [];
  for (let index = 0; index < regions.length; index++) if (isBorder(regions[index])) borders.push(index);
  return Uint16Array.from(borders);
}

/** @type {(deflated: ArrayBuffer) => Promise<ArrayBuffer>} */
export const inflate = (deflated) =>
  new Response(new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();

/** @type {(buffer: ArrayBuffer) => Promise<Omit<Chunk, "tints">>} */
export async function decodeClose(buffer) {
  const version = Number(checkedHeader(buffer, "TSC").getBigUint64(4, true));
  const body = await inflate(buffer.slice(CLOSE_HEADER_BYTES));
  const regions = unrolled(new Uint16Array(body, CODE_BYTES));
  return { version, codes: oneToAByte(new Uint8Array(body, 0, CODE_BYTES)), regions, borders: bordersOf(regions) };
}

/** @type {(buffer: ArrayBuffer) => Patch[]} */
export function decodePatches(buffer) {
  const patches = [];
  for (let start = 0; start < buffer.byteLength; ) {
    const header = checkedHeader(buffer, "TSP", start);
    const blocks = header.getUint16(24, true);
    const codesStart = start + PATCH_HEADER_BYTES + blocks * PLACE_BYTES;
    patches.push({
      x: header.getUint16(4, true),
      y: header.getUint16(6, true),
      previous: Number(header.getBigUint64(8, true)),
      version: Number(header.getBigUint64(16, true)),
      places: new Uint16Array(buffer, start + PATCH_HEADER_BYTES, blocks),
      codes: oneToAByte(new Uint8Array(buffer, codesStart, blocks * BLOCK_BYTES)),
    });
    start = codesStart + blocks * BLOCK_BYTES;
  }
  return patches;
}
