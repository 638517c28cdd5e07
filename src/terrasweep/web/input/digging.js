/** @import { Point } from "../core/grid.js" */
/** @import { Renderer } from "../render/renderer.js" */
/** @import { Op, Planet } from "../state/planet.js" */
/** @import { Pilot } from "./pilot.js" */
/** @import { Click } from "./pointer.js" */
import { FLAGGED, HIDDEN, MAX_NUMBER, UNKNOWN } from "../core/codes.js";
import { AROUND } from "../core/grid.js";

/**
 * The move that a click makes on a cell, if any. Where the cell has not arrived, the server will know.
 * @type {(click: Click, code: number) => Op | null}
 */
function opFor(click, code) {
  if (click === "flag") return code === HIDDEN || code === FLAGGED || code === UNKNOWN ? "flag" : null;
  if (code <= MAX_NUMBER || (click === "chord" && code === UNKNOWN)) return "chord";
  return click === "primary" && (code === HIDDEN || code === UNKNOWN) ? "reveal" : null;
}

/** What the pointer means on a planet: a flight from afar, and a move from close up. */
export class Digging {
  /** @type {Point | null} Where the cursor is on the screen. */
  cursor = null;
  onHover = () => {};
  /** Whether the press began on a map that stood still, and was close enough to read. */
  #tookAim = false;

  /**
   * @param {Planet} planet
   * @param {Pilot} pilot
   * @param {Renderer} renderer
   */
  constructor(planet, pilot, renderer) {
    this.planet = planet;
    this.pilot = pilot;
    this.camera = pilot.camera;
    this.renderer = renderer;
  }

  /** @param {Point | null} point */
  hover(point) {
    this.cursor = point;
    const { overlay } = this.renderer;
    const cell = point && this.camera.canAim && this.planet.canPlay ? this.camera.cellAt(point) : null;
    if (cell?.x !== overlay.hovered?.x || cell?.y !== overlay.hovered?.y) {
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
    this.#tookAim = this.camera.canAim && !this.pilot.isFlying;
    const cell = this.camera.cellAt(point);
    if (!cell || !this.#tookAim || !this.planet.canPlay) return;
    const op = opFor(click, this.#codeOf(cell));
    const around = AROUND.map(({ x, y }) => ({ x: cell.x + x, y: cell.y + y }));
    const touched = op === "chord" ? around : op === "reveal" ? [cell] : [];
    this.#showPressed(touched.filter((near) => this.#codeOf(near) === HIDDEN));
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
    if (!cell || this.pilot.isFlying) return;
    if (!this.camera.canAim) return this.pilot.flyInTo(cell);
    const op = this.#tookAim && opFor(click, this.#codeOf(cell));
    if (op) this.planet.play(op, cell);
  }

  /** @param {Point} cell */
  #codeOf({ x, y }) {
    return this.planet.chunks.codeAt(x, y);
  }

  /** @param {Point[]} cells */
  #showPressed(cells) {
    if (cells.length || this.renderer.overlay.pressed.length) this.renderer.repaint();
    this.renderer.overlay.pressed = cells;
  }
}
