/** @import { Pose } from "./camera.js" */
/** @import { Size } from "../../kit/grid.js" */
import { eastward } from "../../kit/grid.js";

/**
 * The poses that a flight passes through. A long one rises until both its ends show, so the player sees the way.
 * @param {Pose} from
 * @param {Pose} to
 * @param {{ grid: Size, screen: Size, minZoom: number }} camera
 * @returns {Pose[]}
 */
export function routeOf(from, to, { grid, screen, minZoom }) {
  const [east, south] = [eastward(from.x, to.x, grid), to.y - from.y];
  const zoom = Math.max(Math.min(screen.width, screen.height) / Math.hypot(east, south), minZoom);
  const apex = { x: from.x + east / 2, y: from.y + south / 2, zoom };
  return zoom * 2 < Math.min(from.zoom, to.zoom) ? [from, apex, to] : [from, to];
}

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
