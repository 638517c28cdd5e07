// Keeps the working crews in view when the player asks to watch them, until the player moves the map or plays.

/** @import { Scene } from "../../scene.js" */
import { eastward } from "../../../kit/grid.js";

/** The view has room for about this much work. */
const SECONDS_IN_VIEW = 20;
const LEAST_MARGIN_CELLS = 8;
/** The camera rests at least this long between two flights. */
const REST_MS = 2500;

export class Watch {
  isOn = false;
  /** The view in which the last flight ended, or "" while it lasts or is yet to begin. */
  #view = "";
  #flewAt = -Infinity;
  #scene;

  /** @param {Scene} scene */
  constructor(scene) {
    this.#scene = scene;
    const { planet, camera, flights, digging } = scene;
    const stop = () => {
      this.isOn = false;
    };
    for (const event of [planet.played, digging.pressed]) event.on(stop);
    addEventListener("wheel", stop, { passive: true });
    flights.ended.on(() => {
      this.#view ||= camera.fragment;
    });
    planet.crews.reported.on((before) => {
      if (this.#view && this.#view !== camera.fragment) stop();
      this.#follow();
      if (before.working.length && !planet.crews.report.working.length) stop();
    });
  }

  /** Crews that have only just been sent are flown to as they start. */
  start() {
    [this.isOn, this.#view, this.#flewAt] = [true, this.#scene.camera.fragment, -Infinity];
    this.#follow();
  }

  #follow() {
    const { planet, camera, flights } = this.#scene;
    const { report, rank } = planet.crews;
    const cells = report.working.map(([, x, y]) => ({ x, y }));
    if (!this.isOn || cells.length === 0 || performance.now() - this.#flewAt < REST_MS) return;
    if (this.#flewAt > -Infinity && (flights.isFlying || cells.every((cell) => camera.shows(cell)))) return;
    const work = rank.cells_a_second * report.count * Math.max(report.banked_seconds, SECONDS_IN_VIEW);
    const margin = Math.max(Math.sqrt(work) / 2, LEAST_MARGIN_CELLS);
    const [xs, ys] = [cells.map(({ x }) => cells[0].x + eastward(cells[0].x, x, camera.grid)), cells.map(({ y }) => y)];
    const [left, top] = [Math.min(...xs) - margin, Math.min(...ys) - margin];
    flights.flyOver({ box: [left, top, Math.max(...xs) + margin - left, Math.max(...ys) + margin - top] });
    [this.#view, this.#flewAt] = ["", performance.now()];
  }
}
