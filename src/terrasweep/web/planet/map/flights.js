// Flies the camera from place to place. Any other move of it ends the flight.

/** @import { Point, Size } from "../../kit/grid.js" */
/** @import { Outline } from "../../kit/net/wire.js" */
/** @import { Camera, Pose } from "./camera.js" */
import { Emitter } from "../../kit/events.js";
import { clamp, eastward, fromPair } from "../../kit/grid.js";
import { prefersStillness } from "../../kit/preferences.js";
import { MAX_ZOOM } from "./camera.js";

const PLAYING_ZOOM = 26;
const LEAST_PLAYING_ZOOM = 18;
const ZOOM_STEP = 2;
const SHORTEST_FLIGHT_MS = 160;
const MS_A_DOUBLING = 75;

export class Flights {
  ended = new Emitter();
  /** @type {Pose | null} */
  #destination = null;

  /** @param {Camera} camera */
  constructor(camera) {
    this.camera = camera;
  }

  get isFlying() {
    return this.#destination !== null;
  }

  /** @param {Point} cell */
  flyInTo(cell, zoom = PLAYING_ZOOM) {
    this.#flyTo({ x: cell.x + 0.5, y: cell.y + 0.5, zoom });
  }

  /**
   * Flies only if the cell cannot be read from here.
   * @param {Point} cell
   */
  bringIntoView(cell) {
    if (!this.camera.canAim) this.flyInTo(cell);
    else if (!this.camera.isInClearView(cell)) this.flyInTo(cell, this.camera.zoom);
  }

  /**
   * Shows all of an area's largest piece.
   * @param {Pick<Outline, "box">} area
   */
  flyOver({ box }) {
    const pose = this.camera.framing(box);
    this.#flyTo({ ...pose, zoom: Math.min(pose.zoom, PLAYING_ZOOM) });
  }

  /**
   * Ends close enough to dig, even if the area does not fit.
   * @param {Outline} area
   */
  landIn(area) {
    if (this.camera.framing(area.box).zoom >= LEAST_PLAYING_ZOOM) this.flyOver(area);
    else this.flyInTo(fromPair(area.heart));
  }

  flyOut() {
    this.#flyTo(this.camera.allLand);
  }

  /**
   * @param {1 | -1} direction
   * @param {Point | null} [cell] What to centre on.
   */
  stepZoom(direction, cell) {
    const { x, y, zoom } = this.#destination ?? this.camera;
    const next = clamp(zoom * ZOOM_STEP ** direction, this.camera.minZoom, MAX_ZOOM);
    if (cell && !this.isFlying) this.flyInTo(cell, next);
    else this.#flyTo({ x, y, zoom: next });
  }

  /** @param {Pose} to */
  #flyTo(to) {
    const { camera } = this;
    // A jump still lasts as long as a flight would, so that the player sees the new place before a press counts.
    const jumps = prefersStillness();
    const from = { x: camera.x, y: camera.y, zoom: camera.zoom };
    const route = jumps ? [from, to] : routeOf(from, to, camera);
    let start = performance.now();
    let leftAt = camera.fragment;
    this.#destination = to;
    const fly = () => {
      if (this.#destination !== to) return;
      if (camera.fragment === leftAt) {
        const duration = SHORTEST_FLIGHT_MS + MS_A_DOUBLING * Math.abs(Math.log2(route[1].zoom / route[0].zoom));
        const progress = (performance.now() - start) / duration;
        camera.moveTo(jumps || progress >= 1 ? route[1] : poseInFlight(route[0], route[1], progress, camera.grid));
        leftAt = camera.fragment;
        if (progress >= 1) {
          route.shift();
          start = performance.now();
        }
        if (route.length > 1) return void requestAnimationFrame(fly);
      }
      this.#destination = null;
      this.ended.emit();
    };
    requestAnimationFrame(fly);
  }
}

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
