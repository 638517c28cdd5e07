// Which part of the planet shows. Screen points are CSS pixels from the canvas's corner.

/** @import { Grid, Point, Size } from "../../kit/grid.js" */
import { Emitter } from "../../kit/events.js";
import { clamp, decimalsOf, eastward, fromDegrees, toDegrees, wrap } from "../../kit/grid.js";

/** @typedef {{ x: number, y: number, zoom: number }} Pose The cell position at the centre, and CSS pixels a cell. */
/** @typedef {[number, number, number, number]} Box `x`, `y`, `w` and `h` in cells. It may run over the date line. */
/** @typedef {"overview" | "mid" | "close"} Lod */

export const MAX_ZOOM = 44;
const MID_FROM_ZOOM = 3;
const MID_MOST_CELLS = 400_000;
const CLOSE_FROM_ZOOM = 8;
const CLOSE_MOST_CELLS = 40_000;
/** From here numbers show however large the screen is. */
const READABLE_ZOOM = 16;
const FINGERTIP_ZOOM = 12;
/** The share of the screen that the HUD leaves clear. */
const CLEAR = { width: 0.9, height: 0.58 };

export class Camera {
  moved = new Emitter();
  /** A fingertip needs larger cells than a cursor does. */
  isTouched = false;

  /**
   * Starts on all the land.
   * @param {Grid} grid
   * @param {Size} screen
   * @param {Box} [landBox]
   * @param {Size} [clear] The share of the screen that a framed box may fill.
   */
  constructor(grid, screen, landBox = [0, 0, grid.width, grid.height], clear = CLEAR) {
    this.grid = grid;
    this.screen = screen;
    this.landBox = landBox;
    this.clear = clear;
    const { x, y, zoom } = this.allLand;
    this.x = x;
    this.y = y;
    this.zoom = zoom;
  }

