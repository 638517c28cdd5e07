// Paints names one by one while the sheets are stretched, so that they keep their size and stay sharp.

/** @import { Context } from "../../../kit/paint/canvas.js" */
/** @import { Frame } from "../../../kit/paint/frame.js" */
/** @import { Print } from "./print.js" */
import { intersect } from "../../../kit/grid.js";
import { stepOf } from "./levels.js";
import { placeOf, showsAt } from "./names.js";

const FADE_MS = 220;

export class LooseNames {
  /** @type {Map<string, number>} By id, when each name of the last frame began to show. */
  #since = new Map();

  /** @param {Print[]} prints Those whose names already show, and so must not fade in. They replace all others. */
  begin(prints) {
    this.#since = new Map(prints.flatMap(({ names }) => names.map(({ label }) => [label.id, -Infinity])));
  }

  /**
   * Says whether any name is still fading in.
   * @param {Context} context
   * @param {Frame} frame
   * @param {{ print: Print, lap: number }[]} laid
   */
  paint(context, frame, laid) {
    const [now, step] = [performance.now(), stepOf(frame.scale / frame.pixelRatio)];
    const [since, painted] = [new Map(), new Set()];
    let isFading = false;
    for (const { print, lap } of laid) {
      const shift = frame.edge(lap);
      for (const { label, x, y } of print.names) {
        // A name on the edge of a sheet is on its neighbour too.
        const instance = `${lap + label.lap} ${label.id}`;
        if (!showsAt(label, step) || !print.lettering || painted.has(instance)) continue;
        painted.add(instance);
        since.set(label.id, this.#since.get(label.id) ?? now);
        const { left, top, right, bottom } = placeOf(label, frame.scale);
        if (!intersect({ left: left + shift, top, right: right + shift, bottom }, frame)) continue;
        const [width, height, opacity] = [
          right - left,
          bottom - top,
          Math.min((now - since.get(label.id)) / FADE_MS, 1),
        ];
        isFading ||= opacity < 1;
        context.globalAlpha = opacity;
        context.drawImage(
          print.lettering,
          x,
          y,
          width,
          height,
          left + shift - frame.left,
          top - frame.top,
          width,
          height,
        );
      }
    }
    context.globalAlpha = 1;
    this.#since = since;
    return isFading;
  }
}
