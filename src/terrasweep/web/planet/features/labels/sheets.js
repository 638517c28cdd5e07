// Lays rivers and borders over the far views, as square *sheets* that the worker draws at the map's exact scale.
// While the zoom changes, the sheets at hand are stretched until their replacements come.

/** @import { Rect } from "../../../kit/grid.js" */
/** @import { Context } from "../../../kit/paint/canvas.js" */
/** @import { Frame } from "../../../kit/paint/frame.js" */
/** @import { SheetOrder } from "./lines-worker.js" */
import { intersect } from "../../../kit/grid.js";
import { theme } from "../../../kit/paint/themes.js";
import { LiveCache } from "../../state/cache.js";
import { levelsAt, stepOf } from "./levels.js";

/** @typedef {{ picture: ImageBitmap | null, order: SheetOrder }} Sheet With no picture, it has no lines. */
/** @typedef {{ power: number, x: number, y: number }} Square It is `2 ** power` cells a side. */

/** A sheet is from this many device pixels a side to twice as many. */
const LEAST_SIDE = 360;
/** Sheets this many device pixels outside the view are drawn too, so that a pan finds them ready. */
const MARGIN = 96;
const SPARE_SHEETS = 8;
const REDRAW_MS = 120;
const SQUARES_ACROSS = 2 ** 16;

/** @type {(square: Square) => number} */
const keyOf = ({ power, x, y }) => (y * SQUARES_ACROSS + x) * 32 + power;

/** @type {(key: number) => Square} */
const squareOf = (key) => ({
  power: key % 32,
  x: Math.floor(key / 32) % SQUARES_ACROSS,
  y: Math.floor(key / 32 / SQUARES_ACROSS),
});

/** @type {(square: Square, frame: Frame) => Rect} */
function cellsOf({ power, x, y }, { grid }) {
  const [left, top, side] = [x << power, y << power, 1 << power];
  return { left, top, right: Math.min(left + side, grid.width), bottom: Math.min(top + side, grid.height) };
}

export class Sheets {
  /** @type {Frame | null} */
  #frame = null;
  #wanted = "";
  #sheets;

  /**
   * @param {(order: SheetOrder, signal: AbortSignal) => Promise<ImageBitmap | null>} draw
   * @param {() => void} repaint
   */
  constructor(draw, repaint) {
    /** @type {LiveCache<Sheet>} */
    this.#sheets = new LiveCache({
      load: async (key, signal) => {
        const frame = /** @type {Frame} */ (this.#frame);
        const { scale, pixelRatio } = frame;
        const order = { cells: cellsOf(squareOf(key), frame), scale, pixelRatio, isDark: theme.isDark };
        return { picture: await draw(order, signal), order };
      },
      onArrival: repaint,
      dispose: ({ picture }) => picture?.close(),
      spare: SPARE_SHEETS,
      restMs: REDRAW_MS,
    });
  }

  /**
   * @param {Context} context
   * @param {Frame} frame
   */
  paint(context, frame) {
    this.#frame = frame;
    const { scale, grid } = frame;
    // A sheet never spans two of the pack's tiles.
    const tilePower = 8 + Math.min(...levelsAt(stepOf(scale / frame.pixelRatio)));
    const power = Math.min(Math.ceil(Math.log2(LEAST_SIDE / scale)), tilePower);
    const side = 1 << power;
    const [west, east] = [(frame.left - MARGIN) / scale, (frame.right + MARGIN) / scale];
    const [north, south] = [
      Math.max((frame.top - MARGIN) / scale, 0),
      Math.min((frame.bottom + MARGIN) / scale, grid.height),
    ];
    /** @type {{ wanted: number[], outdated: number[] }} */
    const keys = { wanted: [], outdated: [] };
    context.imageSmoothingEnabled = true;
    for (let lap = Math.floor(west / grid.width) * grid.width; lap < east; lap += grid.width) {
      for (let x = Math.max(west - lap, 0) >> power; x * side < Math.min(east - lap, grid.width); x++) {
        for (let y = north >> power; y * side < south; y++)
          this.#paintSquare(context, frame, { power, x, y }, lap, keys);
      }
    }
    if (String(keys.wanted) !== this.#wanted) this.#sheets.want(keys.wanted);
    this.#wanted = String(keys.wanted);
    if (keys.outdated.length) this.#sheets.expire(keys.outdated);
  }

  /**
   * @param {Context} context
   * @param {Frame} frame
   * @param {Square} square
   * @param {number} lap
   * @param {{ wanted: number[], outdated: number[] }} keys
   */
  #paintSquare(context, frame, square, lap, keys) {
    const key = keyOf(square);
    const sheet = this.#sheets.get(key);
    keys.wanted.push(key);
    if (sheet) {
      const { scale, pixelRatio, isDark, cells } = sheet.order;
      const isExact = scale === frame.scale && pixelRatio === frame.pixelRatio;
      if (!isExact || isDark !== theme.isDark) keys.outdated.push(key);
      if (!isExact) return stretch(context, frame, sheet, cells, lap);
      const [left, top] = [frame.edge(lap) + frame.edge(cells.left), frame.edge(cells.top)];
      if (sheet.picture) context.drawImage(sheet.picture, left - frame.left, top - frame.top);
      return;
    }
    for (const other of this.#standIns(square)) {
      const standIn = /** @type {Sheet} */ (this.#sheets.get(other));
      const cells = intersect(standIn.order.cells, cellsOf(square, frame));
      keys.wanted.push(other);
      if (cells) stretch(context, frame, standIn, cells, lap);
    }
  }

  /**
   * The keys of a larger sheet that holds a square, or else of the smaller ones in it.
   * @param {Square} square
   */
  #standIns({ power, x, y }) {
    /** @type {(squares: Square[]) => number[]} */
    const held = (squares) => squares.map(keyOf).filter((key) => this.#sheets.get(key));
    const larger = held([1, 2].map((up) => ({ power: power + up, x: x >> up, y: y >> up })));
    if (larger.length) return larger.slice(0, 1);
    return held([0, 1, 2, 3].map((at) => ({ power: power - 1, x: 2 * x + (at & 1), y: 2 * y + (at >> 1) })));
  }
}

/** @type {(context: Context, frame: Frame, sheet: Sheet, cells: Rect, lap: number) => void} */
function stretch(context, frame, { picture, order }, cells, lap) {
  if (!picture) return;
  const { left, top, right, bottom } = cells;
  context.drawImage(
    picture,
    (left - order.cells.left) * order.scale,
    (top - order.cells.top) * order.scale,
    (right - left) * order.scale,
    (bottom - top) * order.scale,
    ...frame.place({ left: left + lap, top, right: right + lap, bottom }),
  );
}
