// Which part of a board shows. The browser scrolls an empty box of the board's size, over which the canvas stays put,
// so a large board has real scrollbars and momentum, and costs no more pixels than the screen has.

/** @import { Point, Size } from "../../kit/grid.js" */
import { Emitter } from "../../kit/events.js";
import { clamp } from "../../kit/grid.js";
import { Presses } from "../../kit/input/presses.js";
import { Frame } from "../../kit/paint/frame.js";
import { hasFingers } from "../../kit/preferences.js";
import { StoredValue } from "../../kit/storage.js";
import { throttle } from "../../kit/timing.js";
import { byId } from "../../kit/ui/dom.js";

/** In CSS pixels a cell: what a board may shrink or grow to by itself, and what the player may zoom it to. */
const [LEAST_FOR_MOUSE, LEAST_FOR_FINGERS, MOST_FITTED] = [20, 28, 44];
const [LEAST_ZOOM, MOST_ZOOM] = [10, 64];
const LEAST_ROOM = 160;
const KEEP_EVERY_MS = 100;
/** A frame's grid wraps from east to west. This one is too wide for any board to meet the seam. */
const ENDLESS = { width: 2 ** 20, height: 2 ** 20 };

/** @type {(element: HTMLElement, width: number, height: number) => void} */
function resize({ style }, width, height) {
  [style.width, style.height] = [`${width}px`, `${height}px`];
}

export class Viewport {
  canvas = byId("board", HTMLCanvasElement);
  presses = new Presses(this.canvas);
  /** @type {Size} */
  grid = { width: 0, height: 0 };
  /** CSS pixels a cell, and always a whole number of device pixels. */
  zoom = MOST_FITTED;
  leastForMouse = LEAST_FOR_MOUSE;
  isTouched = false;
  moved = new Emitter();
  #scroller = byId("scroller", HTMLElement);
  /** @type {Size} */
  #screen = { width: 1, height: 1 };
  /** @type {number | null} The player's own zoom for this size of board. */
  #wished = null;
  /** @type {(Size & Point) | null} The board and the cell position at the centre, before a reload. */
  #left = null;

  constructor() {
    this.#scroller.addEventListener("scroll", () => this.moved.emit());
  }

  get frame() {
    const [{ scrollLeft, scrollTop }, screen, { zoom }] = [this.#scroller, this.#screen, this];
    const x = (clamp(scrollLeft, 0, this.grid.width * zoom - screen.width) + screen.width / 2) / zoom;
    const y = (clamp(scrollTop, 0, this.grid.height * zoom - screen.height) + screen.height / 2) / zoom;
    return new Frame({ grid: ENDLESS, screen, x, y, zoom }, devicePixelRatio);
  }

  /** @returns {Point} */
  get centreCell() {
    const { x, y } = this.frame.centre;
    return { x: Math.floor(x), y: Math.floor(y) };
  }

  /** Changes whenever the cells move in the window. */
  get pose() {
    const [{ left, top }, { scrollLeft, scrollTop }] = [this.canvas.getBoundingClientRect(), this.#scroller];
    return String([left, top, scrollLeft, scrollTop, this.zoom]);
  }

  /** Has the board open where it was scrolled to before a reload. */
  keepPlace() {
    /** @type {StoredValue<Size & Point>} */
    const kept = new StoredValue("sessionStorage", "classic/view");
    this.#left = kept.read();
    this.moved.on(throttle(() => kept.write({ ...this.grid, ...this.frame.centre }), KEEP_EVERY_MS));
  }

  get #leastFitted() {
    return hasFingers() ? LEAST_FOR_FINGERS : this.leastForMouse;
  }

  /** @returns {StoredValue<number>} */
  get #keptZoom() {
    return new StoredValue("localStorage", `classic/zoom/${this.grid.width}x${this.grid.height}`);
  }

  /** @param {Size} grid A board of another size opens on its middle. */
  hold({ width, height }) {
    if (width === this.grid.width && height === this.grid.height) return;
    this.grid = { width, height };
    this.#wished = Number(this.#keptZoom.read()) || null;
    this.layOut();
    const left = this.#left;
    this.#left = null;
    this.centreOn(left?.width === width && left.height === height ? left : { x: width / 2, y: height / 2 });
  }

  /** @param {Point} position In cells. */
  centreOn({ x, y }) {
    this.#scroller.scrollTo(x * this.zoom - this.#screen.width / 2, y * this.zoom - this.#screen.height / 2);
  }

