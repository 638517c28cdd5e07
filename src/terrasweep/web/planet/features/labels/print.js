// Draws one sheet, in the worker.

/** @import { Line } from "./lines.js" */
/** @import { Label } from "./names.js" */
/** @import { SheetOrder } from "./print-worker.js" */
import { drawLabel } from "./lettering.js";
import { stepOf } from "./levels.js";
import { drawLines, linesOn } from "./lines.js";
import { pixelsOf, placeOf, showsAt } from "./names.js";

/** @typedef {OffscreenCanvasRenderingContext2D} Pen */
/**
 * @typedef {object} Print A sheet's pictures. Each is null if it would be blank.
 * @property {ImageBitmap | null} whole Its lines and names, for the scale that was ordered.
 * @property {ImageBitmap | null} lines Its lines alone, for stretching to another scale. With no names, `whole` serves.
 * @property {ImageBitmap | null} lettering Its names alone, side by side.
 * @property {{ label: Label, x: number, y: number }[]} names With their corners in `lettering`.
 */

/** In CSS pixels. Every label is narrower. */
const SHELF = 340;
/** Leaves room for the lines beside the tiles and names, in the 32 MiB that `map/overview.js` explains. */
const LEAST_SHRINK = 4 / 3;

/** @type {(width: number, height: number) => Pen} It draws on this thread, and not on the one that paints the page. */
const newPen = (width, height) =>
  /** @type {Pen} */ (
    new OffscreenCanvas(Math.ceil(width), Math.ceil(height)).getContext("2d", { willReadFrequently: true })
  );

/** @type {(order: SheetOrder, allLines: Line[], labels: Label[]) => Print} */
export function printSheet(order, allLines, labels) {
  const { scale, pixelRatio } = order;
  const [{ left, top, right, bottom }, shown] = [pixelsOf(order), linesOn(order, allLines)];
  /** @type {Print} */
  const print = { whole: null, lines: null, lettering: null, names: [] };
  if (shown.length + labels.length === 0 || left === right || top === bottom) return print;
  const pen = newPen(right - left, bottom - top);
  pen.translate(-left, -top);
  if (shown.length) drawLines(pen, shown, order);
  if (shown.length && labels.length) {
    // They show only while the map zooms, so they can do with fewer pixels, and a dense screen's with far fewer.
    const shrink = Math.max(Math.ceil(pixelRatio / 1.5), LEAST_SHRINK);
    const copy = newPen((right - left) / shrink, (bottom - top) / shrink);
    copy.drawImage(pen.canvas, 0, 0, copy.canvas.width, copy.canvas.height);
    print.lines = copy.canvas.transferToImageBitmap();
  }
  if (labels.length) {
    const { lettering, names } = letter(labels, order);
    for (const { label, x, y } of names.filter(({ label }) => showsAt(label, stepOf(scale / pixelRatio)))) {
      const place = placeOf(label, scale);
      const [width, height] = [place.right - place.left, place.bottom - place.top];
      pen.drawImage(lettering, x, y, width, height, place.left, place.top, width, height);
    }
    Object.assign(print, { lettering, names });
  }
  print.whole = pen.canvas.transferToImageBitmap();
  return print;
}

/**
 * Draws labels on shelves, one after another.
 * @param {Label[]} labels
 * @param {SheetOrder} order
 */
function letter(labels, order) {
  const shelf = SHELF * order.pixelRatio;
  let [x, y, bottom] = [0, 0, 0];
  const names = labels.map((label) => {
    const { box } = label;
    if (x + box.right - box.left > shelf) [x, y] = [0, bottom];
    const name = { label, x, y };
    [x, bottom] = [x + box.right - box.left, Math.max(bottom, y + box.bottom - box.top)];
    return name;
  });
  const pen = newPen(Math.max(...names.map(({ label: { box }, x }) => x + box.right - box.left)), bottom);
  for (const { label, x, y } of names) {
    const { box } = label;
    pen.save();
    pen.beginPath();
    pen.rect(x, y, box.right - box.left, box.bottom - box.top);
    pen.clip();
    pen.translate(x - box.left, y - box.top);
    drawLabel(pen, label, order);
    pen.restore();
  }
  return { lettering: pen.canvas.transferToImageBitmap(), names };
}
