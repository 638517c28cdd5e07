// Finds the names that show on a sheet. The build has decided where each stands and at which zooms, so none overlap.

/** @import { Rect } from "../../../kit/grid.js" */
/** @import { SheetOrder } from "./print-worker.js" */
import { CHUNK, intersect, lapsBetween, tileKey } from "../../../kit/grid.js";
import { levelsAt, stepOf } from "./levels.js";

/**
 * @typedef {[text: string, kind: string, size: number, x: number, y: number, start: number, end: number,
 *   length: number, dx: number, dy: number, angle: number]} Row `Label` in `landbuild/labels/placing.py` explains it.
 */
/** @typedef {ReturnType<typeof labelOf>} Label */

export const LINE_HEIGHT = 1.2;
const HALO = 2;
const DOT = 5;
/** No label reaches further from its point, in CSS pixels. */
const LARGEST_BOX = 170;

/**
 * @param {Row} row
 * @param {number} lap The cells to add to its `x`, if it is over the date line from its sheet.
 * @param {number} pixelRatio
 */
function labelOf([text, kind, size, x, y, start, end, length, dx, dy, angle], lap, pixelRatio) {
  const [along, across] = [length / 2, (text.split("\n").length * size * LINE_HEIGHT) / 2];
  const [cos, sin] = [Math.cos, Math.sin].map((part) => Math.abs(part((angle * Math.PI) / 180)));
  const [wide, high] = [along * cos + across * sin + HALO, along * sin + across * cos + HALO];
  /** @type {Rect} In device pixels from its point. */
  const box = {
    left: Math.round(Math.min(dx - wide, -DOT) * pixelRatio),
    top: Math.round(Math.min(dy - high, -DOT) * pixelRatio),
    right: Math.round(Math.max(dx + wide, DOT) * pixelRatio),
    bottom: Math.round(Math.max(dy + high, DOT) * pixelRatio),
  };
  // The sizes that a name grows through share an id.
  return { id: `${x} ${y} ${text}`, text, kind, size, x, y, lap, start, end, length, dx, dy, angle, box };
}

/** @type {(label: Label, step: number) => boolean} */
export const showsAt = ({ start, end }, step) => start <= step && step < end;

/** @type {(label: Label, scale: number) => Rect} In pixels of the whole map. */
export function placeOf({ x, y, lap, box }, scale) {
  const [east, south] = [Math.round(lap * scale) + Math.round((x + 0.5) * scale), Math.round((y + 0.5) * scale)];
  return { left: east + box.left, top: south + box.top, right: east + box.right, bottom: south + box.bottom };
}

/** @type {(order: SheetOrder) => Rect} In pixels of the whole map. */
export function pixelsOf({ cells, scale }) {
  const [left, top, right, bottom] = [cells.left, cells.top, cells.right, cells.bottom].map((at) =>
    Math.round(at * scale),
  );
  return { left, top, right, bottom };
}

/**
 * The labels that touch a sheet, each in all its sizes. A name is in the level at which it comes in, and in no other.
 * @type {(order: SheetOrder, rowsIn: (key: number) => Promise<Row[]>) => Promise<Label[]>}
 */
export async function labelsOn(order, rowsIn) {
  const { cells, grid, scale, pixelRatio } = order;
  const [step, margin] = [stepOf(scale / pixelRatio), (LARGEST_BOX * pixelRatio) / scale];
  const found = [];
  for (const lap of lapsBetween(-1, grid.width + 1, grid)) {
    const near = intersect(
      {
        left: cells.left - lap - margin,
        top: cells.top - margin,
        right: cells.right - lap + margin,
        bottom: cells.bottom + margin,
      },
      { left: 0, top: 0, right: grid.width, bottom: grid.height },
    );
    if (!near) continue;
    /** @type {(row: Row) => boolean} */
    const isNear = ([, , , x, y]) => x >= near.left && x < near.right && y >= near.top && y < near.bottom;
    for (const key of levelsAt(step).flatMap((level) => tilesOver(near, level))) {
      found.push(rowsIn(key).then((rows) => rows.filter(isNear).map((row) => labelOf(row, lap, pixelRatio))));
    }
  }
  const [labels, sheet] = [(await Promise.all(found)).flat(), pixelsOf(order)];
  const shown = labels.filter((label) => showsAt(label, step) && intersect(placeOf(label, scale), sheet));
  return labels.filter(({ id, lap }) => shown.some((label) => label.id === id && label.lap === lap));
}

/** @type {(cells: Rect, level: number) => number[]} */
function tilesOver({ left, top, right, bottom }, level) {
  const side = CHUNK << level;
  const keys = [];
  for (let y = Math.floor(top / side); y * side < bottom; y++) {
    for (let x = Math.floor(left / side); x * side < right; x++) keys.push(tileKey(level, x, y));
  }
  return keys;
}
