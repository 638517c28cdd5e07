// Paints cells from close up. It copies sprites into a layer the size of the screen that wraps both ways, so a pan
// paints only the strips that come into view, and a dig only its blocks.

/** @import { Rect } from "../grid.js" */
/** @import { DrawCell } from "./art.js" */
/** @import { Context } from "./canvas.js" */
/** @import { Frame, Piece } from "./frame.js" */
import { intersect, WHOLE_CHUNK, wrap } from "../grid.js";
import { FONT } from "./art.js";
import { fit, offscreen } from "./canvas.js";
import { spriteCache } from "./sprites.js";
import { themeChanged } from "./themes.js";

/** @typedef {{ pixels: Int32Array, stride: number, rect: Rect }} Band Map pixels. The first is the rectangle's top left. */

const BAND_ROWS = 256;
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

export class ClosePainter {
  /** @type {() => number} The pixel that shows through the sprite of the cell last looked at, or 0 for none. */
  lastTint = () => 0;
  /** @type {((band: Band, frame: Frame) => void)[]} Each draws over freshly composed cells. The last is on top. */
  decorations = [];
  #layer = offscreen();
  /** @type {Frame | null} What the layer shows. */
  #held = null;
  /** @type {{ key: number, cells: Rect }[]} */
  #dirty = [];
  #image = new ImageData(1, 1);
  #pixels = new Int32Array(this.#image.data.buffer);
  #spritesOfSize;

  /**
   * @param {(x: number, y: number) => number} lookAt
   * @param {DrawCell} draw
   * @param {() => void} repaint Called when every cell has a new look: the theme has changed, or the font has arrived.
   */
  constructor(lookAt, draw, repaint) {
    this.lookAt = lookAt;
    this.#spritesOfSize = spriteCache(draw);
    const startAfresh = () => {
      this.#spritesOfSize = spriteCache(draw);
      this.invalidateAll();
      repaint();
    };
    themeChanged.on(startAfresh);
    // Without the font, numbers are still drawn, in the system's monospace.
    Promise.allSettled([document.fonts.load(`8px ${FONT}`)]).then(startAfresh);
  }

  /**
   * @param {number} key
   * @param {Rect} cells
   */
  invalidate(key, cells) {
    if (this.#held && this.#dirty.push({ key, cells }) > MOST_DIRTY_RECTS) this.invalidateAll();
  }

  invalidateAll() {
    this.#held = null;
    this.#dirty = [];
  }

  /**
   * @param {Context} context
   * @param {Frame} frame
   * @param {Piece[]} pieces The chunks in view and just outside it.
   */
  paint(context, frame, pieces) {
    if (fit(this.#layer, frame) || this.#image.width !== frame.width) {
      this.#image = new ImageData(frame.width, BAND_ROWS);
      this.#pixels = new Int32Array(this.#image.data.buffer);
      this.#held = null;
    }
    for (const rect of this.#outdated(frame, pieces)) {
      const visible = intersect(rect, frame);
      if (visible) for (const part of cutAtSeams(visible, frame, BAND_ROWS)) this.#compose(part, frame);
    }
    this.#held = frame;
    this.#dirty = [];
    context.imageSmoothingEnabled = false;
    for (const { left, top, right, bottom } of cutAtSeams(frame, frame)) {
      const [x, y, width, height] = [wrap(left, frame.width), wrap(top, frame.height), right - left, bottom - top];
      context.drawImage(this.#layer.canvas, x, y, width, height, left - frame.left, top - frame.top, width, height);
    }
  }

  /**
   * @param {Frame} frame
   * @param {Piece[]} pieces
   * @returns {Rect[]}
   */
  #outdated(frame, pieces) {
    const kept = this.#held?.scale === frame.scale ? intersect(this.#held, frame) : null;
    if (!kept) return [frame];
    const { left, top, right, bottom } = frame;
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

  /**
   * @param {Rect} rect Map pixels that fit the band and cross no seam.
   * @param {Frame} frame
   */
  #compose(rect, frame) {
    const sprites = this.#spritesOfSize(Math.floor(frame.scale));
    const band = { pixels: this.#pixels, stride: frame.width, rect };
    const firstColumn = frame.cellOf(rect.left);
    for (let y = frame.cellOf(rect.top), top = frame.edge(y), bottom = 0; top < rect.bottom; top = bottom, y++) {
      bottom = frame.edge(y + 1);
      for (let x = firstColumn, left = frame.edge(x), right = 0; left < rect.right; left = right, x++) {
        right = frame.edge(x + 1);
        sprites.get(this.lookAt(x, y), right - left, bottom - top).copyTo(band, left, top, this.lastTint());
      }
    }
    for (const decorate of this.decorations) decorate(band, frame);
    const [x, y] = [wrap(rect.left, frame.width), wrap(rect.top, frame.height)];
    this.#layer.putImageData(this.#image, x, y, 0, 0, rect.right - rect.left, rect.bottom - rect.top);
  }
}
