// What a click means on a cell.

/** @import { Point } from "../grid.js" */
/** @import { Click } from "./pointer.js" */
import { CHEST, HIDDEN, isCovered, MAX_NUMBER, UNKNOWN } from "../codes.js";
import { isSameCell } from "../grid.js";

const DOUBLE_TAP_MS = 500;

/**
 * The move that a click makes, if any. Where the cell has not arrived, the server will know.
 * @type {(click: Click, code: number, isFlagging: boolean) => "reveal" | "flag" | "chord" | null}
 */
export function opFor(click, code, isFlagging) {
  const canFlag = isCovered(code) || code === UNKNOWN;
  if (click === "flag") return canFlag ? "flag" : null;
  if (code <= MAX_NUMBER) return "chord";
  if (click === "chord") return code === UNKNOWN ? "chord" : null;
  if (isFlagging && canFlag) return "flag";
  return code === HIDDEN || code === CHEST || code === UNKNOWN ? "reveal" : null;
}

/** A fingertip often lands on the number beside the cell that it meant, so it takes two taps to chord. */
export class DoubleTap {
  /** @type {{ cell: Point, time: number } | null} */
  #first = null;

  /**
   * Notes a tap, and says whether it is the second of two.
   * @param {Point} cell
   * @param {number} time In milliseconds.
   */
  isCompletedBy(cell, time) {
    const first = this.#first;
    const isSecond = first !== null && isSameCell(first.cell, cell) && time - first.time <= DOUBLE_TAP_MS;
    this.#first = isSecond ? null : { cell, time };
    return isSecond;
  }
}
