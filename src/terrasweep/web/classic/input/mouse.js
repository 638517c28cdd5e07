// A mouse's buttons as Minesweeper has always read them. The left one acts as it comes up, the right one flags as it
// goes down, and the two together chord as either comes up. So one press of the right can flag and then chord.

/** @import { Point } from "../../kit/grid.js" */
/** @import { Click, PointerListener } from "../../kit/input/pointer.js" */
import { isSameCell } from "../../kit/grid.js";
import { clickOf } from "../../kit/input/pointer.js";
import { distance } from "../../kit/input/presses.js";

/** A fast hand is already on its way to the next cell when the button comes up. */
const SLACK_PIXELS = 4;

/** @typedef {Omit<PointerListener, "hover">} MouseListener Its points are cells. */

export class Mouse {
  #buttons = 0;
  /** @type {{ cell: Point, point: Point, click: Click } | null} */
  #press = null;

  /** @param {MouseListener} listener */
  constructor(listener) {
    this.listener = listener;
  }

  /**
   * For each event of the mouse.
   * @param {Point} point
   * @param {Point | null} cell What is under it.
   * @param {number} buttons Those that are down.
   */
  update(point, cell, buttons) {
    const [wentDown, cameUp, press] = [buttons & ~this.#buttons, this.#buttons & ~buttons, this.#press];
    this.#buttons = buttons;
    const hasSlidOff = press && !isSameCell(cell, press.cell) && distance(point, press.point) > SLACK_PIXELS;
    if (hasSlidOff) this.cancel();
    else if (press && cameUp) {
      this.listener.click(press.cell, press.click);
      this.cancel();
    }
    if (!wentDown || cameUp || !cell) return;
    const click = clickOf({ buttons, isTouch: false });
    if (click === "flag") return this.listener.click(cell, click);
    this.#press = { cell, point, click };
    this.listener.press(cell, click);
  }

  cancel() {
    if (!this.#press) return;
    this.#press = null;
    this.listener.release();
  }
}
