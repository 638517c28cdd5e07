// Paints cells from close up, by copying their sprites into layers.

/** @import { Rect } from "../grid.js" */
/** @import { DrawCell } from "./art.js" */
/** @import { Frame } from "./frame.js" */
import { FONT } from "./art.js";
import { BAND_ROWS, CellLayer } from "./layer.js";
import { spriteCache } from "./sprites.js";
import { themeChanged } from "./themes.js";

/** @typedef {{ pixels: Int32Array, stride: number, rect: Rect }} Band Map pixels. The first is the rectangle's top left. */

export class ClosePainter {
  /** @type {() => number} The pixel that shows through the sprite of the cell last looked at, or 0 for none. */
  lastTint = () => 0;
  /** @type {((band: Band, frame: Frame) => void)[]} Each draws over freshly composed cells. The last is on top. */
  decorations = [];
  /** @type {CellLayer[]} */
  #layers = [];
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

  /** Adds a layer, which is told of every change to the cells. */
  newLayer() {
    const layer = new CellLayer((rect, frame) => this.#compose(rect, frame));
    this.#layers.push(layer);
    return layer;
  }

  /**
   * @param {number} key
   * @param {Rect} cells
   */
  invalidate(key, cells) {
    for (const layer of this.#layers) layer.invalidate(key, cells);
  }

  invalidateAll() {
    for (const layer of this.#layers) layer.invalidateAll();
  }

  /**
   * @param {Rect} rect Map pixels that fit the band.
   * @param {Frame} frame
   */
  #compose(rect, frame) {
    if (this.#image.width !== frame.width) {
      this.#image = new ImageData(frame.width, BAND_ROWS);
      this.#pixels = new Int32Array(this.#image.data.buffer);
    }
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
    return this.#image;
  }
}
