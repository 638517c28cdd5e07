// The middle painter: each chunk is a picture of one pixel a cell, stretched without smoothing.

/** @import { Rect } from "../../kit/grid.js" */
/** @import { Context } from "../../kit/paint/canvas.js" */
/** @import { Frame, Piece } from "../../kit/paint/frame.js" */
/** @import { ChunkStore } from "../state/chunks.js" */
/** @import { Chunk } from "../state/codec.js" */
/** @import { Gilding } from "./gilding.js" */
import { WATER } from "../../kit/codes.js";
import { CHUNK, intersect, unite, WHOLE_CHUNK } from "../../kit/grid.js";
import { fit, offscreen } from "../../kit/paint/canvas.js";
import { theme } from "../../kit/paint/themes.js";
import { inksFor } from "../state/inks.js";
import { StaleBlocks } from "./stale.js";

/** Cells come into view in strips this wide, so that a pan neither colours a chunk at once nor uploads at every frame. */
const STRIP = 8;

/** @typedef {{ context: Context, image: ImageData, marks: Uint8Array, stale: StaleBlocks }} Picture */

export class MidPainter {
  /** @type {Map<number, Picture>} */
  #pictures = new Map();
  /** @type {Picture[]} */
  #pool = [];

  /**
   * @param {ChunkStore} chunks
   * @param {Gilding} gilding
   */
  constructor(chunks, gilding) {
    this.chunks = chunks;
    this.gilding = gilding;
  }

  invalidateAll() {
    if (this.#pictures.size === 0) return;
    this.#pool.push(...this.#pictures.values());
    this.#pictures.clear();
  }

  /**
   * @param {number} key
   * @param {Rect} cells
   */
  invalidate(key, cells) {
    this.#pictures.get(key)?.stale.add(cells);
  }

  /**
   * @param {Context} context
   * @param {Frame} frame
   * @param {Piece[]} pieces The chunks in view and just outside it.
   */
  paint(context, frame, pieces) {
    for (const [key, picture] of this.#pictures) {
      if (pieces.some((piece) => piece.key === key)) continue;
      this.#pool.push(picture);
      this.#pictures.delete(key);
    }
    context.imageSmoothingEnabled = false;
    for (const { key, cells } of pieces) {
      const [chunk, shown] = [this.chunks.get(key), shownPart(frame, cells)];
      if (!chunk || !shown) continue;
      const picture = this.#pictures.get(key) ?? this.#newPicture();
      this.#pictures.set(key, picture);
      const parts = picture.stale.take(shown);
      if (parts.length) this.#colour(key, chunk, picture, parts);
      context.drawImage(picture.context.canvas, ...frame.place(cells));
    }
  }

  /** @returns {Picture} */
  #newPicture() {
    const picture = this.#pool.pop() ?? {
      context: offscreen(),
      image: new ImageData(CHUNK, CHUNK),
      marks: new Uint8Array(CHUNK ** 2),
      stale: new StaleBlocks(),
    };
    fit(picture.context, picture.image);
    picture.stale.add(WHOLE_CHUNK);
    return picture;
  }

  /**
   * A flood's front is thin, and the rectangle around it large. So only the front is coloured.
   * @param {number} key
   * @param {Chunk} chunk
   * @param {Picture} picture
   * @param {Rect[]} parts
   */
  #colour(key, chunk, { context, image, marks }, parts) {
    const [pixels, inks] = [new Int32Array(image.data.buffer), inksFor(theme.isDark)];
    for (const part of parts) mark(marks, chunk, this.gilding.districtsIn(key), this.gilding, part);
    for (const part of parts) inks.paint(pixels, chunk.tints, marks, withRim(part));
    const { left, top, right, bottom } = withRim(parts.reduce(unite));
    context.putImageData(image, 0, 0, left, top, right - left, bottom - top);
  }
}

/** @type {(marks: Uint8Array, chunk: Chunk, districts: Uint16Array, gilding: Gilding, part: Rect) => void} */
function mark(marks, { codes, regions }, districts, gilding, { left, top, right, bottom }) {
  // Neighbours mostly share their region and district, so it asks only where those change.
  let [region, district, gold] = [-1, -1, 0];
  for (let row = top * CHUNK; row < bottom * CHUNK; row += CHUNK) {
    for (let i = row + left; i < row + right; i++) {
      if (regions[i] !== region || districts[i] !== district) {
        region = regions[i];
        district = districts[i];
        gold = gilding.markOf(region, district);
      }
      marks[i] = gold && codes[i] !== WATER ? gold : codes[i];
    }
  }
}

/** @type {(frame: Frame, chunk: Rect) => Rect | null} In the chunk's own cells, with at least one to spare all round. */
function shownPart({ left, top, right, bottom, scale }, chunk) {
  return intersect(WHOLE_CHUNK, {
    left: Math.floor((left / scale - 2) / STRIP) * STRIP - chunk.left,
    top: Math.floor((top / scale - 2) / STRIP) * STRIP - chunk.top,
    right: Math.ceil((right / scale + 2) / STRIP) * STRIP - chunk.left,
    bottom: Math.ceil((bottom / scale + 2) / STRIP) * STRIP - chunk.top,
  });
}

/** @type {(cells: Rect) => Rect} A dig also changes the cells beside it. */
const withRim = ({ left, top, right, bottom }) => ({
  left: Math.max(left - 1, 0),
  top: Math.max(top - 1, 0),
  right: Math.min(right + 1, CHUNK),
  bottom: Math.min(bottom + 1, CHUNK),
});
