// Keeps the pixels of each kind of cell, so that it is drawn only once.

/** @import { DrawCell } from "./art.js" */
/** @import { Band } from "./close.js" */
import { fit, offscreen } from "./canvas.js";
import { mix } from "./pixels.js";

/** A look is one number, below this, for all that decides a cell's sprite. */
const LOOKS = 512;
const SIZES_KEPT = 12;

/** A cell's picture, as indexes into its few colours. Where it is not opaque, the cell's own tint shows through. */
class Sprite {
  /** Those that are not opaque, which come first in `#colours`. */
  #glazes;
  #colours;
  #dots;
  /** What `#colours` were last laid over. */
  #tint = 0;

  /** @param {ImageData} image */
  constructor({ data, width, height }) {
    this.width = width;
    this.height = height;
    const pixels = new Int32Array(data.buffer);
    // Most pixels are like the one before, and a Set is slow.
    const seen = new Set([pixels[0]]);
    for (let i = 1; i < pixels.length; i++) if (pixels[i] !== pixels[i - 1]) seen.add(pixels[i]);
    const distinct = [...seen].sort((a, b) => (a >>> 24) - (b >>> 24));
    const indexes = new Map(distinct.map((colour, index) => [colour, index]));
    this.#colours = Int32Array.from(distinct);
    this.#glazes = this.#colours.filter((colour) => colour >>> 24 < 255);
    const dots = new Uint16Array(pixels.length);
    for (let i = 0; i < pixels.length; i++) {
      dots[i] = i && pixels[i] === pixels[i - 1] ? dots[i - 1] : (indexes.get(pixels[i]) ?? 0);
    }
    this.#dots = dots;
  }

  /**
   * @param {Band} band
   * @param {number} left A pixel of the map, as `top` is.
   * @param {number} top
   * @param {number} tint An opaque pixel to lay it over, or 0 for none.
   */
  copyTo({ pixels, stride, rect }, left, top, tint) {
    const colours = this.#colours;
    if (tint !== this.#tint) {
      const glazes = this.#glazes;
      for (let i = 0; i < glazes.length; i++) colours[i] = tint ? mix(tint, glazes[i], glazes[i] >>> 24) : glazes[i];
      this.#tint = tint;
    }
    const dots = this.#dots;
    const first = Math.max(rect.left - left, 0);
    const count = Math.min(rect.right - left, this.width) - first;
    const endRow = Math.min(rect.bottom - top, this.height);
    for (let row = Math.max(rect.top - top, 0); row < endRow; row++) {
      let from = row * this.width + first;
      let to = (top + row - rect.top) * stride + left + first - rect.left;
      for (const end = from + count; from < end; ) pixels[to++] = colours[dots[from++]];
    }
  }
}

/** The sprites of every look at one cell size. Each is drawn once, when it is first needed. */
class Sprites {
  static #scratch = offscreen({ willReadFrequently: true });

  /** @type {(Sprite | undefined)[]} */
  #baked = new Array(LOOKS * 4).fill(undefined);

  /**
   * @param {number} size
   * @param {DrawCell} draw
   */
  constructor(size, draw) {
    this.size = size;
    this.draw = draw;
  }

  /**
   * Between whole sizes some columns and rows are a pixel larger, and have sprites of their own.
   * @param {number} look
   * @param {number} width
   * @param {number} height
   */
  get(look, width, height) {
    const index = look * 4 + (width - this.size) * 2 + (height - this.size);
    if (!this.#baked[index]) {
      const [context, { size }] = [Sprites.#scratch, this];
      fit(context, { width: size + 1, height: size + 1 });
      context.clearRect(0, 0, width, height);
      this.draw(context, { look, size, width, height });
      this.#baked[index] = new Sprite(context.getImageData(0, 0, width, height));
    }
    return this.#baked[index];
  }
}

/** @type {(draw: DrawCell) => (size: number) => Sprites} By whole device pixels. It keeps the sizes that were used last. */
export function spriteCache(draw) {
  /** @type {Map<number, Sprites>} */
  const kept = new Map();
  return (size) => {
    const sprites = kept.get(size) ?? new Sprites(size, draw);
    kept.delete(size);
    kept.set(size, sprites);
    if (kept.size > SIZES_KEPT) kept.delete([...kept.keys()][0]);
    return sprites;
  };
}
