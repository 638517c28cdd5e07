// The middle painter: each chunk is a picture of one pixel a cell, stretched without smoothing.

/** @import { Rect } from "../../kit/grid.js" */
/** @import { Context } from "../../kit/paint/canvas.js" */
/** @import { Frame, Piece } from "../../kit/paint/frame.js" */
/** @import { Chunk } from "../state/codec.js" */
/** @import { Looks } from "./looks.js" */
import { WATER } from "../../kit/codes.js";
import { CHUNK, unite, WHOLE_CHUNK } from "../../kit/grid.js";
import { fit, offscreen } from "../../kit/paint/canvas.js";
import { theme } from "../../kit/paint/themes.js";
import { inksFor } from "../state/inks.js";

const MOST_DIRTY_RECTS = 256;

/**
 * @typedef {{ context: Context, image: ImageData, dirty: Rect[], gilding: Uint8Array | null }} Picture
 *   `gilding` has the marks of its cleared cells, if it has any, and 0 for the others.
 */

export class MidPainter {
  /** @type {Map<number, Picture>} */
  #pictures = new Map();
  /** @type {Picture[]} */
  #pool = [];

  /** @param {Looks} looks */
  constructor(looks) {
    this.looks = looks;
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
      const chunk = this.looks.chunks.get(key);
      if (!chunk) continue;
      const picture = this.#pictures.get(key) ?? this.#newPicture();
      if (picture.dirty.length) this.#upload(key, picture, chunk);
      this.#pictures.set(key, picture);
      context.drawImage(picture.context.canvas, ...frame.place(cells));
    }
  }

  /** @returns {Picture} */
  #newPicture() {
    const { context, image } = this.#pool.pop() ?? { context: offscreen(), image: new ImageData(CHUNK, CHUNK) };
    fit(context, image);
    return { context, image, dirty: [WHOLE_CHUNK], gilding: null };
  }

  /**
   * A flood's front is thin, and the rectangle around it large. So only the front is coloured.
   * @param {number} key
   * @param {Picture} picture
   * @param {Chunk} chunk
   */
  #upload(key, picture, chunk) {
    const [pixels, inks] = [new Int32Array(picture.image.data.buffer), inksFor(theme.isDark)];
    const isWhole = picture.dirty.includes(WHOLE_CHUNK);
    if (isWhole) picture.gilding = this.#gildingOf(key, chunk);
    const dirty = isWhole ? [WHOLE_CHUNK] : picture.dirty.map(withRim);
    const marks = picture.gilding ? gilded(chunk.codes, picture.gilding) : chunk.codes;
    for (const part of dirty) inks.paint(pixels, chunk.tints, marks, part);
    const { left, top, right, bottom } = dirty.reduce(unite);
    picture.context.putImageData(picture.image, 0, 0, left, top, right - left, bottom - top);
    picture.dirty = [];
  }

  /**
   * @param {number} key
   * @param {Chunk} chunk
   */
  #gildingOf(key, { version, codes, regions }) {
    const { looks } = this;
    if (version === 0 || !(looks.districts.cleared.size || looks.countries.clearedCount)) return null;
    const districts = looks.districts.numbersIn(key) ?? NO_DISTRICTS;
    /** @type {Uint8Array | null} */
    let gilding = null;
    for (let i = 0; i < codes.length; ) {
      const [start, region, district] = [i, regions[i], districts[i]];
      while (i < codes.length && regions[i] === region && districts[i] === district) i++;
      const mark = looks.gildingOf(region, district);
      if (!mark) continue;
      gilding ??= new Uint8Array(codes.length);
      for (let cell = start; cell < i; cell++) gilding[cell] = codes[cell] === WATER ? 0 : mark;
    }
    return gilding;
  }
}

const NO_DISTRICTS = new Uint16Array(CHUNK ** 2);
const scratch = new Uint8Array(CHUNK ** 2);

/** @type {(codes: Uint8Array, gilding: Uint8Array) => Uint8Array} Good until the next call. */
function gilded(codes, gilding) {
  for (let i = 0; i < codes.length; i++) scratch[i] = gilding[i] || codes[i];
  return scratch;
}

/** @type {(cells: Rect) => Rect} A dig also changes the cells beside it. */
const withRim = ({ left, top, right, bottom }) => ({
  left: Math.max(left - 1, 0),
  top: Math.max(top - 1, 0),
  right: Math.min(right + 1, CHUNK),
  bottom: Math.min(bottom + 1, CHUNK),
});