  layOut() {
    const [scroller, { width, height }] = [this.#scroller, this.grid];
    const room = this.#room();
    const fitted = clamp(this.#wholeZoom(room), this.#leastFitted, MOST_FITTED);
    this.zoom = Math.floor(clamp(this.#wished ?? fitted, LEAST_ZOOM, MOST_ZOOM) * devicePixelRatio) / devicePixelRatio;
    const board = { width: width * this.zoom, height: height * this.zoom };
    resize(byId("extent", HTMLElement), board.width, board.height);
    scroller.style.overflowX = board.width > room.width ? "scroll" : "hidden";
    scroller.style.overflowY = board.height > room.height ? "scroll" : "hidden";
    // Scrollbars take room on some systems, and how much shows only once they are there.
    const bars = {
      width: scroller.offsetWidth - scroller.clientWidth,
      height: scroller.offsetHeight - scroller.clientHeight,
    };
    this.#screen = {
      width: board.width > room.width ? room.width - bars.width : board.width,
      height: board.height > room.height ? room.height - bars.height : board.height,
    };
    resize(scroller, this.#screen.width + bars.width, this.#screen.height + bars.height);
    resize(this.canvas, this.#screen.width, this.#screen.height);
    this.moved.emit();
  }

  /** @returns {Size} What the window leaves for the board, with all else of the game in sight. */
  #room() {
    const [stage, well] = [byId("stage", HTMLElement), byId("well", HTMLElement)];
    const rim = byId("console", HTMLElement).offsetWidth - well.clientWidth;
    const top = well.getBoundingClientRect().top + well.clientTop + scrollY;
    const below = Number.parseFloat(getComputedStyle(stage).getPropertyValue("--below-board"));
    const height = document.documentElement.clientHeight - top - below;
    return { width: Math.floor(stage.clientWidth - rim), height: Math.max(Math.floor(height), LEAST_ROOM) };
  }

  /**
   * @param {Point} point In the window.
   * @returns {Point | null} Null outside the part of the board that shows.
   */
  cellAt(point) {
    const [{ left, top, width, height }, { frame }] = [this.canvas.getBoundingClientRect(), this];
    const [x, y] = [point.x - left, point.y - top];
    if (x < 0 || y < 0 || x >= width || y >= height) return null;
    /** @type {(pixel: number, cells: number) => number} */
    const along = (pixel, cells) => Math.min(frame.cellOf(Math.floor(pixel)), cells - 1);
    return {
      x: along(frame.left + x * frame.pixelRatio, this.grid.width),
      y: along(frame.top + y * frame.pixelRatio, this.grid.height),
    };
  }

  /** @param {Point} cell */
  shows({ x, y }) {
    const [{ centre }, { width, height }] = [this.frame, this.#screen];
    return (
      Math.abs(x + 0.5 - centre.x) * this.zoom < width / 2 && Math.abs(y + 0.5 - centre.y) * this.zoom < height / 2
    );
  }

  /** @param {Point} cell Scrolls no further than it takes to show it with its neighbours. */
  bringIntoView({ x, y }) {
    const [{ scrollLeft, scrollTop }, { width, height }, { zoom }] = [this.#scroller, this.#screen, this];
    this.#scroller.scrollTo(
      clamp(scrollLeft, (x + 2) * zoom - width, (x - 1) * zoom),
      clamp(scrollTop, (y + 2) * zoom - height, (y - 1) * zoom),
    );
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  drag(dx, dy) {
    this.#scroller.scrollBy(-dx, -dy);
  }

  /**
   * @param {number} factor
   * @param {Point} [point] In the window. What is under it stays there, as does the middle without one.
   */
  zoomAround(factor, point) {
    const [before, { scrollLeft, scrollTop }, { zoom }] = [this.canvas.getBoundingClientRect(), this.#scroller, this];
    const { x, y } = point ?? { x: before.left + before.width / 2, y: before.top + before.height / 2 };
    this.#wished = clamp((this.#wished ?? zoom) * factor, LEAST_ZOOM, MOST_ZOOM);
    this.#keptZoom.write(this.#wished);
    this.layOut();
    const [after, growth] = [this.canvas.getBoundingClientRect(), this.zoom / zoom];
    this.#scroller.scrollTo(
      (scrollLeft + x - before.left) * growth - (x - after.left),
      (scrollTop + y - before.top) * growth - (y - after.top),
    );
  }

  /** Shrinks a board that is over until all of it shows. The next board is at the player's own zoom again. */
  showWhole() {
    const wished = this.#wished;
    this.#wished = Math.min(this.zoom, this.#wholeZoom(this.#room()));
    this.layOut();
    this.#wished = wished;
  }

  /** Shows the whole board, even in smaller cells than it would shrink to by itself. */
  fit() {
    const whole = this.#wholeZoom(this.#room());
    this.#wished = whole < this.#leastFitted ? Math.max(whole, LEAST_ZOOM) : null;
    this.#keptZoom.write(this.#wished ?? 0);
    this.layOut();
  }

  /** @param {Size} room */
  #wholeZoom({ width, height }) {
    return Math.min(width / this.grid.width, height / this.grid.height);
  }
}
