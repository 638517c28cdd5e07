/** @import { DrawCell } from "./art.js" */
import { fit, offscreen } from "./canvas.js";

/** A look is one number, below this, for all that decides a cell's sprite. */
const LOOKS = 512;
const SIZES_KEPT = 12;

/** The pixels of every look at one cell size. Each is drawn once, when it is first needed. */
class Sprites {
  static #easel = offscreen({ willReadFrequently: true });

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
    this.draw(Sprites.#easel, { look, square, size, width, height });
    return new Uint32Array(Sprites.#easel.getImageData(0, 0, width, height).data.buffer);
  }
}

/** The sprites of the cell sizes that were used last. */
export class SpriteShelf {
  /** @type {Map<number, Sprites>} */
  #bySize = new Map();

  /** @param {DrawCell} draw */
  constructor(draw) {
    this.draw = draw;
  }

  /** @param {number} size Whole device pixels. */
  ofSize(size) {
    const kept = this.#bySize;
    const sprites = kept.get(size) ?? new Sprites(size, this.draw);
    kept.delete(size);
    kept.set(size, sprites);
    if (kept.size > SIZES_KEPT) kept.delete([...kept.keys()][0]);
    return sprites;
  }

  clear() {
    this.#bySize.clear();
  }
}
