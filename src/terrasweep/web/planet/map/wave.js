// A ring that spreads from a cell.

/** @import { Point } from "../../kit/grid.js" */
/** @import { Effect } from "../../kit/paint/effects.js" */
import { circle, spanOf, strokeCased } from "../../kit/paint/shapes.js";

export const WAVE_MS = 900;
/** In CSS pixels, for a map too far away to show a wave at its true size. */
const LEAST_WAVE = 44;

/** @type {(cell: Point, radius: number, colour: string) => Effect} */
export const wave = (cell, radius, colour) => ({
  movesMs: WAVE_MS,
  paint(context, frame, progress) {
    context.beginPath();
    circle(context, frame.middleOf(cell), spanOf(frame, radius + 0.5, LEAST_WAVE) * progress);
    context.globalAlpha = 0.25 * (1 - progress);
    context.fillStyle = colour;
    context.fill();
    context.globalAlpha = 1 - progress ** 4;
    strokeCased(context, frame, colour, 4);
  },
});
