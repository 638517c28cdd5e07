// Players' names on the map.

/** @import { Point } from "../../kit/grid.js" */
/** @import { Context } from "../../kit/paint/canvas.js" */
import { fit, offscreen } from "../../kit/paint/canvas.js";
import { SPACE } from "../../kit/paint/palette.js";
import { isolated } from "../../kit/ui/names.js";

/** In CSS pixels. */
const TAG = { height: 19, padding: 6, widestText: 170, fontSize: 12 };
const MOST_KEPT = 180;

/** @type {Map<string, HTMLCanvasElement>} */
const kept = new Map();

/**
 * A canvas of its own is quick to copy, and crops a name that would spill over the map.
 * One that `points` has a sharp corner at its top left.
 * @type {(name: string, colour: string, pixelRatio: number, shape?: { points: boolean }) => HTMLCanvasElement}
 */
export function tagOf(name, colour, pixelRatio, { points } = { points: true }) {
  const key = `${pixelRatio}${points}${colour}${name}`;
  const tag = kept.get(key) ?? draw(name, colour, pixelRatio, points);
  kept.delete(key);
  kept.set(key, tag);
  if (kept.size > MOST_KEPT) kept.delete(kept.keys().next().value ?? key);
  return tag;
}

/** @type {(name: string, colour: string, pixelRatio: number, points: boolean) => HTMLCanvasElement} */
function draw(name, colour, pixelRatio, points) {
  const context = offscreen();
  const font = `600 ${TAG.fontSize}px system-ui, sans-serif`;
  context.font = font;
  const width = Math.ceil(Math.min(context.measureText(name).width, TAG.widestText)) + 2 * TAG.padding;
  fit(context, { width: Math.ceil(width * pixelRatio), height: Math.ceil(TAG.height * pixelRatio) });
  context.scale(pixelRatio, pixelRatio);
  context.roundRect(0.5, 0.5, width - 1, TAG.height - 1, [points ? 0 : 8, 8, 8, 8]);
  context.fillStyle = colour;
  context.fill();
  context.fillStyle = context.strokeStyle = SPACE;
  context.stroke();
  context.font = font;
  context.fillText(isolated(name), TAG.padding, 14, TAG.widestText);
  return context.canvas;
}

/** @type {WeakMap<object, TagLayout>} */
const layouts = new WeakMap();

/** @type {(context: Context, frame: object) => TagLayout} One for all the features that name districts in a frame. */
export function districtTags(context, frame) {
  const layout = layouts.get(frame) ?? new TagLayout(context);
  layouts.set(frame, layout);
  return layout;
}

/** Places tags for one frame, and leaves out one that would cover another. */
export class TagLayout {
  /** @type {(Point & { width: number, height: number })[]} */
  #taken = [];

  /** @param {Context} context */
  constructor(context) {
    this.context = context;
  }

  /**
   * @param {HTMLCanvasElement} tag
   * @param {Point} corner Its top left, unless it would then run off the right of the screen.
   */
  put(tag, corner) {
    const { width, height } = tag;
    const [x, y] = [Math.min(corner.x, this.context.canvas.width - width), corner.y].map(Math.round);
    const isCovering = this.#taken.some(
      (box) => x < box.x + box.width && box.x < x + width && y < box.y + box.height && box.y < y + height,
    );
    if (isCovering) return;
    this.#taken.push({ x, y, width, height });
    this.context.drawImage(tag, x, y);
  }
}
