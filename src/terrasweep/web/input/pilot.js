/** @import { Camera, Pose } from "../core/camera.js" */
/** @import { Point } from "../core/grid.js" */
import { MAX_ZOOM } from "../core/camera.js";
import { poseInFlight } from "../core/flight.js";
import { clamp } from "../core/grid.js";

const PLAYING_ZOOM = 26;
const ZOOM_STEP = 2;
const SHORTEST_FLIGHT_MS = 160;
const MS_A_DOUBLING = 75;

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** Flies the camera. Any other move of it ends the flight. */
export class Pilot {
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
  flyInTo(cell) {
    this.#flyTo({ x: cell.x + 0.5, y: cell.y + 0.5, zoom: PLAYING_ZOOM });
  }

  flyOut() {
    this.#flyTo(this.camera.wholePlanet);
  }

  /** @param {1 | -1} direction */
  stepZoom(direction) {
    const { x, y, zoom } = this.#destination ?? this.camera;
    this.#flyTo({ x, y, zoom: clamp(zoom * ZOOM_STEP ** direction, this.camera.minZoom, MAX_ZOOM) });
  }

  /** @param {Pose} to */
  #flyTo(to) {
    const { camera } = this;
    // A jump still lasts as long as the flight would, or the second half of a double click would dig.
    const jumps = prefersStillness();
    const from = { x: camera.x, y: camera.y, zoom: camera.zoom };
    const duration = SHORTEST_FLIGHT_MS + MS_A_DOUBLING * Math.abs(Math.log2(to.zoom / from.zoom));
    const start = performance.now();
    let leftAt = camera.fragment;
    this.#destination = to;
    const fly = () => {
      if (this.#destination !== to) return;
      const progress = (performance.now() - start) / duration;
      const isDisturbed = camera.fragment !== leftAt;
      if (isDisturbed || progress >= 1) this.#destination = null;
      else requestAnimationFrame(fly);
      if (!isDisturbed) camera.moveTo(jumps || progress >= 1 ? to : poseInFlight(from, to, progress, camera.grid));
      leftAt = camera.fragment;
    };
    requestAnimationFrame(fly);
  }
}
