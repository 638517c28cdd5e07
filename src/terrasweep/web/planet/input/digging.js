// What the pointer means on a planet: a flight from afar, and a move from close up.

/** @import { Point } from "../../kit/grid.js" */
/** @import { Click } from "../../kit/input/pointer.js" */
/** @import { Presses } from "../../kit/input/presses.js" */
/** @import { Flights } from "../map/flights.js" */
/** @import { Renderer } from "../map/renderer.js" */
/** @import { Planet } from "../state/planet.js" */
/** @import { Toolbox } from "./toolbox.js" */
import { HIDDEN } from "../../kit/codes.js";
import { Emitter } from "../../kit/events.js";
import { isSameCell, neighboursOf } from "../../kit/grid.js";
import { TOOLS } from "./toolbox.js";

export class Digging {
  /** @type {Point | null} Where the mouse is on the screen. */
  pointer = null;
  /** @type {Point | null} The cell that was last pressed. It stands for the cursor that a finger lacks. */
  touched = null;
  /** The mouse has moved, or a finger has come down. */
  pointed = new Emitter();
  pressed = new Emitter();
  /** @type {(() => boolean)[]} Any of them can hold a flag back, by returning false. */
  flagChecks = [];
  /** @type {(cell: Point) => Point | undefined} The marked spot, if any, that a click from afar on a cell is meant for. */
  markNear = () => undefined;
  /** @type {Point | null} The pressed cell, if a dig there was a landing as the press began. It stays one. */
  #pressedToLand = null;

  /**
   * @param {Planet} planet
   * @param {Flights} flights
   * @param {Renderer} renderer
   * @param {Toolbox} toolbox
   * @param {Pick<Presses, "half" | "viewOf">} presses
   */
  constructor(planet, flights, renderer, toolbox, presses) {
    this.planet = planet;
    this.flights = flights;
    this.camera = flights.camera;
    this.renderer = renderer;
    this.toolbox = toolbox;
    this.presses = presses;
    const { camera } = this;
    presses.viewOf = () =>
      String([camera.fragment, Object.values(camera.screen), flights.isFlying, toolbox.armed, toolbox.isFlagging]);
    this.camera.moved.on(() => {
      this.touched = null;
      this.hover(this.pointer);
    });
  }

  /** The cell under the mouse. */
  get cell() {
    return this.pointer && this.camera.cellAt(this.pointer);
  }

  /** @param {Point | null} point */
  hover(point) {
    this.pointer = point;
    const { overlay } = this.renderer;
    const cell = this.camera.canAim && this.planet.canPlay ? this.cell : null;
    if (!isSameCell(cell, overlay.hovered)) {
      overlay.hovered = cell;
      this.renderer.repaint();
    }
    this.pointed.emit();
  }

  /**
   * @param {Point} point
   * @param {Click} click
   */
  press(point, click) {
    this.pressed.emit();
    const cell = this.camera.cellAt(point);
    this.touched = cell;
    this.pointed.emit();
    if (!cell || !this.camera.canAim || this.flights.isFlying || !this.planet.canPlay || this.toolbox.armed) return;
    const op = this.toolbox.clicks.press(cell, click);
    if (this.planet.landings.isDue(cell)) this.#pressedToLand = cell;
    const touched = op === "chord" ? neighboursOf(cell) : op === "reveal" ? [cell] : [];
    this.#showPressed(touched.filter((near) => this.planet.codeAt(near) === HIDDEN));
  }

  release() {
    this.toolbox.clicks.release();
    this.#pressedToLand = null;
    this.#showPressed([]);
  }

  /**
   * @param {Point} point
   * @param {Click} click
   */
  click(point, click) {
    const cell = this.camera.cellAt(point);
    if (cell) this.act(cell, click);
  }

  /**
   * Keys act through this too.
   * @param {Point} cell
   * @param {Click} click
   */
  act(cell, click) {
    const { armed } = this.toolbox;
    if (this.flights.isFlying) return;
    if (armed && click !== "primary" && click !== "tap") return this.toolbox.disarm();
    if (armed && (this.camera.canAim || TOOLS[armed].worksFromAfar)) return this.toolbox.use(armed, cell);
    if (!this.camera.canAim) return this.flights.flyInTo(this.markNear(cell) ?? cell);
    const move = this.toolbox.clicks.moveFor(cell, click, this.presses.half);
    if (move?.op === "flag" && !this.flagChecks.every((allows) => allows())) return;
    if (!move) return;
    const lands = move.op === "reveal" && (isSameCell(cell, this.#pressedToLand) || this.planet.landings.isDue(cell));
    this.planet.play(lands ? "land" : move.op, move.cell);
  }

  /** @param {Point[]} cells */
  #showPressed(cells) {
    if (cells.length || this.renderer.overlay.pressed.length) this.renderer.repaint();
    this.renderer.overlay.pressed = cells;
  }
}
