// Marks the cleared countries that are too small to see on the overview.

/** @import { Context } from "../../kit/paint/canvas.js" */
/** @import { Frame } from "../../kit/paint/frame.js" */
/** @import { Country } from "../state/countries.js" */
import { fromPair } from "../../kit/grid.js";
import { CLEARED, WHITE } from "../../kit/paint/palette.js";
import { strokeCased } from "../../kit/paint/shapes.js";

/** In CSS pixels. A country larger than its marker shows by its own colour. */
const MARKER_RADIUS = 8;

/** @type {(context: Context, frame: Frame, countries: readonly Country[]) => void} */
export function paintClearedMarkers(context, frame, countries) {
  const radius = MARKER_RADIUS * frame.pixelRatio;
  for (const { cleared, box, heart } of countries) {
    if (!cleared || Math.min(box[2], box[3]) * frame.scale > 2 * radius) continue;
    const { x, y } = frame.middleOf(fromPair(heart));
    if (x < -radius || y < -radius || x > frame.width + radius || y > frame.height + radius) continue;
    context.beginPath();
    context.moveTo(x, y - radius);
    context.lineTo(x + radius, y);
    context.lineTo(x, y + radius);
    context.lineTo(x - radius, y);
    context.closePath();
    context.fillStyle = CLEARED;
    context.fill();
    strokeCased(context, frame, WHITE, 1.5);
  }
}
