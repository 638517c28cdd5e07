// The middle painter: each chunk is a picture of one pixel a cell, stretched without smoothing.

/** @import { Rect } from "../../kit/grid.js" */
/** @import { Context } from "../../kit/paint/canvas.js" */
/** @import { Frame, Piece } from "../../kit/paint/frame.js" */
/** @import { ChunkStore } from "../state/chunks.js" */
/** @import { Chunk } from "../state/codec.js" */
import { CHEST, DEFUSED, EXPLODED, FLAGGED, HIDDEN, MAX_NUMBER, WATER } from "../../kit/codes.js";
import { CHUNK, unite, WHOLE_CHUNK } from "../../kit/grid.js";
import { fit, offscreen } from "../../kit/paint/canvas.js";
import * as palette from "../../kit/paint/palette.js";
import { isBorder } from "../state/regions.js";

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

const MOST_DIRTY_RECTS = 256;

/** @typedef {{ context: Context, image: ImageData, dirty: Rect[] }} Picture */

export class MidPainter {
  /** @type {Map<number, Picture>} */
  #pictures = new Map();
  /** @type {Picture[]} */
  #pool = [];

  /**
   * @param {ChunkStore} chunks
   * @param {(region: number) => number} soilOf
   */
  constructor(chunks, soilOf) {
    this.chunks = chunks;
    this.soilOf = soilOf;
  }

  invalidateAll() {
    for (const picture of this.#pictures.values()) picture.dirty = [WHOLE_CHUNK];
  }

  /**
   * @param {number} key
   * @param {Rect} cells
   */
  invalidate(key, cells) {
    const picture = this.#pictures.get(key);
    if (picture && picture.dirty.push(cells) > MOST_DIRTY_RECTS) picture.dirty = [WHOLE_CHUNK];
  }

  /**
   * @param {Context} context
   * @param {Frame} frame
   * @param {Piece[]} pieces The chunks in view.
   */
  paint(context, frame, pieces) {
    for (const [key, picture] of this.#pictures) {
      if (pieces.some((piece) => piece.key === key)) continue;
      this.#pool.push(picture);
      this.#pictures.delete(key);
    }
    context.imageSmoothingEnabled = false;
    for (const { key, cells } of pieces) {
      const chunk = this.chunks.get(key);
      if (!chunk) continue;
      const picture = this.#pictures.get(key) ?? this.#newPicture();
      if (picture.dirty.length) this.#upload(picture, chunk);
      this.#pictures.set(key, picture);
      context.drawImage(picture.context.canvas, ...frame.place(cells));
    }
  }

  /** @returns {Picture} */
  #newPicture() {
    const { context, image } = this.#pool.pop() ?? { context: offscreen(), image: new ImageData(CHUNK, CHUNK) };
    fit(context, image);
    return { context, image, dirty: [WHOLE_CHUNK] };
  }

  /**
   * A flood's front is thin, and the rectangle around it large. So only the front is coloured.
   * @param {Picture} picture
   * @param {Chunk} chunk
   */
  #upload(picture, chunk) {
    const pixels = new Uint32Array(picture.image.data.buffer);
    const dirty = picture.dirty.includes(WHOLE_CHUNK) ? [WHOLE_CHUNK] : picture.dirty;
    for (const { left, top, right, bottom } of dirty) {
      for (let y = top; y < bottom; y++) {
        for (let from = y * CHUNK + left, end = y * CHUNK + right; from < end; ) {
          const region = chunk.regions[from];
          from = paintRun(pixels, chunk, from, end, PIXELS[this.soilOf(region)][Number(isBorder(region))]);
        }
      }
    }
    const { left, top, right, bottom } = dirty.reduce(unite);
    picture.context.putImageData(picture.image, 0, 0, left, top, right - left, bottom - top);
    picture.dirty = [];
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
