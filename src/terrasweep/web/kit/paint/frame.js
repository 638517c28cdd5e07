// What a camera shows, in device pixels. Cell edges fall on whole pixels that do not depend on the camera's
// position, so the picture is sharp at any pixel ratio and a pan only shifts it.

/** @import { Grid, Point, Rect, Size } from "../grid.js" */
import { CHUNK, clamp, eastward, lapsBetween, tileKey, topLevel } from "../grid.js";

/** @typedef {{ key: number, cells: Rect }} Piece A tile in view. Its cells' columns are not wrapped. */

export class Frame {
  /**
   * @param {{ grid: Grid, screen: Size, x: number, y: number, zoom: number }} camera Its centre and CSS pixels a cell.
   * @param {number} pixelRatio
   */
  constructor(camera, pixelRatio) {
    this.grid = camera.grid;
    this.pixelRatio = pixelRatio;
    this.scale = camera.zoom * pixelRatio;
    this.width = Math.round(camera.screen.width * pixelRatio);
    this.height = Math.round(camera.screen.height * pixelRatio);
    this.centre = { x: camera.x, y: camera.y };
    this.left = Math.round(camera.x * this.scale - this.width / 2);
    this.top = Math.round(camera.y * this.scale - this.height / 2);
    this.right = this.left + this.width;
    this.bottom = this.top + this.height;
  }

  /** The tile level whose pixels are nearest in size to the screen's. */
  get level() {
    return clamp(Math.round(-Math.log2(this.scale)), 0, topLevel(this.grid));
  }

  /** @param {Frame} other */
  showsSameAs({ scale, left, top, right, bottom }) {
    return (
      scale === this.scale && left === this.left && top === this.top && right === this.right && bottom === this.bottom
    );
  }

  /** Whether some of the canvas is past a pole, or past the side of a fitted grid. */
  get passesTheGrid() {
    const { width, height, placement } = this.grid;
    if (placement && (this.left < 0 || this.right > this.edge(width))) return true;
    return this.top < 0 || this.bottom > this.edge(height);
  }

  /**
   * The pixel of the whole map at which a column or row starts.
   * @param {number} cell
   */
  edge(cell) {
    return Math.round(cell * this.scale);
  }

  /**
   * The column or row that holds a pixel of the whole map.
   * @param {number} pixel
   */
  cellOf(pixel) {
    const guess = Math.floor((pixel + 0.5) / this.scale);
    return this.edge(guess) > pixel ? guess - 1 : guess;
  }

  /**
   * Where some cells are on the canvas, as the last four arguments of `drawImage`.
   * @param {Rect} cells
   * @returns {[number, number, number, number]}
   */
  place(cells) {
    const left = this.edge(cells.left);
    const top = this.edge(cells.top);
    return [left - this.left, top - this.top, this.edge(cells.right) - left, this.edge(cells.bottom) - top];
  }

  /**
   * The same for one cell, on whichever side of the date line is nearer.
   * @param {Point} cell
   */
  placeCell({ x, y }) {
    const left = Math.round(this.centre.x + eastward(this.centre.x, x, this.grid));
    return this.place({ left, top: y, right: left + 1, bottom: y + 1 });
  }

  /**
   * A cell's middle on the canvas.
   * @param {Point} cell
   * @returns {Point}
   */
  middleOf(cell) {
    const [x, y, width, height] = this.placeCell(cell);
    return { x: x + width / 2, y: y + height / 2 };
  }

  /**
   * The tiles of a level in view, nearest the centre first. A planet is seldom a whole number of tiles wide,
   * so each lap of it starts on a cell, never on a tile index.
   * @param {number} level
   * @param {number} margin Cells to add on every side.
   * @returns {Piece[]}
   */
  pieces(level, margin = 0) {
    const { width, height } = this.grid;
    const side = CHUNK << level;
    const west = this.left / this.scale - margin;
    const east = this.right / this.scale + margin;
    const north = Math.max(this.top / this.scale - margin, 0);
    const south = Math.min(this.bottom / this.scale + margin, height);
    const pieces = [];
    for (const lap of lapsBetween(west, east, this.grid)) {
      for (let x = Math.floor(Math.max(west - lap, 0) / side); x * side < Math.min(east - lap, width); x++) {
        for (let y = Math.floor(north / side); y * side < south; y++) {
          const right = lap + Math.min((x + 1) * side, width);
          const cells = { left: lap + x * side, top: y * side, right, bottom: Math.min((y + 1) * side, height) };
          pieces.push({ key: tileKey(level, x, y), cells });
        }
      }
    }
    /** @type {(piece: Piece) => number} */
    const distance = ({ cells }) =>
      (cells.left + side / 2 - this.centre.x) ** 2 + (cells.top + side / 2 - this.centre.y) ** 2;
    return pieces.sort((a, b) => distance(a) - distance(b));
  }
}
