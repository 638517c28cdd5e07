// Lays rivers, borders and names over the far views, as square *sheets* that the worker draws at the map's exact scale.
// A pan only copies them. While the zoom changes, their lines are stretched and their names are moved one by one.

/** @import { Rect } from "../../../kit/grid.js" */
/** @import { Context } from "../../../kit/paint/canvas.js" */
/** @import { Frame } from "../../../kit/paint/frame.js" */
/** @import { Print } from "./print.js" */
/** @import { SheetOrder } from "./print-worker.js" */
import { intersect, lapsBetween } from "../../../kit/grid.js";
import { theme } from "../../../kit/paint/themes.js";
import { LiveCache } from "../../state/cache.js";
import { levelsAt, stepOf } from "./levels.js";
import { LooseNames } from "./loose-names.js";

/** @typedef {{ print: Print, order: SheetOrder }} Sheet */
/** @typedef {{ power: number, x: number, y: number }} Square It is `2 ** power` cells a side. */
/** @typedef {{ key: number, cells: Rect, lap: number, pixels: Rect, sheet?: Sheet }} Slot A square, on one lap of the planet. */

/** A sheet is from this many device pixels a side to twice as many. */
const LEAST_SIDE = 320;
/** Sheets this many device pixels outside the view are drawn too, so that a pan finds them ready. */
const MARGIN = 160;
/** Sheets that have left the view are kept up to this share of those in it, which is about one side's. */
const SPARE_SHARE = 0.3;
/** A pan can outrun this share of the sheets in view, and still only copy the others. Past that, new names fade in. */
const MOST_LATE_SHARE = 0.4;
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

/** @type {(frame: Frame) => Slot[]} Those in view and just outside it. */
function slotsAround(frame) {
  const { scale, grid } = frame;
  // A sheet never spans two of the pack's tiles.
  const tilePower = 8 + Math.min(...levelsAt(stepOf(scale / frame.pixelRatio)));
  const power = Math.min(Math.ceil(Math.log2(LEAST_SIDE / scale)), tilePower);
  const [west, east] = [(frame.left - MARGIN) / scale, (frame.right + MARGIN) / scale];
  const [north, south] = [
    Math.max((frame.top - MARGIN) / scale, 0),
    Math.min((frame.bottom + MARGIN) / scale, grid.height),
  ];
  const slots = [];
  for (const lap of lapsBetween(west, east, grid)) {
    for (let x = Math.max(west - lap, 0) >> power; x << power < Math.min(east - lap, grid.width); x++) {
      for (let y = north >> power; y << power < south; y++) {
        const cells = cellsOf({ power, x, y }, frame);
        const [left, right] = [frame.edge(lap) + frame.edge(cells.left), frame.edge(lap) + frame.edge(cells.right)];
        const pixels = { left, top: frame.edge(cells.top), right, bottom: frame.edge(cells.bottom) };
        slots.push({ key: keyOf({ power, x, y }), cells, lap, pixels });
      }
    }
  }
  return slots;
}

/** @type {(slot: Slot, frame: Frame) => boolean} */
const isInView = ({ pixels }, frame) =>
  pixels.left < frame.right && pixels.right > frame.left && pixels.top < frame.bottom && pixels.bottom > frame.top;

/** @type {(order: SheetOrder, frame: Frame) => boolean} */
const suits = ({ scale, pixelRatio, isDark }, frame) =>
  scale === frame.scale && pixelRatio === frame.pixelRatio && isDark === theme.isDark;

export class Sheets {
  /** @type {Frame | null} */
  #frame = null;
  /** @type {Slot[]} Each has its `sheet` once that suits the frame. */
  #slots = [];
  /** @type {Rect | null} The map's pixels that the slots cover. Past a pole they need not. */
  #covered = null;
  #isDark = false;
  /** Whether the last frame painted the names one by one. */
  #isLoose = true;
  #names = new LooseNames();
  #sheets;

