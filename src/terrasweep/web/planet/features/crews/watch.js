// Keeps the working crews in view when the player asks to watch them, until the player moves the map or plays.

/** @import { Point, Size } from "../../../kit/grid.js" */
/** @import { Box } from "../../map/camera.js" */
/** @import { Scene } from "../../scene.js" */
/** @import { Planet } from "../../state/planet.js" */
import { eastward } from "../../../kit/grid.js";
import { distance } from "../../../kit/input/presses.js";

/** The view has room for about this much work. */
const SECONDS_IN_VIEW = 20;
/** A larger wave is followed as it grows. */
const MOST_CELLS_IN_VIEW = 2_000_000;
/** A crew goes to and fro in its district, so even a slow one is given room for most of that. */
const LEAST_MARGIN_CELLS = 20;
/** The camera follows once most crews have been out of view for this long, so a short trip overseas does not move it. */
const PATIENCE_MS = 3000;
/** A crew that is this many times as far from the middle as most are is left out of the view. */
const STRAY = 4;

/** @type {(planet: Planet) => number} About how many the crews will soon play. A small goal ends a long wave early. */
function cellsToCome({ crews: { report, rank }, countries, world, geography }) {
  const { goal, count, banked_seconds: banked } = report;
  const country = goal?.extent === "country" ? countries.all.find(({ name }) => name === goal.name) : undefined;
  const inGoal = country?.land_cells ?? ((goal?.districts ?? 0) * world.land_cells) / geography.district_count;
  return Math.min(rank.cells_a_second * count * Math.max(banked, SECONDS_IN_VIEW), inGoal, MOST_CELLS_IN_VIEW);
}

/** @type {(numbers: number[]) => number} */
const median = (numbers) => [...numbers].sort((a, b) => a - b)[numbers.length >> 1];

/** @type {(cells: Point[], margin: number, grid: Size) => Box} Round the main body of the crews. */
export function boxAround(cells, margin, grid) {
  const all = cells.map(({ x, y }) => ({ x: cells[0].x + eastward(cells[0].x, x, grid), y }));
  const middle = { x: median(all.map(({ x }) => x)), y: median(all.map(({ y }) => y)) };
  const reach = STRAY * Math.max(median(all.map((cell) => distance(cell, middle))), margin);
  const body = all.filter((cell) => distance(cell, middle) <= reach);
  const [xs, ys] = [body.map(({ x }) => x), body.map(({ y }) => y)];
  const [left, top] = [Math.min(...xs) - margin, Math.min(...ys) - margin];
  return [left, top, Math.max(...xs) + margin - left, Math.max(...ys) + margin - top];
}

export class Watch {
  isOn = false;
  /** The view in which the last flight ended, or "" while it lasts or is yet to begin. */
  #view = "";
  #seenAt = -Infinity;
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
    [this.isOn, this.#view, this.#seenAt] = [true, this.#scene.camera.fragment, -Infinity];
    this.#follow();
  }

  #follow() {
    const { planet, camera, flights } = this.#scene;
    const [cells, now] = [planet.crews.report.working.map(([, x, y]) => ({ x, y })), performance.now()];
    if (!this.isOn || cells.length === 0) return;
    const areSeen = flights.isFlying || 2 * cells.filter((cell) => camera.shows(cell)).length > cells.length;
    if (areSeen && this.#seenAt > -Infinity) this.#seenAt = now;
    if (now - this.#seenAt < PATIENCE_MS) return;
    const margin = Math.max(Math.sqrt(cellsToCome(planet)) / 2, LEAST_MARGIN_CELLS);
    flights.flyOver({ box: boxAround(cells, margin, camera.grid) });
    [this.#view, this.#seenAt] = ["", now];
  }
}
