/** @import { Frame, Piece } from "../core/frame.js" */
/** @import { Rect } from "../core/grid.js" */
/** @import { ChunkStore } from "../state/chunks.js" */
/** @import { Context } from "./canvas.js" */
import { DEFUSED, EXPLODED, FLAGGED, HIDDEN, MAX_NUMBER, WATER } from "../core/codes.js";
import { CHUNK, unite, WHOLE_CHUNK } from "../core/grid.js";
import { fit, offscreen } from "./canvas.js";
import * as palette from "./palette.js";

/** @type {(code: number, square: number) => string} */
function colourOf(code, square) {
  if (code === 0) return palette.SAND;
  if (code <= MAX_NUMBER) return palette.blend(palette.SAND, palette.TRODDEN, Math.min(0.2 + 0.2 * code, 1));
  /** @type {Record<number, string>} */
  const others = {
    [HIDDEN]: palette.GRASS_SQUARES[square],
    [FLAGGED]: palette.FLAG,
    [DEFUSED]: palette.DEFUSED,
    [EXPLODED]: palette.CRATER,
    [WATER]: palette.SEA,
  };
  return others[code] ?? palette.SAND;
}

const PIXELS = Uint32Array.from({ length: 32 }, (_, index) => palette.toPixel(colourOf(index >> 1, index & 1)));

/** The middle painter: each chunk is a picture of one pixel a cell, stretched without smoothing. */
export class MidPainter {
  /** @type {Map<number, { context: Context, dirty: Rect | null }>} */
  #pictures = new Map();
  /** @type {Context[]} */
  #pool = [];
  #image = new ImageData(CHUNK, CHUNK);
  #pixels = new Uint32Array(this.#image.data.buffer);

  /** @param {ChunkStore} chunks */
  constructor(chunks) {
    this.chunks = chunks;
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
      const codes = this.chunks.codesOf(key);
      if (!codes) continue;
      const picture = this.#pictures.get(key) ?? { context: this.#pool.pop() ?? offscreen(), dirty: WHOLE_CHUNK };
      if (picture.dirty) this.#upload(picture.context, codes, picture.dirty);
      picture.dirty = null;
      this.#pictures.set(key, picture);
      context.drawImage(picture.context.canvas, ...frame.place(cells));
    }
  }

  /**
   * @param {Context} context
   * @param {Uint8Array} codes
   * @param {Rect} dirty
   */
  #upload(context, codes, { left, top, right, bottom }) {
    const pixels = this.#pixels;
    for (let y = top; y < bottom; y++) {
      for (let x = left, i = y * CHUNK + left; x < right; x++, i++) pixels[i] = PIXELS[codes[i] * 2 + ((x ^ y) & 1)];
    }
    fit(context, this.#image);
    context.putImageData(this.#image, 0, 0, left, top, right - left, bottom - top);
  }
}
