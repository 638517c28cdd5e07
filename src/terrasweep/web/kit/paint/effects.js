/** @import { Frame } from "./frame.js" */
/** @import { Context } from "./canvas.js" */
import { prefersStillness } from "../preferences.js";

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
