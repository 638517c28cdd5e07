// What points at cells, over the map: the cursors, pressed and waiting cells, a tool's reach, and an offered landing.

/** @import { Point } from "../../kit/grid.js" */
/** @import { Context } from "../../kit/paint/canvas.js" */
/** @import { Frame } from "../../kit/paint/frame.js" */
/** @import { Lod } from "./camera.js" */
import { DEFUSED, SPACE, WHITE } from "../../kit/paint/palette.js";
import { circle, paintCursor, spanOf, square, strokeCased } from "../../kit/paint/shapes.js";
import { theme } from "../../kit/paint/themes.js";

const PARACHUTE = "M-8-1a8 7.5 0 0 1 16 0zM-8-1 0 8 8-1M0-1V8";

/** @type {(context: Context, frame: Frame, cell: Point) => void} */
function paintParachute(context, frame, cell) {
  const [{ x, y }, size, shape] = [frame.middleOf(cell), frame.scale / 24, new Path2D(PARACHUTE)];
  context.save();
  context.setTransform(size, 0, 0, size, x, y);
  context.lineJoin = "round";
  context.lineWidth = 4;
  context.strokeStyle = SPACE;
  context.stroke(shape);
  context.lineWidth = 1.8;
  context.strokeStyle = WHITE;
  context.stroke(shape);
  context.restore();
}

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
  /** @type {(cell: Point) => boolean} Whether a dig there would be a safe landing. */
  offersLanding = () => false;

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
    if (aim && this.offersLanding(aim)) paintParachute(context, frame, aim);
    if (aim && this.reach !== null) {
      context.beginPath();
      circle(context, frame.middleOf(aim), (this.reach + 0.7) * frame.scale);
      strokeCased(context, frame, DEFUSED, 2);
    }
    if (this.cursor) paintCursor(context, frame, this.cursor);
  }
}
