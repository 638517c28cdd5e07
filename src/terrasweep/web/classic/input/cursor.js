/** @import { Point } from "../../kit/grid.js" */
/** @import { Bindings } from "../../kit/input/keys.js" */
/** @import { Table } from "../table.js" */
import { clamp } from "../../kit/grid.js";
import { announce } from "../../kit/ui/notices.js";
import { describeAround, describePlace } from "../ui/sentences.js";

const STRIDE_CELLS = 8;

/** The keyboard's cell cursor. A screen reader hears each cell that it comes to. */
export class Cursor {
  /** @type {Point | null} Null while it is put away. */
  cell = null;

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
    table.viewport.canvas.addEventListener("keyup", ({ key }) => key === "Tab" && this.show());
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
      r: () => (this.cell ? announce(describeAround(this.table.position, this.cell)) : this.show()),
    };
  }

  show() {
    this.#goTo(this.cell ?? this.table.viewport.centreCell);
  }

  hide() {
    if (this.cell) this.#put(null);
  }

  speak() {
    if (this.cell) announce(describePlace(this.table.position, this.cell, this.table.hindsight));
  }

  /** @param {Point} cell */
  #goTo({ x, y }) {
    const { viewport } = this.table;
    const cell = { x: clamp(x, 0, viewport.grid.width - 1), y: clamp(y, 0, viewport.grid.height - 1) };
    viewport.canvas.focus({ preventScroll: true });
    viewport.bringIntoView(cell);
    this.#put(cell);
    this.speak();
  }

  /** @param {Point | null} cell */
  #put(cell) {
    this.cell = cell;
    this.table.mark(cell);
    this.table.pointAt(cell);
  }
}
