// Close tiles and patches, as docs/api.md lays them out.

/** @typedef {{ version: number, codes: Uint8Array }} Chunk */
/** @typedef {{ x: number, y: number, previous: number, version: number, places: Uint16Array, codes: Uint8Array }} Patch */

const FORMAT = 1;
const CLOSE_HEADER_BYTES = 12;
const PATCH_HEADER_BYTES = 24;
const BYTES_A_PATCHED_BLOCK = 2 + 32;

/** @type {(buffer: ArrayBuffer, magic: string) => DataView} */
function checkedHeader(buffer, magic) {
  const header = new DataView(buffer);
  if (String.fromCharCode(...new Uint8Array(buffer, 0, 3)) !== magic || header.getUint8(3) !== FORMAT) {
    throw new Error("The server sent cells in a format that this page does not know. Reload it.");
  }
  return header;
}

/** @type {(packed: Uint8Array) => Uint8Array} */
function oneToAByte(packed) {
  const codes = new Uint8Array(packed.length * 2);
  for (let i = 0; i < packed.length; i++) {
    codes[2 * i] = packed[i] & 15;
    codes[2 * i + 1] = packed[i] >> 4;
  }
  return codes;
}

/** @type {(buffer: ArrayBuffer) => Promise<Chunk>} */
export async function decodeClose(buffer) {
  const version = Number(checkedHeader(buffer, "TSC").getBigUint64(4, true));
  const stream = new Blob([buffer.slice(CLOSE_HEADER_BYTES)]).stream().pipeThrough(new DecompressionStream("deflate"));
  return { version, codes: oneToAByte(new Uint8Array(await new Response(stream).arrayBuffer())) };
}

/** @type {(buffer: ArrayBuffer) => Patch} */
export function decodePatch(buffer) {
  const header = checkedHeader(buffer, "TSP");
  const blocks = (buffer.byteLength - PATCH_HEADER_BYTES) / BYTES_A_PATCHED_BLOCK;
  return {
    x: header.getUint16(4, true),
    y: header.getUint16(6, true),
    previous: Number(header.getBigUint64(8, true)),
    version: Number(header.getBigUint64(16, true)),
    places: new Uint16Array(buffer, PATCH_HEADER_BYTES, blocks),
    codes: oneToAByte(new Uint8Array(buffer, PATCH_HEADER_BYTES + 2 * blocks)),
  };
}
