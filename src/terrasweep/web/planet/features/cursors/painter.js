// Paints other players' cursors, names and moves.

/** @import { Point } from "../../../kit/grid.js" */
/** @import { Context } from "../../../kit/paint/canvas.js" */
/** @import { Effect } from "../../../kit/paint/effects.js" */
/** @import { Frame } from "../../../kit/paint/frame.js" */
/** @import { Other, Others } from "../../state/others.js" */
import { isOnCanvas, spanOf, square, strokeCased } from "../../../kit/paint/shapes.js";
import { prefersStillness } from "../../../kit/preferences.js";
import { TagLayout, tagOf } from "../../map/tags.js";
import { colourOf, SHOWS_MS } from "../../state/others.js";

const GLIDE_MS = 160;
const FADE_MS = 600;
/** In a throng, only the latest show, and fewer still have their names. */
const MOST_CURSORS = 60;
const MOST_TAGS = 12;
/** In CSS pixels. A name this near the player's own aim turns faint, so that the numbers under it show. */
const SHY_WITHIN = 90;

/** @type {(cell: Point, colour: string) => Effect} Another player's dig or flag. */
export const ripple = (cell, colour) => ({
  movesMs: 600,
  paint(context, frame, progress) {
    context.beginPath();
    square(context, frame.middleOf(cell), spanOf(frame, 0.5, 5) * (1 + 1.6 * progress));
    context.globalAlpha = 0.5 * (1 - progress) ** 2;
    context.fillStyle = context.strokeStyle = colour;
    context.fill();
    context.globalAlpha = 1 - progress;
    context.lineWidth = 3 * frame.pixelRatio;
    context.stroke();
  },
});

/** It asks for frames only while a cursor glides or fades. */
export class OthersPainter {
  #timer = 0;

  /**
   * @param {Others} others
   * @param {() => void} repaint
   */
  constructor(others, repaint) {
    this.others = others;
    this.repaint = repaint;
  }

  /**
   * @param {Context} context
   * @param {Frame} frame
   * @param {Point | null} aim The cell that the player points at.
   */
  paint(context, frame, aim) {
    const now = performance.now();
    const inView = this.others.at(now).filter(({ cell }) => isOnCanvas(frame, frame.middleOf(cell)));
    const shown = inView.slice(-MOST_CURSORS).reverse();
    clearTimeout(this.#timer);
    if (shown.length === 0) return;
    const [glideMs, fadeMs] = prefersStillness() ? [0, 0] : [GLIDE_MS, FADE_MS];
    const [half, own, tags] = [spanOf(frame, 0.5, 4), aim && frame.middleOf(aim), new TagLayout(context)];
    let restMs = SHOWS_MS;
    context.save();
    for (const [rank, other] of shown.entries()) {
      const [age, colour] = [now - other.seenAt, colourOf(other.id)];
      const middle = placeOf(other, frame, age < glideMs ? age / glideMs : 1);
      context.globalAlpha = Math.min((SHOWS_MS - age) / fadeMs, 1);
      context.beginPath();
      square(context, middle, half);
      strokeCased(context, frame, colour, 3);
      if (own && Math.hypot(own.x - middle.x, own.y - middle.y) < SHY_WITHIN * frame.pixelRatio) {
        context.globalAlpha *= 0.4;
      }
      const corner = { x: middle.x + half, y: middle.y + half };
      if (rank < MOST_TAGS) tags.put(tagOf(other.name, colour, frame.pixelRatio), corner);
      restMs = Math.min(restMs, age < glideMs ? 0 : SHOWS_MS - fadeMs - age);
    }
    context.restore();
    if (restMs > 0) this.#timer = window.setTimeout(this.repaint, restMs);
    else this.repaint();
  }
}

/** @type {(other: Other, frame: Frame, progress: number) => Point} */
function placeOf({ from, cell }, frame, progress) {
  const [start, end, left] = [frame.middleOf(from), frame.middleOf(cell), (1 - progress) ** 2];
  return isOnCanvas(frame, start) ? { x: end.x + (start.x - end.x) * left, y: end.y + (start.y - end.y) * left } : end;
}
