// Questions about what a board shows.

/** @import { Point } from "../../kit/grid.js" */
/** @import { Position, Size } from "./types.js" */
import { FLAGGED, HIDDEN, UNKNOWN } from "../../kit/codes.js";
import { neighboursOf } from "../../kit/grid.js";

/** @type {(size: Size, cell: Point) => boolean} */
export const isOnBoard = ({ width, height }, { x, y }) => x >= 0 && y >= 0 && x < width && y < height;

/** @type {(size: Size, index: number) => Point} */
export const cellOf = ({ width }, index) => ({ x: index % width, y: Math.floor(index / width) });

/** @type {(position: Position, cell: Point) => number} `UNKNOWN` off the board. */
export const codeAt = ({ settings, codes }, cell) =>
  isOnBoard(settings, cell) ? codes[cell.y * settings.width + cell.x] : UNKNOWN;

/** @type {(position: Position, cell: Point) => boolean} Whether a chord there would open anything. */
export function canChord(position, cell) {
  const around = neighboursOf(cell).map((near) => codeAt(position, near));
  return around.includes(HIDDEN) && around.filter((code) => code === FLAGGED).length === codeAt(position, cell);
}

/** @type {(position: Position) => number} Below zero with too many flags. A win flags every mine. */
export const minesLeft = ({ settings, status, codes }) =>
  status === "won" ? 0 : codes.reduce((left, code) => left - Number(code === FLAGGED), settings.mines);
