// Keeps the pixels of each kind of cell, so that it is drawn only once.

/** @import { DrawCell } from "./art.js" */
import { fit, offscreen } from "./canvas.js";

/** A look is one number, below this, for all that decides a cell's sprite. */
const LOOKS = 512;
const SIZES_KEPT = 12;

/** The pixels of every look at one cell size. Each is drawn once, when it is first needed. */
class Sprites {
  static #scratch = offscreen({ willReadFrequently: true });

  /** @type {(Uint32Array | undefined)[]} */
  #baked = new Array(LOOKS * 8).fill(undefined);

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
   * @param {number} square
   * @param {number} width
   * @param {number} height
   */
  get(look, square, width, height) {
    const index = look * 8 + square * 4 + (width - this.size) * 2 + (height - this.size);
    if (!this.#baked[index]) {
      const [context, { size }] = [Sprites.#scratch, this];
      fit(context, { width: size + 1, height: size + 1 });
      this.draw(context, { look, square, size, width, height });
      this.#baked[index] = new Uint32Array(context.getImageData(0, 0, width, height).data.buffer);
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
