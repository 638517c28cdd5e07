// The blocks of a chunk that wait to be painted.

/** @import { Rect } from "../../kit/grid.js" */
import { BLOCK, BLOCKS_ACROSS_CHUNK } from "../../kit/grid.js";

/** @type {(cells: Rect) => number} A bit for each column of blocks that they touch. */
function columnsOf({ left, right }) {
  const [first, end] = [Math.floor(left / BLOCK), Math.ceil(right / BLOCK)];
  return (-1 >>> (BLOCKS_ACROSS_CHUNK - end + first)) << first;
}

/** @type {(bits: number) => number} 32 if there is none. */
const lowestBit = (bits) => (bits ? 31 - Math.clz32(bits & -bits) : 32);

export class StaleBlocks {
  /** A row of 32 blocks is a word. */
  #rows = new Int32Array(BLOCKS_ACROSS_CHUNK);

  /** @param {Rect} cells */
  add(cells) {
    const columns = columnsOf(cells);
    for (let row = Math.floor(cells.top / BLOCK); row * BLOCK < cells.bottom; row++) this.#rows[row] |= columns;
  }

  /**
   * Removes those that some cells touch, and returns them as runs along their rows.
   * @param {Rect} cells
   */
  take(cells) {
    const columns = columnsOf(cells);
    /** @type {Rect[]} */
    const runs = [];
    for (let row = Math.floor(cells.top / BLOCK); row * BLOCK < cells.bottom; row++) {
      for (let bits = this.#rows[row] & columns; bits; bits = this.#rows[row] & columns) {
        const first = lowestBit(bits);
        const end = lowestBit(~bits & (-1 << first));
        const run = { left: first * BLOCK, top: row * BLOCK, right: end * BLOCK, bottom: (row + 1) * BLOCK };
        this.#rows[row] &= ~columnsOf(run);
        runs.push(run);
      }
    }
    return runs;
  }
}
