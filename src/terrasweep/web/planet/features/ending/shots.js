// Moves the timelapse's camera. It starts on the first district, and draws back in time to show the new ones.

/** @import { Grid, Point, Rect, Size } from "../../../kit/grid.js" */
/** @import { Timeline } from "./timeline.js" */
import { clamp, unite } from "../../../kit/grid.js";

/** @typedef {Point & { zoom: number }} Shot The cell at the screen's centre, and CSS pixels a cell. */

const STEP_SECONDS = 0.1;
/** How many steps ahead the camera sees, which is also how long a move takes. */
const STEPS_AHEAD = 22;
/** In cells, the least that shows around a district's heart. */
const MARGIN = 60;
const CLOSEST_ZOOM = 3;
/** The map fills at least this share of a tall screen's height. Where it is then too wide, the camera pans. */
const LEAST_HEIGHT = 0.72;
/** The share of the screen that the districts are kept within. */
const FILLED = 0.8;
/** The share of the districts that may lie out of view on each side. One far island must not pull the camera away. */
const STRAYS = 0.03;
const MOST_SAMPLES = 300;

/** @type {(cell: Point) => Rect} */
const around = ({ x, y }) => ({ left: x - MARGIN, top: y - MARGIN, right: x + MARGIN, bottom: y + MARGIN });

/** @type {(cells: Point[], count: number) => Rect} Around the first `count` cells, or the very first, less the strays. */
function aroundMost(cells, count) {
  const length = clamp(count, 1, MOST_SAMPLES);
  const samples = Array.from({ length }, (_, i) => cells[Math.floor((i * count) / length)]);
  const [xs, ys] = [Int32Array.from(samples, ({ x }) => x).sort(), Int32Array.from(samples, ({ y }) => y).sort()];
  const [low, high] = [Math.floor(STRAYS * length), length - 1 - Math.floor(STRAYS * length)];
  return unite(around({ x: xs[low], y: ys[low] }), around({ x: xs[high], y: ys[high] }));
}

/** @type {(share: number) => number} Starts and stops gently. */
const eased = (share) => (1 - Math.cos(Math.PI * clamp(share, 0, 1))) / 2;

/** @type {(values: number[], seconds: number) => number} A smooth mean of the steps that follow a time. */
function ahead(values, seconds) {
  const first = seconds / STEP_SECONDS;
  let [sum, weights] = [0, 0];
  for (let step = Math.ceil(first); step < first + STEPS_AHEAD; step++) {
    const weight = Math.sin((Math.PI * (step - first)) / STEPS_AHEAD) ** 2;
    sum += weight * values[clamp(step, 0, values.length - 1)];
    weights += weight;
  }
  return sum / weights;
}

/** @type {(value: number, low: number, high: number) => number} Where the bounds cross, their middle. */
const within = (value, low, high) => (low < high ? clamp(value, low, high) : (low + high) / 2);

/** @type {(from: Shot, to: Shot, share: number) => Shot} */
export function between(from, to, share) {
  const part = eased(share);
  const zoom = 1 / ((1 - part) / from.zoom + part / to.zoom);
  return { x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part, zoom };
}

export class Shots {
  /** @type {number[][]} For each side, by step: the logarithm of how far the fallen districts reach from the first. */
  #reaches = [[], [], [], []];
  /** @type {number[]} By step, the column around which districts are falling. */
  #action = [];
  #origin;
  #all;

  /**
   * @param {Timeline} timeline
   * @param {Grid} grid
   */
  constructor(timeline, grid) {
    const { x, y } = timeline.districts[0];
    this.grid = grid;
    this.#origin = { x, y };
    this.#all = timeline.districts.map(around).reduce(unite);
    for (let step = 0, turn = 0, shown = around({ x, y }); turn < timeline.districts.length; step++) {
      const fresh = timeline.districts.slice(turn, timeline.fallenBy(step * STEP_SECONDS));
      turn += fresh.length;
      shown = unite(shown, aroundMost(timeline.districts, turn));
      const { left, top, right, bottom } = shown;
      for (const [side, reach] of [x - left, y - top, right - x, bottom - y].entries()) {
        this.#reaches[side].push(Math.log(reach));
      }
      this.#action.push(fresh.sort((a, b) => a.x - b.x)[fresh.length >> 1]?.x ?? this.#action.at(-1) ?? x);
    }
  }

  /**
   * @param {number} seconds
   * @param {Size} screen
   * @returns {Shot}
   */
  at(seconds, screen) {
    const { grid } = this;
    const [west, north, east, south] = this.#reaches.map((steps) => Math.exp(ahead(steps, seconds)));
    const fitting = FILLED * Math.min(screen.width / (west + east), screen.height / (north + south));
    const farthest = Math.max(screen.width / grid.width, (LEAST_HEIGHT * screen.height) / grid.height);
    const zoom = clamp(fitting, grid.placement ? 0 : farthest, CLOSEST_ZOOM);
    const [halfWidth, halfHeight] = [screen.width / zoom / 2, screen.height / zoom / 2];
    const action = ahead(this.#action, seconds - (STEPS_AHEAD * STEP_SECONDS) / 2);
    const x = within(action, this.#origin.x - west + halfWidth, this.#origin.x + east - halfWidth);
    return { x, y: within(this.#origin.y + (south - north) / 2, halfHeight, grid.height - halfHeight), zoom };
  }

  /**
   * Whether the districts would make only a thin strip across a part of the screen, as the Earth does on a phone.
   * @param {Rect} part
   */
  isTooWideFor(part) {
    const zoom = (part.right - part.left) / (this.#all.right - this.#all.left);
    return !this.grid.placement && zoom * this.grid.height < LEAST_HEIGHT * (part.bottom - part.top);
  }

  /**
   * Shows all the districts in a part of the screen. Where the whole map is too tall for that, it is the south that is cut.
   * @param {Size} screen
   * @param {Rect} part
   * @param {number | null} turned From 0 to 1. With it the map fills the part's height instead, and turns once round.
   * @returns {Shot}
   */
  whole(screen, part, turned = null) {
    const [{ left, top, right, bottom }, { grid }] = [this.#all, this];
    const [width, height] = [part.right - part.left, part.bottom - part.top];
    const fitting = FILLED * Math.min(width / (right - left), height / (bottom - top));
    const farthest = turned === null ? width / grid.width : height / grid.height;
    const zoom = clamp(fitting, grid.placement ? 0 : farthest, CLOSEST_ZOOM);
    const fits = (bottom - top) * zoom <= height;
    const y = fits ? (top + bottom) / 2 : Math.max(top - 4 * MARGIN, 0) + height / zoom / 2;
    return {
      x: (left + right) / 2 + grid.width * eased(turned ?? 0) + (screen.width - part.left - part.right) / zoom / 2,
      y: y + (screen.height - part.top - part.bottom) / zoom / 2,
      zoom,
    };
  }
}
