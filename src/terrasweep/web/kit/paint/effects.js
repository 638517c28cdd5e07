// Effects, which are drawn over a board for a while, and the two that both games have.

/** @import { Point } from "../grid.js" */
/** @import { Context } from "./canvas.js" */
/** @import { Frame } from "./frame.js" */
import { prefersStillness } from "../preferences.js";
import { CLEARED, DEFUSED, FLAG, GOLD, SAFE, WHITE } from "./palette.js";
import { circle, spanOf } from "./shapes.js";

const CONFETTI = [CLEARED, GOLD, DEFUSED, FLAG, SAFE, WHITE];
const SCRAPS_A_COLOUR = 24;

/**
 * @typedef {object} Effect Something that is drawn over the map for a while.
 * @property {number} movesMs For how long it changes from frame to frame.
 * @property {number} [staysMs] For how long it shows, if it has something to say once it stands still.
 * @property {() => boolean} [isSpent] Ends it early.
 * @property {(context: Context, frame: Frame, progress: number) => void} paint `progress` is of the movement, 0 to 1.
 */

/** Plays effects, and asks for frames only while one moves. With reduced motion they skip to their ends. */
export class Effects {
  /** @type {{ effect: Effect, start: number, movesMs: number, end: number }[]} */
  #playing = [];

  /** @param {() => void} repaint */
  constructor(repaint) {
    this.repaint = repaint;
  }

  /** @param {Effect} effect */
  play(effect) {
    const movesMs = prefersStillness() ? 0 : effect.movesMs;
    const lastsMs = Math.max(movesMs, effect.staysMs ?? 0);
    if (lastsMs === 0) return;
    const start = performance.now();
    this.#playing.push({ effect, start, movesMs, end: start + lastsMs });
    setTimeout(this.repaint, lastsMs + 20);
    this.repaint();
  }

  /**
   * @param {Context} context
   * @param {Frame} frame
   */
  paint(context, frame) {
    const now = performance.now();
    this.#playing = this.#playing.filter(({ effect, end }) => now < end && !effect.isSpent?.());
    for (const { effect, start, movesMs } of this.#playing) {
      const progress = movesMs ? Math.min((now - start) / movesMs, 1) : 1;
      context.save();
      effect.paint(context, frame, progress);
      context.restore();
      if (progress < 1) this.repaint();
    }
  }
}

/** @type {(progress: number) => number} */
export const easeOut = (progress) => 1 - (1 - progress) ** 3;

/** @type {(cell: Point) => Effect} */
export const blast = (cell) => ({
  movesMs: 650,
  paint(context, frame, progress) {
    const [middle, left, reach] = [frame.middleOf(cell), 1 - progress, spanOf(frame, 3.2, 24) * easeOut(progress)];
    context.beginPath();
    circle(context, middle, reach);
    context.fillStyle = `rgb(255 ${120 + 120 * left} 60 / ${left ** 2 * 0.8})`;
    context.fill();
    context.lineWidth = reach * 0.1 * left;
    context.strokeStyle = `rgb(240 64 47 / ${left})`;
    context.stroke();
    context.fillStyle = "#3d2a20";
    for (let clod = 0; clod < 14; clod++) {
      const [angle, far, side] = [clod * 2.4, reach * (0.7 + (clod % 4) * 0.2), frame.scale * 0.28 * left];
      context.fillRect(middle.x + Math.cos(angle) * far, middle.y + Math.sin(angle) * far, side, side);
    }
  },
});

/** @returns {Effect} Thrown up from the screen's two lower corners. */
export function confetti() {
  const handfuls = CONFETTI.map((colour) => ({
    colour,
    scraps: Array.from({ length: SCRAPS_A_COLOUR }, (_, i) => ({
      side: i % 2,
      across: 0.05 + Math.random() * 0.65,
      up: 0.45 + Math.random() * 0.6,
      spin: 8 + Math.random() * 16,
    })),
  }));
  return {
    movesMs: 2800,
    paint(context, { width, height, pixelRatio }, progress) {
      context.globalAlpha = Math.min(5 * (1 - progress), 1);
      const [flown, risen, fallen] = [easeOut(progress), 1 - (1 - progress) ** 6, 0.55 * progress ** 2];
      for (const { colour, scraps } of handfuls) {
        context.fillStyle = colour;
        for (const { side, across, up, spin } of scraps) {
          const x = Math.abs(side - across * flown) * width;
          const y = (1 - up * risen + fallen) * height;
          context.fillRect(x, y, 9 * pixelRatio, (2 + 8 * Math.abs(Math.cos(progress * spin))) * pixelRatio);
        }
      }
    },
  };
}
