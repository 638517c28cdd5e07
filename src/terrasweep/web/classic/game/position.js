// Questions about what a board shows.

/** @import { Point } from "../../kit/grid.js" */
/** @import { Position, Size } from "./types.js" */
import { EXPLODED, FLAGGED, HIDDEN, isMarkedMine, UNKNOWN } from "../../kit/codes.js";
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
  return around.includes(HIDDEN) && around.filter(isMarkedMine).length === codeAt(position, cell);
}

/** @type {(position: Position) => number} Below zero with too many flags. A win flags every mine. */
export function minesLeft({ settings, status, codes }) {
  const found = codes.filter(status === "lost" ? (code) => code === FLAGGED : isMarkedMine);
  return status === "won" ? 0 : settings.mines - found.length;
}

/** @type {(position: Pick<Position, "codes">) => number} */
export const blastsOn = ({ codes }) => codes.filter((code) => code === EXPLODED).length;
