/** @import { Point } from "../../kit/grid.js" */
/** @import { Renderer } from "../map/renderer.js" */
/** @import { Planet } from "../state/planet.js" */
/** @import { Belt } from "./belt.js" */
/** @import { Pilot } from "./pilot.js" */
/** @import { Click } from "../../kit/input/pointer.js" */
import { HIDDEN } from "../../kit/codes.js";
import { isSameCell, neighboursOf } from "../../kit/grid.js";
import { DoubleTap, opFor } from "../../kit/input/clicks.js";

/** What the pointer means on a planet: a flight from afar, and a move from close up. */
export class Digging {
  /** @type {Point | null} Where the mouse is on the screen. */
  pointer = null;
  /** @type {Point | null} The cell that was last pressed. It stands for the cursor that a finger lacks. */
  touched = null;
  onHover = () => {};
  onPress = () => {};
  mayFlag = () => true;
  /** Whether the press began on a map that stood still, and was close enough to read. */
  #tookAim = false;
  #doubleTap = new DoubleTap();
  #landing = new DoubleTap();
  #lastDigWasLanding = false;

  /**
   * @param {Planet} planet
   * @param {Pilot} pilot
   * @param {Renderer} renderer
   * @param {Belt} belt
   */
  constructor(planet, pilot, renderer, belt) {
    this.planet = planet;
    this.pilot = pilot;
    this.camera = pilot.camera;
    this.renderer = renderer;
    this.belt = belt;
  }

  /** The cell under the mouse. */
  get cell() {
    return this.pointer && this.camera.cellAt(this.pointer);
  }

  followCamera() {
    this.touched = null;
    this.hover(this.pointer);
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
    this.onHover();
  }

  /**
   * @param {Point} point
   * @param {Click} click
   */
  press(point, click) {
    this.onPress();
    this.#tookAim = this.camera.canAim && !this.pilot.isFlying;
    const cell = this.camera.cellAt(point);
    this.touched = cell;
    this.onHover();
    if (!cell || !this.#tookAim || !this.planet.canPlay || this.belt.armed) return;
    const op = this.#opFor(cell, click);
    const touched = op === "chord" ? neighboursOf(cell) : op === "reveal" ? [cell] : [];
    this.#showPressed(touched.filter(({ x, y }) => this.planet.chunks.codeAt(x, y) === HIDDEN));
  }

  release() {
    this.#showPressed([]);
  }

  /**
   * @param {Point} point
   * @param {Click} click
   */
  click(point, click) {
    const cell = this.camera.cellAt(point);
    if (cell && (this.#tookAim || !this.camera.canAim)) this.act(cell, click);
  }

  /**
   * Keys act through this too.
   * @param {Point} cell
   * @param {Click} click
   */
  act(cell, click) {
    const { armed } = this.belt;
    if (this.pilot.isFlying) return;
    if (armed && click !== "primary" && click !== "tap") return this.belt.disarm();
    // A skill works on an area, so it can be aimed from afar.
    if (armed && (this.camera.canAim || armed !== "defuse")) return this.belt.use(armed, cell);
    if (!this.camera.canAim) return this.pilot.flyInTo(cell);
    const op = this.#opFor(cell, click);
    if (op === "chord" && click === "tap" && !this.#doubleTap.isCompletedBy(cell, performance.now())) return;
    if (op === "flag" && !this.mayFlag()) return;
    if (op === "reveal" && this.#repeatsLanding(cell)) return;
    if (op) this.planet.play(op, cell);
  }

  /**
   * @param {Point} cell
   * @param {Click} click
   */
  #opFor({ x, y }, click) {
    return opFor(click, this.planet.chunks.codeAt(x, y), this.belt.isFlagging);
  }

  /**
   * A landing opens some other cell, so the second half of a double click would be a blind dig.
   * @param {Point} cell
   */
  #repeatsLanding(cell) {
    const isRepeat = this.#landing.isCompletedBy(cell, performance.now()) && this.#lastDigWasLanding;
    this.#lastDigWasLanding = this.planet.isShared && this.planet.isFirstDig;
    return isRepeat;
  }

  /** @param {Point[]} cells */
  #showPressed(cells) {
    if (cells.length || this.renderer.overlay.pressed.length) this.renderer.repaint();
    this.renderer.overlay.pressed = cells;
  }
}
