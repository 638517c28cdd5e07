// The keyboard's cell cursor. It pulls the camera along, and goes to the centre when the camera leaves it.

/** @import { Point } from "../../kit/grid.js" */
/** @import { Flights } from "../map/flights.js" */
import { Emitter } from "../../kit/events.js";
import { clamp, isSameCell, wrap } from "../../kit/grid.js";

export class Cursor {
  /** @type {Point | null} Null while it is put away. */
  cell = null;
  moved = new Emitter();

  /** @param {Flights} flights */
  constructor(flights) {
    this.flights = flights;
    this.camera = flights.camera;
    this.camera.moved.on(() => this.#followCamera());
  }

  show() {
    this.camera.isTouched = false;
    this.#put(this.cell ?? this.camera.centreCell);
  }

  hide() {
    this.#put(null);
  }

  /**
   * @param {number} east
   * @param {number} south
   */
  step(east, south) {
    if (!this.cell) return;
    const { width, height, placement } = this.camera.grid;
    const x = this.cell.x + east;
    this.goTo({ x: placement ? clamp(x, 0, width - 1) : wrap(x, width), y: clamp(this.cell.y + south, 0, height - 1) });
  }

  /** @param {Point} cell Ignored while the cursor is put away. */
  goTo(cell) {
    if (!this.cell) return;
    this.#put(cell);
    const { x, y } = this.camera.overshootOf(cell);
    if ((x || y) && !this.flights.isFlying) this.camera.drag(-x, -y);
  }

  #followCamera() {
    if (!this.cell) return;
    const { camera } = this;
    if (this.flights.isFlying || !camera.canAim || !camera.isInClearView(this.cell)) this.#put(camera.centreCell);
  }

  /** @param {Point | null} cell */
  #put(cell) {
    if (isSameCell(cell, this.cell)) return;
    this.cell = cell;
    this.moved.emit();
  }
}
