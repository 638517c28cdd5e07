/** @import { Pose } from "./camera.js" */
/** @import { Size } from "./grid.js" */
import { eastward } from "./grid.js";

/**
 * Where the camera is at `progress` (0 to 1) of a flight. The zoom multiplies evenly, and the nearer end's
 * centre crosses the screen in a straight line, so the eye never loses it.
 * @param {Pose} from
 * @param {Pose} to
 * @param {number} progress
 * @param {Size} grid
 * @returns {Pose}
 */
export function poseInFlight(from, to, progress, grid) {
  const eased = progress * progress * (3 - 2 * progress);
  const zoom = from.zoom * (to.zoom / from.zoom) ** eased;
  const travelled = to.zoom >= from.zoom ? 1 - ((1 - eased) * from.zoom) / zoom : (eased * to.zoom) / zoom;
  return { x: from.x + eastward(from.x, to.x, grid) * travelled, y: from.y + (to.y - from.y) * travelled, zoom };
}
