/** @import { Frame } from "../core/frame.js" */
/** @import { Point } from "../core/grid.js" */
/** @import { Context } from "./canvas.js" */
import { blend, GRASS, SAND } from "./palette.js";

const BLAST_MS = 650;
const BLAST_CELLS = 3.2;
const PRESSED = blend(GRASS, SAND, 0.6);

/** What is drawn over the close view for a moment: the cell under the cursor, pressed cells and blasts. */
export class Overlay {
  /** @type {Point | null} */
  hovered = null;
  /** @type {Point[]} */
  pressed = [];
  /** @type {{ cell: Point, start: number }[]} */
  #blasts = [];

  /** @param {Point} cell */
  blast(cell) {
    this.#blasts.push({ cell, start: performance.now() });
  }

  /**
   * Returns whether it needs another frame.
   * @param {Context} context
   * @param {Frame} frame
   */
  paint(context, frame) {
    context.fillStyle = PRESSED;
    for (const cell of this.pressed) context.fillRect(...frame.placeCell(cell));
    if (this.hovered) {
      const [x, y, width, height] = frame.placeCell(this.hovered);
      const line = Math.max(1, Math.round(frame.scale / 14));
      context.lineWidth = line;
      context.strokeStyle = "rgb(255 255 255 / 85%)";
      context.strokeRect(x + line / 2, y + line / 2, width - line, height - line);
    }
    const now = performance.now();
    this.#blasts = this.#blasts.filter(({ start }) => now - start < BLAST_MS);
    for (const { cell, start } of this.#blasts) {
      const [x, y, width, height] = frame.placeCell(cell);
      const left = 1 - (now - start) / BLAST_MS;
      context.beginPath();
      context.arc(x + width / 2, y + height / 2, (1 - left ** 3) * BLAST_CELLS * frame.scale, 0, 2 * Math.PI);
      context.fillStyle = `rgb(255 ${120 + 120 * left} 60 / ${left ** 2 * 0.8})`;
      context.fill();
      context.lineWidth = frame.scale * 0.3 * left;
      context.strokeStyle = `rgb(240 64 47 / ${left})`;
      context.stroke();
    }
    return this.#blasts.length > 0;
  }
}
