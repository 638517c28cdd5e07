// Draws the line around a district, and the shade outside it that makes it a board of its own.

/** @import { Context } from "../../kit/paint/canvas.js" */
/** @import { Frame } from "../../kit/paint/frame.js" */
/** @import { Edge } from "../state/district-cells.js" */
import { clamp, eastward } from "../../kit/grid.js";
import { SPACE } from "../../kit/paint/palette.js";

/** @typedef {{ left: number, top: number, right: number, bottom: number }} Line On the canvas, with no width. */

const SHADE = 0.19;

/** @type {(frame: Frame, edges: Edge[]) => Line[]} On whichever side of the date line is nearer. */
function linesOf(frame, edges) {
  if (edges.length === 0) return [];
  const [{ grid, centre }, first] = [frame, edges[0].x];
  const firstInView = Math.round(centre.x + eastward(centre.x, first, grid));
  return edges.map(({ x, y, length, isAcross }) => {
    const column = firstInView + eastward(first, x, grid);
    return {
      left: frame.edge(column) - frame.left,
      top: frame.edge(y) - frame.top,
      right: frame.edge(isAcross ? column + length : column) - frame.left,
      bottom: frame.edge(isAcross ? y : y + length) - frame.top,
    };
  });
}

/** @type {(context: Context, frame: Frame, edges: Edge[]) => void} It fades as the district leaves the view. */
export function paintShade(context, frame, edges) {
  const { width, height } = frame;
  const sides = linesOf(frame, edges).filter(({ left, right }) => left === right);
  let [west, east, north, south] = [Infinity, -Infinity, Infinity, -Infinity];
  for (const { left, top, bottom } of sides) {
    [west, east] = [Math.min(west, left), Math.max(east, left)];
    [north, south] = [Math.min(north, top), Math.max(south, bottom)];
  }
  const away = Math.max(west / width - 0.5, 0.5 - east / width, north / height - 0.5, 0.5 - south / height, 0);
  if (away >= 0.5) return;
  // A point is inside if an odd number of sides lie to its west.
  context.beginPath();
  context.rect(0, 0, width, height);
  for (const { left, top, bottom } of sides) {
    if (left < width && bottom > 0 && top < height) context.rect(left, top, width - left, bottom - top);
  }
  context.fillStyle = `rgb(10 24 38 / ${SHADE * (1 - 2 * away)})`;
  context.fill("evenodd");
}

/**
 * Rectangles on whole pixels are sharp, and cheaper to paint than a stroked path.
 * @type {(context: Context, frame: Frame, edges: Edge[], colour: string, weight?: number) => void}
 */
export function paintOutline(context, frame, edges, colour, weight = 1) {
  const { scale, pixelRatio, width, height } = frame;
  const half = Math.max(Math.round(clamp(scale / 16, pixelRatio * 0.75, pixelRatio * 1.5) * weight), 1);
  const lines = linesOf(frame, edges).filter(
    (line) => line.right >= 0 && line.bottom >= 0 && line.left <= width && line.top <= height,
  );
  /** @type {(style: string, reach: number) => void} */
  function fill(style, reach) {
    context.fillStyle = style;
    for (const { left, top, right, bottom } of lines) {
      context.fillRect(left - reach, top - reach, right - left + 2 * reach, bottom - top + 2 * reach);
    }
  }
  fill(SPACE, half + Math.round(pixelRatio));
  fill(colour, half);
}