  /**
   * @param {(order: SheetOrder) => Promise<Print>} draw
   * @param {() => void} repaint
   */
  constructor(draw, repaint) {
    this.repaint = repaint;
    /** @type {LiveCache<Sheet>} */
    this.#sheets = new LiveCache({
      load: async (key) => {
        const frame = /** @type {Frame} */ (this.#frame);
        const { grid, scale, pixelRatio } = frame;
        const cells = cellsOf(squareOf(key), frame);
        const order = {
          cells,
          grid: { width: grid.width, height: grid.height, placement: grid.placement },
          scale,
          pixelRatio,
          isDark: theme.isDark,
        };
        return { print: await draw(order), order };
      },
      onArrival: (key) => this.#takeArrival(key),
      dispose({ print }) {
        for (const picture of [print.whole, print.lines, print.lettering]) picture?.close();
      },
      spare: 0,
      restMs: REDRAW_MS,
    });
  }

  /** For a frame that shows no sheets. They are let go, and the names fade in again afterwards. */
  hide() {
    if (!this.#covered) return;
    [this.#covered, this.#slots] = [null, []];
    this.#sheets.want([], () => true);
    this.#isLoose = true;
    this.#names.begin([]);
  }

  /**
   * @param {Context} context
   * @param {Frame} frame
   */
  paint(context, frame) {
    const before = this.#slots;
    const isSameLook =
      frame.scale === this.#frame?.scale &&
      frame.pixelRatio === this.#frame.pixelRatio &&
      theme.isDark === this.#isDark;
    [this.#frame, this.#isDark] = [frame, theme.isDark];
    if (!isSameLook || !this.#isCovered(frame)) this.#layOut(frame, !isSameLook || this.#isLoose);
    const shown = this.#slots.filter((slot) => isInView(slot, frame));
    const missing = shown.filter((slot) => !slot.sheet).length;
    if (!this.#isLoose && isSameLook && missing <= MOST_LATE_SHARE * shown.length)
      return paintWhole(context, frame, shown);
    if (!this.#isLoose) this.#names.begin(before.flatMap(({ sheet }) => sheet?.print ?? []));
    const isReady = missing === 0;
    const isFading = this.#paintLoose(context, frame);
    this.#isLoose = isFading || !isReady;
    if (!this.#isLoose) this.#layOut(frame, false);
    if (isFading || isReady) this.repaint();
  }

  /** @param {Frame} frame */
  #isCovered({ left, top, right, bottom }) {
    const covered = this.#covered;
    if (!covered || left - MARGIN < covered.left || right + MARGIN > covered.right) return false;
    return top - MARGIN >= covered.top && bottom + MARGIN <= covered.bottom;
  }

  /**
   * @param {Frame} frame
   * @param {boolean} hasStandIns Whether the sheets of the last zoom may still be needed.
   */
  #layOut(frame, hasStandIns) {
    const slots = slotsAround(frame);
    const [first, last] = [slots[0], slots[slots.length - 1]];
    const { width, height, placement } = frame.grid;
    this.#covered = {
      left: placement && first.cells.left === 0 ? -Infinity : first.pixels.left,
      top: first.cells.top > 0 ? first.pixels.top : -Infinity,
      right: placement && last.cells.right === width ? Infinity : last.pixels.right,
      bottom: last.cells.bottom < height ? last.pixels.bottom : Infinity,
    };
    this.#slots = [...slots.filter((slot) => isInView(slot, frame)), ...slots.filter((slot) => !isInView(slot, frame))];
    const standIns = new Set(
      hasStandIns ? slots.flatMap(({ key }) => (this.#sheets.get(key) ? [] : this.#standIns(key))) : [],
    );
    this.#sheets.source.spare = standIns.size + Math.ceil(SPARE_SHARE * slots.length);
    this.#sheets.want(
      this.#slots.map(({ key }) => key),
      (key, { order }) => !suits(order, frame) && !standIns.has(key),
    );
    for (const slot of slots) this.#fill(slot, frame);
  }

  /**
   * @param {Slot} slot
   * @param {Frame} frame
   */
  #fill(slot, frame) {
    const sheet = this.#sheets.get(slot.key);
    slot.sheet = sheet && suits(sheet.order, frame) ? sheet : undefined;
    if (sheet && !slot.sheet) this.#sheets.expire([slot.key]);
  }

  /** @param {number} key */
  #takeArrival(key) {
    const frame = /** @type {Frame} */ (this.#frame);
    for (const slot of this.#slots.filter((slot) => slot.key === key)) {
      this.#fill(slot, frame);
      if (isInView(slot, frame)) this.repaint();
    }
  }

  /**
   * Says whether any name is still fading in.
   * @param {Context} context
   * @param {Frame} frame
   */
  #paintLoose(context, frame) {
    const laid = [];
    context.imageSmoothingEnabled = true;
    for (const slot of this.#slots) {
      for (const key of this.#standIns(slot.key)) {
        const { print, order } = /** @type {Sheet} */ (this.#sheets.get(key));
        const cells = intersect(order.cells, slot.cells);
        const lines = print.lettering ? print.lines : print.whole;
        if (lines && cells && isInView(slot, frame)) stretch(context, frame, lines, order.cells, cells, slot.lap);
        if (order.pixelRatio === frame.pixelRatio) laid.push({ print, lap: slot.lap });
      }
    }
    return this.#names.paint(context, frame, laid);
  }

  /**
   * The keys of the sheets at hand for a square: its own, or else a larger one, or else the smaller ones in it.
   * @param {number} key
   */
  #standIns(key) {
    if (this.#sheets.get(key)) return [key];
    const { power, x, y } = squareOf(key);
    /** @type {(squares: Square[]) => number[]} */
    const held = (squares) => squares.map(keyOf).filter((other) => this.#sheets.get(other));
    const larger = held([1, 2].map((up) => ({ power: power + up, x: x >> up, y: y >> up })));
    if (larger.length) return larger.slice(0, 1);
    return held([0, 1, 2, 3].map((at) => ({ power: power - 1, x: 2 * x + (at & 1), y: 2 * y + (at >> 1) })));
  }
}

/** @type {(context: Context, frame: Frame, slots: Slot[]) => void} */
function paintWhole(context, frame, slots) {
  for (const { sheet, pixels } of slots) {
    if (sheet?.print.whole) context.drawImage(sheet.print.whole, pixels.left - frame.left, pixels.top - frame.top);
  }
}

/** @type {(context: Context, frame: Frame, picture: ImageBitmap, pictured: Rect, cells: Rect, lap: number) => void} */
function stretch(context, frame, picture, pictured, { left, top, right, bottom }, lap) {
  const across = picture.width / (pictured.right - pictured.left);
  const down = picture.height / (pictured.bottom - pictured.top);
  context.drawImage(
    picture,
    (left - pictured.left) * across,
    (top - pictured.top) * down,
    (right - left) * across,
    (bottom - top) * down,
    ...frame.place({ left: left + lap, top, right: right + lap, bottom }),
  );
}
