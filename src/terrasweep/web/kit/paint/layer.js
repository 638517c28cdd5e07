// Holds composed cells on a canvas the size of the screen that wraps both ways, so a pan paints only the strips that come
// into view, and a dig only its blocks.

/** @import { Rect } from "../grid.js" */
/** @import { Context } from "./canvas.js" */
/** @import { Frame, Piece } from "./frame.js" */
import { intersect, WHOLE_CHUNK, wrap } from "../grid.js";
import { fit, offscreen } from "./canvas.js";

/** Cells are composed this many rows of pixels at a time, at most. */
export const BAND_ROWS = 256;
const MOST_DIRTY_RECTS = 1024;

/**
 * Cuts map pixels into the parts that are whole on a layer which wraps at the frame's size.
 * @type {(rect: Rect, frame: Frame, mostRows?: number) => Rect[]}
 */
function cutAtSeams(rect, { width, height }, mostRows = height) {
  const parts = [];
  for (let top = rect.top, bottom = 0; top < rect.bottom; top = bottom) {
    bottom = Math.min(rect.bottom, top - wrap(top, height) + height, top + mostRows);
    for (let left = rect.left, right = 0; left < rect.right; left = right) {
      right = Math.min(rect.right, left - wrap(left, width) + width);
      parts.push({ left, top, right, bottom });
    }
  }
  return parts;
}

export class CellLayer {
  /** Device pixels a cell. */
  scale = 0;
  /** @type {Rect | null} The pixels that it holds, of the whole map at its scale. */
  held = null;
  #context = offscreen();
  /** @type {{ key: number, cells: Rect }[]} */
  #dirty = [];
  #compose;

  /** @param {(rect: Rect, frame: Frame) => ImageData} compose Gives some map pixels, from the image's top left. */
  constructor(compose) {
    this.#compose = compose;
  }

  /**
   * @param {number} key
   * @param {Rect} cells
   */
  invalidate(key, cells) {
    if (this.held && this.#dirty.push({ key, cells }) > MOST_DIRTY_RECTS) this.invalidateAll();
  }

  invalidateAll() {
    this.held = null;
    this.#dirty = [];
  }

  /**
   * Composes what it lacks of some pixels, and lets go of all others.
   * @param {Frame} frame It gives the layer its size and its scale.
   * @param {Piece[]} pieces The chunks in view and just outside it.
   * @param {Rect} wanted No larger than the frame.
   */
  hold(frame, pieces, wanted = frame) {
    if (fit(this.#context, frame) || frame.scale !== this.scale) this.invalidateAll();
    for (const rect of this.#outdated(frame, pieces, wanted)) {
      const needed = intersect(rect, wanted);
      for (const part of needed ? cutAtSeams(needed, frame, BAND_ROWS) : []) {
        const [x, y] = [wrap(part.left, frame.width), wrap(part.top, frame.height)];
        const image = this.#compose(part, frame);
        this.#context.putImageData(image, x, y, 0, 0, part.right - part.left, part.bottom - part.top);
      }
    }
    [this.scale, this.held, this.#dirty] = [frame.scale, wanted, []];
  }

  /**
   * Shows what it holds, which is stretched if the frame has another scale.
   * @param {Context} context
   * @param {Frame} frame
   */
  copyTo(context, frame) {
    const stretch = frame.scale / this.scale;
    context.imageSmoothingEnabled = stretch !== 1;
    for (const part of this.held ? cutAtSeams(this.held, frame) : []) {
      // On whole pixels, or a hairline would show between the parts.
      const [left, top, right, bottom] = [part.left, part.top, part.right, part.bottom].map((at) =>
        Math.round(at * stretch),
      );
      context.drawImage(
        this.#context.canvas,
        wrap(part.left, frame.width),
        wrap(part.top, frame.height),
        part.right - part.left,
        part.bottom - part.top,
        left - frame.left,
        top - frame.top,
        right - left,
        bottom - top,
      );
    }
  }

  /**
   * @param {Frame} frame
   * @param {Piece[]} pieces
   * @param {Rect} wanted
   * @returns {Rect[]}
   */
  #outdated(frame, pieces, wanted) {
    const kept = this.held && intersect(this.held, wanted);
    if (!kept) return [wanted];
    const { left, top, right, bottom } = wanted;
    const rects = [
      { left, top, right, bottom: kept.top },
      { left, top: kept.bottom, right, bottom },
      { left, top: kept.top, right: kept.left, bottom: kept.bottom },
      { left: kept.right, top: kept.top, right, bottom: kept.bottom },
    ];
    for (const { key, cells } of this.#dirty) {
      // A chunk's arrival also gives the water around it its shores.
      const rim = cells === WHOLE_CHUNK ? 1 : 0;
      for (const { cells: chunk } of pieces.filter((piece) => piece.key === key)) {
        rects.push({
          left: frame.edge(chunk.left + cells.left - rim),
          top: frame.edge(chunk.top + cells.top - rim),
          right: frame.edge(chunk.left + cells.right + rim),
          bottom: frame.edge(chunk.top + cells.bottom + rim),
        });
      }
    }
    return rects;
  }
}
