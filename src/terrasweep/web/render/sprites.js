import { drawCell } from "./art.js";
import { fit, offscreen } from "./canvas.js";
import { LOOKS } from "./looks.js";

const SIZES_KEPT = 12;

/** The pixels of every look at one cell size. Each is drawn once, when it is first needed. */
export class Sprites {
  /** @type {Map<number, Sprites>} */
  static #bySize = new Map();
  static #easel = offscreen({ willReadFrequently: true });

  /** @type {(Uint32Array | undefined)[]} */
  #baked = new Array(LOOKS * 8).fill(undefined);

  /** @param {number} size */
  constructor(size) {
    this.size = size;
  }

  /** @param {number} size Whole device pixels. */
  static ofSize(size) {
    const kept = Sprites.#bySize;
    const sprites = kept.get(size) ?? new Sprites(size);
    kept.delete(size);
    kept.set(size, sprites);
    if (kept.size > SIZES_KEPT) kept.delete([...kept.keys()][0]);
    return sprites;
  }

  /** For when the font arrives late. */
  static forgetAll() {
    Sprites.#bySize.clear();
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
    this.#baked[index] ??= this.#bake(look, square, width, height);
    return this.#baked[index];
  }

  /**
   * @param {number} look
   * @param {number} square
   * @param {number} width
   * @param {number} height
   */
  #bake(look, square, width, height) {
    const { size } = this;
    fit(Sprites.#easel, { width: size + 1, height: size + 1 });
    drawCell(Sprites.#easel, { look, square, size, width, height });
    return new Uint32Array(Sprites.#easel.getImageData(0, 0, width, height).data.buffer);
  }
}
