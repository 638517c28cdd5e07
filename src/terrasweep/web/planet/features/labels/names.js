// Prints the names of places. The build has decided where each stands and at which zooms, so that none overlap.

/** @import { Rect } from "../../../kit/grid.js" */
/** @import { Context } from "../../../kit/paint/canvas.js" */
/** @import { Frame } from "../../../kit/paint/frame.js" */
import { LiveCache } from "../../state/cache.js";
import { levelsAt, stepOf } from "./levels.js";

/**
 * @typedef {[text: string, kind: string, size: number, x: number, y: number, start: number, end: number,
 *   length: number, dx: number, dy: number, angle: number]} Row `Label` in `landbuild/labels/placing.py` explains it.
 */
/** @typedef {ReturnType<typeof labelOf>} Label */
/** @typedef {{ label: Label, x: number, id: string, since: number, picture?: CanvasImageSource }} Placed Its `x` is not wrapped. */

export const LINE_HEIGHT = 1.2;
const HALO = 2;
const DOT = 5;
/** No label reaches further from its point, in CSS pixels. */
const LARGEST_BOX = 170;
/** Labels are gathered for this many CSS pixels around the view, so that most frames of a pan need not. */
const SLACK = 200;
const FADE_MS = 220;
const SPARE_TILES = 24;

/** @param {Row} row */
function labelOf([text, kind, size, x, y, start, end, length, dx, dy, angle]) {
  const [along, across] = [length / 2, (text.split("\n").length * size * LINE_HEIGHT) / 2];
  const [cos, sin] = [Math.cos, Math.sin].map((part) => Math.abs(part((angle * Math.PI) / 180)));
  const [wide, high] = [along * cos + across * sin + HALO, along * sin + across * cos + HALO];
  /** @type {Rect} In CSS pixels from its point. */
  const box = {
    left: Math.min(dx - wide, -DOT),
    top: Math.min(dy - high, -DOT),
    right: Math.max(dx + wide, DOT),
    bottom: Math.max(dy + high, DOT),
  };
  return { text, kind, size, x, y, start, end, length, dx, dy, angle, box };
}

export class Names {
  /** @type {Placed[]} */
  #placed = [];
  /** The cells and the zoom that those are for. */
  #gathered = { left: 0, top: 0, right: 0, bottom: 0, step: 0, pixelRatio: 0 };
  /** Whether there may be more labels for the same view. They fade in, and those that a pan brings do not. */
  #hasNews = true;
  #tiles;

  /**
   * @param {(key: number, signal: AbortSignal) => Promise<Row[]>} fetchRows
   * @param {(label: Label, pixelRatio: number) => CanvasImageSource} draw Gives a picture of the label's box.
   * @param {() => void} repaint
   */
  constructor(fetchRows, draw, repaint) {
    this.draw = draw;
    this.repaint = repaint;
    this.#tiles = new LiveCache({
      load: fetchRows,
      onArrival: () => {
        this.#hasNews = true;
        repaint();
      },
      spare: SPARE_TILES,
      restMs: 0,
    });
  }

  /** For when the labels have a new look. */
  redraw() {
    for (const placed of this.#placed) placed.picture = undefined;
  }

  /** For a frame that shows no names, after which they fade in again. */
  hide() {
    [this.#placed, this.#hasNews] = [[], true];
  }

  /**
   * @param {Context} context
   * @param {Frame} frame
   */
  paint(context, frame) {
    const { scale, pixelRatio, width, height } = frame;
    const now = performance.now();
    if (!this.#covers(frame)) this.#gather(frame, now);
    for (const placed of this.#placed) {
      const { label } = placed;
      const { box } = label;
      const left = Math.round((placed.x + 0.5) * scale) + Math.round(box.left * pixelRatio) - frame.left;
      const top = Math.round((label.y + 0.5) * scale) + Math.round(box.top * pixelRatio) - frame.top;
      if (left >= width || left + (box.right - box.left) * pixelRatio <= 0) continue;
      if (top >= height || top + (box.bottom - box.top) * pixelRatio <= 0) continue;
      placed.picture ??= this.draw(label, pixelRatio);
      const isFading = now - placed.since < FADE_MS;
      if (isFading) context.globalAlpha = (now - placed.since) / FADE_MS;
      context.drawImage(placed.picture, left, top);
      if (!isFading) continue;
      context.globalAlpha = 1;
      this.repaint();
    }
  }

  /** @param {Frame} frame */
  #covers(frame) {
    const held = this.#gathered;
    if (this.#hasNews || held.step !== wholeStepOf(frame) || held.pixelRatio !== frame.pixelRatio) return false;
    const view = cellsAround(frame, LARGEST_BOX);
    return view.left >= held.left && view.right <= held.right && view.top >= held.top && view.bottom <= held.bottom;
  }

  /**
   * @param {Frame} frame
   * @param {number} now
   */
  #gather(frame, now) {
    const { pixelRatio, scale } = frame;
    const [step, cells] = [wholeStepOf(frame), cellsAround(frame, LARGEST_BOX + SLACK)];
    const before = new Map(this.#placed.map((placed) => [placed.id, placed]));
    const since = this.#hasNews || step !== this.#gathered.step ? now : -Infinity;
    const pieces = levelsAt(step).flatMap((level) => frame.pieces(level, ((LARGEST_BOX + SLACK) * pixelRatio) / scale));
    this.#tiles.want(pieces.map(({ key }) => key));
    this.#placed = [];
    for (const piece of pieces) {
      const lap = Math.floor(piece.cells.left / frame.grid.width) * frame.grid.width;
      for (const row of this.#tiles.get(piece.key) ?? []) {
        if (row[5] > step) break;
        const [x, y] = [lap + row[3], row[4]];
        if (row[6] <= step || x < cells.left || x > cells.right || y < cells.top || y > cells.bottom) continue;
        // A name that grows keeps its id, and so does one whose lap changes as the camera passes the date line.
        const id = `${row[3]} ${y} ${row[0]}`;
        const old = before.get(id);
        const isSame = old?.label.size === row[2] && pixelRatio === this.#gathered.pixelRatio;
        this.#placed.push(isSame ? { ...old, x } : { label: labelOf(row), x, id, since: old?.since ?? since });
      }
    }
    [this.#gathered, this.#hasNews] = [{ ...cells, step, pixelRatio }, false];
  }
}

/** @type {(frame: Frame) => number} */
const wholeStepOf = (frame) => Math.floor(stepOf(frame.scale / frame.pixelRatio) + 1e-9);

/** @type {(frame: Frame, pixels: number) => Rect} */
function cellsAround({ left, top, right, bottom, scale, pixelRatio }, pixels) {
  const margin = pixels * pixelRatio;
  return {
    left: (left - margin) / scale,
    top: (top - margin) / scale,
    right: (right + margin) / scale,
    bottom: (bottom + margin) / scale,
  };
}
