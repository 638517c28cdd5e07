/** @import { Frame, Piece } from "../core/frame.js" */
/** @import { Rect } from "../core/grid.js" */
/** @import { Chunk } from "../net/codec.js" */
/** @import { ChunkStore } from "../state/chunks.js" */
/** @import { Context } from "./canvas.js" */
import { CHEST, DEFUSED, EXPLODED, FLAGGED, HIDDEN, MAX_NUMBER, WATER } from "../core/codes.js";
import { CHUNK, unite, WHOLE_CHUNK } from "../core/grid.js";
import { isBorder } from "../core/regions.js";
import { fit, offscreen } from "./canvas.js";
import * as palette from "./palette.js";

/** @type {Record<number, string | undefined>} What is the same on every soil, and on a border. */
const PLAIN_COLOURS = {
  [FLAGGED]: palette.FLAG,
  [DEFUSED]: palette.DEFUSED,
  [EXPLODED]: palette.CRATER,
  [WATER]: palette.SEA,
  [CHEST]: palette.GOLD,
};

/** @type {(soil: number, code: number, square: number) => string} */
function landColourOf(soil, code, square) {
  if (code === HIDDEN) return palette.turfOf(soil, square);
  const wear = code === 0 || code > MAX_NUMBER ? 0 : Math.min(0.2 + 0.2 * code, 1);
  return palette.blend(palette.GROUNDS[soil], palette.troddenOf(soil), wear);
}

/** By soil and then by whether on a border: a pixel for each code and square. */
const PIXELS = palette.TURFS.map((_, soil) =>
  [0, 0.5].map((shade) =>
    Uint32Array.from({ length: 32 }, (_, index) => {
      const land = palette.blend(landColourOf(soil, index >> 1, index & 1), palette.CRATER, shade);
      return palette.toPixel(PLAIN_COLOURS[index >> 1] ?? land);
    }),
  ),
);

/** The middle painter: each chunk is a picture of one pixel a cell, stretched without smoothing. */
export class MidPainter {
  /** @type {Map<number, { context: Context, dirty: Rect | null }>} */
  #pictures = new Map();
  /** @type {Context[]} */
  #pool = [];
  #image = new ImageData(CHUNK, CHUNK);
  #pixels = new Uint32Array(this.#image.data.buffer);

  /**
   * @param {ChunkStore} chunks
   * @param {(region: number) => number} soilOf
   */
  constructor(chunks, soilOf) {
    this.chunks = chunks;
    this.soilOf = soilOf;
  }

  invalidateAll() {
    for (const picture of this.#pictures.values()) picture.dirty = WHOLE_CHUNK;
  }

  /**
   * @param {number} key
   * @param {Rect} cells
   */
  invalidate(key, cells) {
    const picture = this.#pictures.get(key);
    if (picture) picture.dirty = picture.dirty ? unite(picture.dirty, cells) : cells;
  }

  /**
   * @param {Context} context
   * @param {Frame} frame
   * @param {Piece[]} pieces The chunks in view.
   */
  paint(context, frame, pieces) {
    for (const [key, picture] of this.#pictures) {
      if (pieces.some((piece) => piece.key === key)) continue;
      this.#pool.push(picture.context);
      this.#pictures.delete(key);
    }
    context.imageSmoothingEnabled = false;
    for (const { key, cells } of pieces) {
      const chunk = this.chunks.get(key);
      if (!chunk) continue;
      const picture = this.#pictures.get(key) ?? { context: this.#pool.pop() ?? offscreen(), dirty: WHOLE_CHUNK };
      if (picture.dirty) this.#upload(picture.context, chunk, picture.dirty);
      picture.dirty = null;
      this.#pictures.set(key, picture);
      context.drawImage(picture.context.canvas, ...frame.place(cells));
    }
  }

  /**
   * @param {Context} context
   * @param {Chunk} chunk
   * @param {Rect} dirty
   */
  #upload(context, chunk, { left, top, right, bottom }) {
    for (let y = top; y < bottom; y++) {
      for (let from = y * CHUNK + left, end = y * CHUNK + right; from < end; ) {
        const region = chunk.regions[from];
        from = paintRun(this.#pixels, chunk, from, end, PIXELS[this.soilOf(region)][Number(isBorder(region))]);
      }
    }
    fit(context, this.#image);
    context.putImageData(this.#image, 0, 0, left, top, right - left, bottom - top);
  }
}

/**
 * Colours a row's cells for as long as their region stays the same, and returns where it stopped.
 * @type {(pixels: Uint32Array, chunk: Chunk, from: number, end: number, colours: Uint32Array) => number}
 */
function paintRun(pixels, { codes, regions }, from, end, colours) {
  const [region, y] = [regions[from], Math.floor(from / CHUNK)];
  let i = from;
  for (; i < end && regions[i] === region; i++) pixels[i] = colours[codes[i] * 2 + ((i ^ y) & 1)];
  return i;
}
