// The keyboard's cell cursor. A screen reader hears each cell that it comes to.

/** @import { Point } from "../../kit/grid.js" */
/** @import { Bindings } from "../../kit/input/keys.js" */
/** @import { GameView } from "../game-view.js" */
import { clamp } from "../../kit/grid.js";
import { announce } from "../../kit/ui/notices.js";
import { describeAround, describePlace } from "../ui/sentences.js";

const STRIDE_CELLS = 8;

export class Cursor {
  /** @type {Point | null} Null while it is put away. */
  cell = null;

  /** @param {GameView} view */
  constructor(view) {
    this.view = view;
    view.viewport.canvas.addEventListener("keyup", ({ key }) => key === "Tab" && this.show());
    // A key must not play a cell that has scrolled out of sight.
    view.viewport.moved.on(() => this.cell && !view.viewport.shows(this.cell) && this.hide());
  }

  /** @returns {Bindings} */
  get keys() {
    /** @type {(step: Point) => (event: KeyboardEvent) => void} */
    const arrow = (step) => (event) => {
      const stride = event.shiftKey ? STRIDE_CELLS : 1;
      if (this.cell) this.#goTo({ x: this.cell.x + step.x * stride, y: this.cell.y + step.y * stride });
      else this.show();
    };
    return {
      ArrowLeft: arrow({ x: -1, y: 0 }),
      ArrowRight: arrow({ x: 1, y: 0 }),
      ArrowUp: arrow({ x: 0, y: -1 }),
      ArrowDown: arrow({ x: 0, y: 1 }),
      Escape: () => this.hide(),
      r: () => (this.cell ? announce(describeAround(this.view.position, this.cell)) : this.show()),
    };
  }

  show() {
    this.#goTo(this.cell ?? this.view.viewport.centreCell);
  }

  hide() {
    if (this.cell) this.#put(null);
  }

  speak() {
    if (this.cell) announce(describePlace(this.view.position, this.cell, this.view.hindsight));
  }

  /** @param {Point} cell */
  #goTo({ x, y }) {
    const { viewport } = this.view;
    const cell = { x: clamp(x, 0, viewport.grid.width - 1), y: clamp(y, 0, viewport.grid.height - 1) };
    viewport.canvas.focus({ preventScroll: true });
    viewport.bringIntoView(cell);
    this.#put(cell);
    this.speak();
  }

  /** @param {Point | null} cell */
  #put(cell) {
    this.cell = cell;
    this.view.mark(cell);
    this.view.pointAt(cell);
  }
}
