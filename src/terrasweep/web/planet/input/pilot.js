/** @import { Camera, Pose } from "../map/camera.js" */
/** @import { Point } from "../../kit/grid.js" */
/** @import { Outline } from "../state/api.js" */

import { clamp, fromPair } from "../../kit/grid.js";
import { prefersStillness } from "../../kit/preferences.js";
import { MAX_ZOOM } from "../map/camera.js";
import { poseInFlight, routeOf } from "../map/flight.js";

const PLAYING_ZOOM = 26;
const LEAST_PLAYING_ZOOM = 18;
const ZOOM_STEP = 2;
const SHORTEST_FLIGHT_MS = 160;
const MS_A_DOUBLING = 75;

/** Flies the camera. Any other move of it ends the flight. */
export class Pilot {
  onLanding = () => {};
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
   * Shows all of a country's largest piece.
   * @param {Outline} country
   */
  flyOver({ box }) {
    const pose = this.camera.framing(box);
    this.#flyTo({ ...pose, zoom: Math.min(pose.zoom, PLAYING_ZOOM) });
  }

  /**
   * Ends close enough to dig, even if the country does not fit.
   * @param {Outline} country
   */
  landIn(country) {
    if (this.camera.framing(country.box).zoom >= LEAST_PLAYING_ZOOM) this.flyOver(country);
    else this.flyInTo(fromPair(country.heart));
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
    // A jump still lasts as long as a flight would, or the second half of a double click would dig.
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
      this.onLanding();
    };
    requestAnimationFrame(fly);
  }
}
