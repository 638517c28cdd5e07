// Marks that have to read on every terrain and at every zoom.

/** @import { Point } from "../grid.js" */
/** @import { Context } from "./canvas.js" */
/** @import { Frame } from "./frame.js" */
import { SPACE, WHITE } from "./palette.js";

/** @type {(context: Context, centre: Point, radius: number) => void} Adds to the path. */
export function circle(context, { x, y }, radius) {
  context.moveTo(x + radius, y);
  context.arc(x, y, radius, 0, 2 * Math.PI);
}

/** @type {(context: Context, centre: Point, radius: number) => void} Adds to the path. */
export function square(context, { x, y }, radius) {
  context.rect(x - radius, y - radius, 2 * radius, 2 * radius);
}

/** @type {(frame: Frame, point: Point) => boolean} */
export const isOnCanvas = ({ width, height }, { x, y }) => x >= 0 && y >= 0 && x < width && y < height;

/**
 * Strokes the path over a dark casing.
 * @type {(context: Context, frame: Frame, colour: string, cssPixels: number) => void}
 */
export function strokeCased(context, { pixelRatio }, colour, cssPixels) {
  context.lineJoin = "round";
  context.strokeStyle = SPACE;
  context.lineWidth = (cssPixels + 2) * pixelRatio;
  context.stroke();
  context.strokeStyle = colour;
  context.lineWidth = cssPixels * pixelRatio;
  context.stroke();
}

/**
 * The canvas pixels that some cells span, but never so few that they cannot be seen.
 * @type {(frame: Frame, cells: number, leastCssPixels: number) => number}
 */
export const spanOf = (frame, cells, leastCssPixels) =>
  Math.max(cells * frame.scale, leastCssPixels * frame.pixelRatio);

/** @type {(context: Context, frame: Frame, cell: Point) => void} The keyboard's cursor, from close up. */
export function paintCursor(context, frame, cell) {
  context.beginPath();
  square(context, frame.middleOf(cell), frame.scale / 2 + frame.pixelRatio);
  strokeCased(context, frame, WHITE, 3);
}