  get minZoom() {
    const whole = Math.min(this.screen.width / this.grid.width, this.screen.height / this.grid.height);
    return this.grid.placement ? Math.min(whole, this.#zoomFor(this.landBox)) : whole;
  }

  /** @returns {Pose} The whole planet, unless the land is only a part of it. */
  get allLand() {
    const pose = this.framing(this.landBox);
    if (this.grid.placement || pose.zoom > this.minZoom) return { ...pose, x: wrap(pose.x, this.grid.width) };
    return { x: this.grid.width / 2, y: this.grid.height / 2, zoom: this.minZoom };
  }

  /** @returns {Point} */
  get screenCentre() {
    return { x: this.screen.width / 2, y: this.screen.height / 2 };
  }

  /** @returns {Point} */
  get centreCell() {
    const { width, height } = this.grid;
    return { x: Math.min(Math.floor(this.x), width - 1), y: Math.min(Math.floor(this.y), height - 1) };
  }

  /** @returns {Lod} */
  get lod() {
    const cells = (this.screen.width * this.screen.height) / this.zoom ** 2;
    if (this.zoom >= READABLE_ZOOM || (this.zoom >= CLOSE_FROM_ZOOM && cells <= CLOSE_MOST_CELLS)) return "close";
    return this.zoom >= MID_FROM_ZOOM && cells <= MID_MOST_CELLS ? "mid" : "overview";
  }

  /** Only where numbers show can a player know what a click will do. */
  get canAim() {
    return this.lod === "close" && (!this.isTouched || this.zoom >= FINGERTIP_ZOOM);
  }

  /** `zoom/lat/lon`, exact to well under a pixel. */
  get fragment() {
    const { lat, lon } = toDegrees(this, this.grid);
    const decimals = Math.max(decimalsOf(this.grid) + 3, 6);
    return [this.zoom.toPrecision(6), lat.toFixed(decimals), lon.toFixed(decimals)].map(Number).join("/");
  }

  /** @param {string} fragment Ignored unless it is three numbers, or if it is a place off a fitted grid. */
  follow(fragment) {
    const parts = fragment.replace(/^#/, "").split("/");
    const numbers = parts.map((part) => (part.trim() ? Number(part) : Number.NaN));
    if (numbers.length !== 3 || !numbers.every(Number.isFinite)) return;
    const [zoom, lat, lon] = numbers;
    const [{ x, y }, { width, height, placement }] = [fromDegrees(lat, lon, this.grid), this.grid];
    if (!placement || (x > -1 && y > -1 && x < width + 1 && y < height + 1)) this.moveTo({ x, y, zoom });
  }

  /** @param {Pose} pose */
  moveTo({ x, y, zoom }) {
    this.x = this.grid.placement ? clamp(x, 0, this.grid.width) : wrap(x, this.grid.width);
    this.y = clamp(y, 0, this.grid.height);
    this.zoom = clamp(zoom, this.minZoom, MAX_ZOOM);
    this.moved.emit();
  }

  /** @param {Size} screen */
  resize(screen) {
    const showedAll = this.zoom <= this.minZoom * 1.0001;
    this.screen = screen;
    this.moveTo({ x: this.x, y: this.y, zoom: showedAll ? this.minZoom : this.zoom });
  }

  /**
   * Moves the map by some pixels, as a hand on it would.
   * @param {number} dx
   * @param {number} dy
   */
  drag(dx, dy) {
    this.moveTo({ x: this.x - dx / this.zoom, y: this.y - dy / this.zoom, zoom: this.zoom });
  }

  /**
   * Multiplies the zoom, and keeps what is under `point` there.
   * @param {number} factor
   * @param {Point} point
   */
  zoomAround(factor, point) {
    if (factor < 1 && this.zoom === this.minZoom) {
      // With no zoom left to give, zooming out brings both poles into view, or all of a fitted grid's land.
      const { x, y } = this.grid.placement ? this.allLand : { x: this.x, y: this.grid.height / 2 };
      const left = factor ** 6;
      return this.moveTo({ x: x + (this.x - x) * left, y: y + (this.y - y) * left, zoom: this.zoom });
    }
    const zoom = clamp(this.zoom * factor, this.minZoom, MAX_ZOOM);
    const shift = 1 / this.zoom - 1 / zoom;
    const centre = this.screenCentre;
    this.moveTo({ x: this.x + (point.x - centre.x) * shift, y: this.y + (point.y - centre.y) * shift, zoom });
  }

  /**
   * The pose that shows some cells, clear of the HUD.
   * @param {Box} box
   * @returns {Pose}
   */
  framing(box) {
    const [x, y, width, height] = box;
    return { x: x + width / 2, y: y + height / 2, zoom: clamp(this.#zoomFor(box), this.minZoom, MAX_ZOOM) };
  }

  /** @param {Box} box */
  #zoomFor([, , width, height]) {
    const { screen, clear } = this;
    return Math.min((screen.width * clear.width) / width, (screen.height * clear.height) / height);
  }

  /**
   * The screen point of a cell's middle.
   * @param {Point} cell
   * @returns {Point}
   */
  pointOf({ x, y }) {
    const centre = this.screenCentre;
    return {
      x: centre.x + eastward(this.x, x + 0.5, this.grid) * this.zoom,
      y: centre.y + (y + 0.5 - this.y) * this.zoom,
    };
  }

  /**
   * How many pixels a cell lies outside the middle of the screen, which the HUD never covers.
   * @param {Point} cell
   * @returns {Point}
   */
  overshootOf(cell) {
    const [point, { width, height }] = [this.pointOf(cell), this.screen];
    return {
      x: point.x - clamp(point.x, width * 0.15, width * 0.85),
      y: point.y - clamp(point.y, height * 0.27, height * 0.68),
    };
  }

  /** @param {Point} cell */
  shows(cell) {
    const { x, y } = this.pointOf(cell);
    return x >= 0 && y >= 0 && x < this.screen.width && y < this.screen.height;
  }

  /** @param {Point} cell */
  isInClearView(cell) {
    const { x, y } = this.overshootOf(cell);
    return Math.hypot(x, y) < 1;
  }

  /**
   * The cell under a screen point, or null past a pole or the side of a fitted grid.
   * @param {Point} point
   * @returns {Point | null}
   */
  cellAt(point) {
    const centre = this.screenCentre;
    const x = Math.floor(this.x + (point.x - centre.x) / this.zoom);
    const y = Math.floor(this.y + (point.y - centre.y) / this.zoom);
    const { width, height, placement } = this.grid;
    return y < 0 || y >= height || (placement && (x < 0 || x >= width)) ? null : { x: wrap(x, width), y };
  }
}
