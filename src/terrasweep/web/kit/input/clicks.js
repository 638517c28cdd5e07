// What a click means on a cell.

/** @import { Point } from "../grid.js" */
/** @import { Click } from "./pointer.js" */
/** @import { Half } from "./presses.js" */
import { CHEST, HIDDEN, isCovered, MAX_NUMBER, UNKNOWN } from "../codes.js";
import { isSameCell } from "../grid.js";
import { StoredValue } from "../storage.js";

/** @typedef {"reveal" | "flag" | "chord"} CellOp */

/**
 * The move that a click makes, if any. Where the cell has not arrived, the server will know.
 * @type {(click: Click, code: number, isFlagging: boolean) => CellOp | null}
 */
export function opFor(click, code, isFlagging) {
  const canFlag = isCovered(code) || code === UNKNOWN;
  if (click === "flag") return canFlag ? "flag" : null;
  if (code <= MAX_NUMBER) return "chord";
  if (click === "chord") return code === UNKNOWN ? "chord" : null;
  if (isFlagging && canFlag) return "flag";
  return code === HIDDEN || code === CHEST || code === UNKNOWN ? "reveal" : null;
}

/** Turns clicks on cells into moves. A cell that changes under a press, or between its halves, is not played. */
export class CellClicks {
  /** @type {{ cell: Point, code: number } | null} */
  #pressed = null;
  /** @type {{ cell: Point, click: Click, op: CellOp | null } | null} */
  #first = null;
  /** @type {StoredValue<boolean>} A reload must not turn the next flag into a dig. */
  #keptFlagging;

  /**
   * @param {(cell: Point) => number} codeAt
   * @param {{ name: string, chordsByDoubleTap?: boolean }} game A fingertip often lands on the number beside its cell.
   */
  constructor(codeAt, { name, chordsByDoubleTap = false }) {
    this.codeAt = codeAt;
    this.chordsByDoubleTap = chordsByDoubleTap;
    this.#keptFlagging = new StoredValue("sessionStorage", `${name}/flagging`);
    this.isFlagging = this.#keptFlagging.read() === true;
  }

  toggleFlagging() {
    this.isFlagging = !this.isFlagging;
    this.#keptFlagging.write(this.isFlagging);
  }

  /**
   * Notes what a press is on, and returns what it would do.
   * @param {Point} cell
   * @param {Click} click
   */
  press(cell, click) {
    this.#pressed = { cell, code: this.codeAt(cell) };
    return opFor(click, this.#pressed.code, this.isFlagging);
  }

  /**
   * @param {Point} cell
   * @param {Click} click
   * @param {Half} half
   * @returns {{ op: CellOp, cell: Point } | null}
   */
  moveFor(cell, click, half) {
    const [first, pressed] = [this.#first, this.#pressed];
    const now = opFor(click, this.codeAt(cell), this.isFlagging);
    const seen = pressed && isSameCell(pressed.cell, cell) ? opFor(click, pressed.code, this.isFlagging) : now;
    const op = seen === now ? now : null;
    // The right button and F are never doubled by accident, so each of their presses counts.
    const isDouble = first?.click === click && click !== "flag" && half !== "first";
    const isSecond = isDouble && (half === "same spot" || isSameCell(first.cell, cell));
    this.#first = isSecond ? null : { cell, click, op };

    const needsTwo = this.chordsByDoubleTap && click === "tap";
    if (isSecond) return needsTwo && first.op === "chord" ? { op: "chord", cell: first.cell } : null;
    // A double tap that has slipped off its number must not open the cell beside it.
    if (isDouble && needsTwo && first.op === "chord") return null;
    return !op || (needsTwo && op === "chord") ? null : { op, cell };
  }

  release() {
    this.#pressed = null;
  }
}
