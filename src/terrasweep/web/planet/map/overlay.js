// What points at cells, over the map: the cursors, pressed and waiting cells, and a tool's reach.

/** @import { Point } from "../../kit/grid.js" */
/** @import { Context } from "../../kit/paint/canvas.js" */
/** @import { Frame } from "../../kit/paint/frame.js" */
/** @import { Lod } from "./camera.js" */
import { DEFUSED, WHITE } from "../../kit/paint/palette.js";
import { circle, paintCursor, spanOf, square, strokeCased } from "../../kit/paint/shapes.js";
import { theme } from "../../kit/paint/themes.js";

export class Overlay {
  /** @type {Point | null} */
  hovered = null;
  /** @type {Point | null} The keyboard's. */
  cursor = null;
  /** @type {Point[]} */
  pressed = [];
  /** @type {number | null} The armed tool's radius in cells. */
  reach = null;
  /** @type {Point[]} Those of the moves that wait for the server. */
  waiting = [];

  /**
   * @param {Context} context
   * @param {Frame} frame
   * @param {Lod} lod
   */
  paint(context, frame, lod) {
    if (lod !== "close") {
      if (!this.cursor) return;
      context.beginPath();
      square(context, frame.middleOf(this.cursor), spanOf(frame, 0.5, 8));
      return strokeCased(context, frame, WHITE, 2);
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
}
