// Paints the gold marks on what is left of an area.

/** @import { Point } from "../../../kit/grid.js" */
/** @import { Context } from "../../../kit/paint/canvas.js" */
/** @import { Frame } from "../../../kit/paint/frame.js" */
/** @import { Lod } from "../../map/camera.js" */
import { GOLD } from "../../../kit/paint/palette.js";
import { circle, spanOf, strokeCased } from "../../../kit/paint/shapes.js";

const SHADE = "rgb(60 30 0 / 22%)";

/** @type {(context: Context, frame: Frame, lod: Lod, cells: Point[]) => void} */
export function paintLeftovers(context, frame, lod, cells) {
  if (cells.length === 0) return;
  if (lod !== "close") return paintFromAfar(context, frame, cells);
  const rim = Math.max(1, Math.round(frame.scale / 13));
  context.lineWidth = rim;
  context.strokeStyle = GOLD;
  context.fillStyle = SHADE;
  for (const cell of cells) {
    const [x, y, width, height] = frame.placeCell(cell);
    context.fillRect(x, y, width, height);
    context.strokeRect(x + 1.5 * rim, y + 1.5 * rim, width - 3 * rim, height - 3 * rim);
  }
}

/** @type {(context: Context, frame: Frame, cells: Point[]) => void} */
function paintFromAfar(context, frame, cells) {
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
