/** @import { Lod } from "./camera.js" */
/** @import { Frame } from "../../kit/paint/frame.js" */
/** @import { Point } from "../../kit/grid.js" */
/** @import { Context } from "../../kit/paint/canvas.js" */
import { DEFUSED, GOLD, WHITE } from "../../kit/paint/palette.js";
import { circle, paintCursor, spanOf, square, strokeCased } from "../../kit/paint/shapes.js";
import { theme } from "../../kit/paint/themes.js";

const LEFTOVER = "rgb(60 30 0 / 22%)";

/** What points at cells, over the map: the cursors, pressed and waiting cells, a tool's reach, and what is left of a country. */
export class Overlay {
  /** @type {Point | null} */
  hovered = null;
  /** @type {Point | null} The keyboard's. */
  cursor = null;
  /** @type {Point[]} */
  pressed = [];
  /** @type {number | null} The armed tool's radius in cells. */
  reach = null;
  /** @type {() => Point[]} */
  leftovers = () => [];
  /** @type {Point[]} Those of the moves that wait for the server. */
  waiting = [];

  /**
   * @param {Context} context
   * @param {Frame} frame
   * @param {Lod} lod
   */
  paint(context, frame, lod) {
    if (lod !== "close") return this.#paintFromAfar(context, frame);
    const rim = Math.max(1, Math.round(frame.scale / 13));
    context.lineWidth = rim;
    context.strokeStyle = GOLD;
    context.fillStyle = LEFTOVER;
    for (const cell of this.leftovers()) {
      const [x, y, width, height] = frame.placeCell(cell);
      context.fillRect(x, y, width, height);
      context.strokeRect(x + 1.5 * rim, y + 1.5 * rim, width - 3 * rim, height - 3 * rim);
    }
    context.fillStyle = theme.pressed;
    for (const cell of this.pressed) context.fillRect(...frame.placeCell(cell));
    if (this.waiting.length) {
      context.beginPath();
      for (const cell of this.waiting) circle(context, frame.middleOf(cell), frame.scale * 0.36);
      strokeCased(context, frame, WHITE, 2);
    }
    if (this.hovered) {
      const [x, y, width, height] = frame.placeCell(this.hovered);
      const line = Math.max(1, Math.round(frame.scale / 14));
      context.lineWidth = line;
      context.strokeStyle = "rgb(255 255 255 / 85%)";
      context.strokeRect(x + line / 2, y + line / 2, width - line, height - line);
    }
    const aim = this.cursor ?? this.hovered;
    if (aim && this.reach !== null) {
      context.beginPath();
      circle(context, frame.middleOf(aim), (this.reach + 0.7) * frame.scale);
      strokeCased(context, frame, DEFUSED, 2);
    }
    if (this.cursor) paintCursor(context, frame, this.cursor);
  }

  /**
   * @param {Context} context
   * @param {Frame} frame
   */
  #paintFromAfar(context, frame) {
    if (this.cursor) {
      context.beginPath();
      square(context, frame.middleOf(this.cursor), spanOf(frame, 0.5, 8));
      strokeCased(context, frame, WHITE, 2);
    }
    const cells = this.leftovers();
    if (cells.length === 0) return;
    const radius = spanOf(frame, 0.5, 5);
    /** Many fall on one spot. */
    const spots = new Set();
    context.beginPath();
    for (const cell of cells) {
      const middle = frame.middleOf(cell);
      const spot = `${Math.floor(middle.x / radius / 1.5)},${Math.floor(middle.y / radius / 1.5)}`;
      if (!spots.has(spot)) circle(context, middle, radius);
      spots.add(spot);
    }
    strokeCased(context, frame, GOLD, 2);
  }
}
