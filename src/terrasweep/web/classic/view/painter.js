// Paints a board with the close painter, and only when something has changed.

/** @import { Point } from "../../kit/grid.js" */
/** @import { Frame } from "../../kit/paint/frame.js" */
/** @import { Hindsight } from "../game/hindsight.js" */
/** @import { Position } from "../game/types.js" */
/** @import { Viewport } from "./viewport.js" */
import { HIDDEN } from "../../kit/codes.js";
import { contextOf, fit } from "../../kit/paint/canvas.js";
import { ClosePainter } from "../../kit/paint/close.js";
import { Effects } from "../../kit/paint/effects.js";
import { paintCursor } from "../../kit/paint/shapes.js";
import { onceAFrame } from "../../kit/timing.js";
import { cellOf, isOnBoard } from "../game/position.js";
import { drawBoardCell } from "./art.js";
import { looksOf } from "./looks.js";
import { paintOdds } from "./odds.js";

/** To the close painter, a board is one chunk. */
const KEY = 0;
/** A pressed cell looks like an open, empty one. */
const PRESSED = 0;
const SHADOW_PIXELS = 14;

export class BoardPainter {
  repaint = onceAFrame(() => this.#width && this.#paint());
  /** @type {Point | null} */
  cursor = null;
  effects = new Effects(() => this.repaint());
  /** @type {Hindsight | null} While it is set, its odds show. */
  #hindsight = null;
  /** @type {Uint8Array} */
  #looks = new Uint8Array();
  #width = 0;
  #context;
  #close = new ClosePainter(
    (x, y) => this.#looks[y * this.#width + x] ?? HIDDEN,
    drawBoardCell,
    () => this.repaint(),
  );
  #layer = this.#close.newLayer();

  /** @param {Viewport} viewport */
  constructor(viewport) {
    this.viewport = viewport;
    this.#context = contextOf(viewport.canvas, { alpha: false });
    viewport.moved.on(this.repaint);
  }

  /**
   * @param {Position} position
   * @param {Point[]} pressed
   * @param {Hindsight | null} hindsight Shown in the position's place.
   */
  show(position, pressed, hindsight) {
    const { settings } = position;
    const looks = looksOf(hindsight?.before ?? position);
    for (const cell of pressed) {
      const index = cell.y * settings.width + cell.x;
      if (isOnBoard(settings, cell) && looks[index] === HIDDEN) looks[index] = PRESSED;
    }
    if (settings.width !== this.#width || looks.length !== this.#looks.length) this.#close.invalidateAll();
    looks.forEach((look, index) => {
      if (look === this.#looks[index]) return;
      const { x, y } = cellOf(settings, index);
      this.#close.invalidate(KEY, { left: x, top: y, right: x + 1, bottom: y + 1 });
    });
    [this.#looks, this.#width, this.#hindsight] = [looks, settings.width, hindsight];
    this.viewport.hold(settings);
    this.repaint();
  }

  #paint() {
    const [context, { frame, grid }] = [this.#context, this.viewport];
    fit(context, frame);
    this.#layer.hold(frame, [{ key: KEY, cells: { left: 0, top: 0, right: grid.width, bottom: grid.height } }]);
    this.#layer.copyTo(context, frame);
    if (this.#hindsight) paintOdds(context, frame, this.#hindsight);
    this.#shadeEdges(frame);
    if (this.cursor) paintCursor(context, frame, this.cursor);
    this.effects.paint(context, frame);
  }

  /** @param {Frame} frame A shadow marks each side past which the board goes on, since a phone shows no scrollbars. */
  #shadeEdges(frame) {
    const [context, { grid }, { width, height }] = [this.#context, this.viewport, frame];
    const depth = SHADOW_PIXELS * frame.pixelRatio;
    for (const [beyond, fromX, fromY, toX, toY] of [
      [frame.left, 0, 0, depth, 0],
      [frame.top, 0, 0, 0, depth],
      [frame.edge(grid.width) - frame.right, width, 0, width - depth, 0],
      [frame.edge(grid.height) - frame.bottom, 0, height, 0, height - depth],
    ]) {
      if (beyond <= frame.pixelRatio) continue;
      const shadow = context.createLinearGradient(fromX, fromY, toX, toY);
      shadow.addColorStop(0, "rgb(0 0 0 / 45%)");
      shadow.addColorStop(1, "transparent");
      context.fillStyle = shadow;
      context.fillRect(fromX, fromY, toX - fromX || width, toY - fromY || height);
    }
  }
}
