// The cells near the view. Patches keep them current, and a missed patch fetches the chunk again.

/** @import { Grid, Point, Rect } from "../../kit/grid.js" */
/** @import { Chunk, Patch } from "./codec.js" */
import { UNKNOWN } from "../../kit/codes.js";
import { Emitter } from "../../kit/events.js";
import { BLOCK, BLOCKS_ACROSS_CHUNK, CHUNK, tileKey, WHOLE_CHUNK, wrap } from "../../kit/grid.js";
import { LiveCache } from "./cache.js";

/** Each takes over half a MiB, with its tints and its districts. */
export const SPARE_CHUNKS = 32;
const REFETCH_MS = 50;
/** Patches are copied this many cells at a time. */
const WORD = 4;
const NO_CHUNK = { key: -1 };

/** @type {(x: number, y: number) => number} */
const chunkKeyOf = (x, y) => tileKey(0, Math.floor(x / CHUNK), Math.floor(y / CHUNK));

/**
 * Returns the runs of blocks that changed: none, if the chunk is too old for the patch or already has it.
 * @type {(chunk: Chunk, patch: Patch) => Rect[]}
 */
function applyPatch(chunk, { previous, version, places, codes }) {
  if (chunk.version < previous || chunk.version >= version) return [];
  chunk.version = version;
  /** @type {Rect[]} */
  const runs = [];
  const [blockWords, chunkWords] = [wordsOf(codes), wordsOf(chunk.codes)];
  for (let block = 0; block < places.length; block++) {
    const left = (places[block] % BLOCKS_ACROSS_CHUNK) * BLOCK;
    const top = Math.floor(places[block] / BLOCKS_ACROSS_CHUNK) * BLOCK;
    copyBlock(blockWords, (block * BLOCK * BLOCK) / WORD, chunkWords, (top * CHUNK + left) / WORD);
    const last = runs.at(-1);
    if (last?.top === top && last.right === left) last.right += BLOCK;
    else runs.push({ left, top, right: left + BLOCK, bottom: top + BLOCK });
  }
  return runs;
}

/** @type {(codes: Uint8Array) => Int32Array} */
const wordsOf = (codes) => new Int32Array(codes.buffer, codes.byteOffset, codes.length / WORD);

/** @type {(block: Int32Array, from: number, chunk: Int32Array, to: number) => void} A block's row is two words. */
function copyBlock(block, from, chunk, to) {
  for (let row = 0; row < BLOCK; row++, from += 2, to += CHUNK / WORD) {
    chunk[to] = block[from];
    chunk[to + 1] = block[from + 1];
  }
}

export class ChunkStore {
  /** @type {Emitter<[key: number, cells: Rect]>} For each changed part of a chunk. */
  changed = new Emitter();
  /** @type {Map<number, Patch[]>} What has arrived for a chunk while it loads. */
  #inboxes = new Map();
  /** @type {Map<number, number>} The version that the socket last gave for each chunk. */
  #announced = new Map();
  /** @type {Map<number, { code: number, moveId: string }>} */
  #predictions = new Map();
  /** @type {{ key: number, chunk?: Chunk }} A painter asks for one chunk thousands of times in a row. */
  #latest = NO_CHUNK;
  #cache;

  /**
   * @param {Grid} grid
   * @param {(key: number, signal: AbortSignal) => Promise<Chunk>} fetchChunk
   */
  constructor(grid, fetchChunk) {
    this.grid = grid;
    this.#cache = new LiveCache({
      load: async (key, signal) => {
        /** @type {Patch[]} */
        const inbox = [];
        this.#inboxes.set(key, inbox);
        try {
          const chunk = await fetchChunk(key, signal);
          for (const patch of inbox) applyPatch(chunk, patch);
          return chunk;
        } finally {
          if (this.#inboxes.get(key) === inbox) this.#inboxes.delete(key);
        }
      },
      onArrival: (key) => {
        this.#latest = NO_CHUNK;
        this.changed.emit(key, WHOLE_CHUNK);
        this.#refetchIfBehind(key);
      },
      spare: SPARE_CHUNKS,
      restMs: REFETCH_MS,
    });
  }

  /** @param {number} key */
  get(key) {
    if (key !== this.#latest.key) this.#latest = { key, chunk: this.#cache.get(key) };
    return this.#latest.chunk;
  }

  /**
   * Means something only where `codeAt` gives land.
   * @param {number} column Wraps.
   * @param {number} y
   */
  regionAt(column, y) {
    const x = wrap(column, this.grid.width);
    return this.get(chunkKeyOf(x, y))?.regions[(y % CHUNK) * CHUNK + (x % CHUNK)] ?? 0;
  }

  /**
   * The cell as the player should see it, predictions included.
   * @param {number} column Wraps.
   * @param {number} y
   */
  codeAt(column, y) {
    const x = wrap(column, this.grid.width);
    if (y < 0 || y >= this.grid.height || (x !== column && this.grid.placement)) return UNKNOWN;
    const predicted = this.#predictions.size ? this.#predictions.get(y * this.grid.width + x) : undefined;
    return predicted?.code ?? this.get(chunkKeyOf(x, y))?.codes[(y % CHUNK) * CHUNK + (x % CHUNK)] ?? UNKNOWN;
  }

  /** @param {number[]} keys */
  want(keys) {
    this.#cache.want(keys);
    this.#latest = NO_CHUNK;
  }

  /** @param {Patch} patch */
  patch(patch) {
    const key = tileKey(0, patch.x, patch.y);
    this.#inboxes.get(key)?.push(patch);
    const chunk = this.#cache.get(key);
    if (chunk) for (const run of applyPatch(chunk, patch)) this.changed.emit(key, run);
    this.#announce(key, patch.version);
  }

  /**
   * @param {number} key
   * @param {number} version The chunk's on the server, as a watch of it begins.
   */
  expect(key, version) {
    // Versions go back when a server is restored from a backup.
    if ((this.#cache.get(key)?.version ?? 0) > version) this.#cache.expire([key]);
    this.#announce(key, version);
  }

  /**
   * Shows a code until the move is answered.
   * @param {Point} cell
   * @param {number} code
   * @param {string} moveId
   */
  predict(cell, code, moveId) {
    this.#predictions.set(cell.y * this.grid.width + cell.x, { code, moveId });
    this.#cellChanged(cell);
  }

  /**
   * @param {Point} cell
   * @param {string} moveId
   */
  settle(cell, moveId) {
    const index = cell.y * this.grid.width + cell.x;
    if (this.#predictions.get(index)?.moveId !== moveId) return;
    this.#predictions.delete(index);
    this.#cellChanged(cell);
  }

  /**
   * @param {number} key
   * @param {number} version
   */
  #announce(key, version) {
    this.#announced.set(key, version);
    if (!this.#inboxes.has(key)) this.#refetchIfBehind(key);
  }

  /** @param {number} key */
  #refetchIfBehind(key) {
    const chunk = this.#cache.get(key);
    if (chunk && chunk.version < (this.#announced.get(key) ?? 0)) this.#cache.expire([key]);
  }

  /** @param {Point} cell */
  #cellChanged({ x, y }) {
    const [left, top] = [x % CHUNK, y % CHUNK];
    this.changed.emit(chunkKeyOf(x, y), { left, top, right: left + 1, bottom: top + 1 });
  }
}
