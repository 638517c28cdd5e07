// Zooms by two fingers, by a trackpad's pinch and by the wheel.

/** @import { Point } from "../grid.js" */
/** @import { Movable } from "./pointer.js" */
import { clamp } from "../grid.js";
import { distance, pointOf } from "./presses.js";

const ZOOM_A_PIXEL = 0.0016;
/** By `deltaMode`: a wheel counts in pixels, lines or pages. */
const PIXELS_A_UNIT = [1, 33, 600];
/** Ctrl and one notch of a real wheel looks like a huge pinch. */
const MOST_PINCH_AT_ONCE = 2;

/** @type {(a: Point, b: Point) => Point} */
const middleOf = (a, b) => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });

/**
 * One finger must be on the canvas, and the other may be anywhere. These are touch events, as pointer events stop once
 * the browser scrolls.
 * @type {(canvas: HTMLCanvasElement, camera: Movable) => void}
 */
export function listenToPinches(canvas, camera) {
  /** @type {Point[]} */
  let held = [];
  let isScrolling = false;
  addEventListener("pointercancel", () => {
    isScrolling = true;
  });

  /** @param {TouchEvent} event */
  function follow({ type, touches }) {
    const [before, fingers] = [held, [...touches].slice(0, 2)];
    held = fingers.length === 2 && fingers.some(({ target }) => target === canvas) ? fingers.map(pointOf) : [];
    isScrolling &&= fingers.length > 0;
    if (type !== "touchmove" || !before.length || !held.length) return;
    const [from, to] = [middleOf(before[0], before[1]), middleOf(held[0], held[1])];
    if (!isScrolling) camera.drag(to.x - from.x, to.y - from.y);
    camera.zoomAround(Math.max(distance(held[0], held[1]), 1) / Math.max(distance(before[0], before[1]), 1), to);
  }

  for (const type of /** @type {const} */ (["touchstart", "touchmove", "touchend", "touchcancel"])) {
    addEventListener(type, follow, { passive: true });
  }
}

/**
 * Browsers send a trackpad's pinch as the wheel with Ctrl, turned by -100 × ln(scale).
 * @type {(surface: Element, camera: Movable, options: { wheelZooms: boolean }) => void}
 */
export function listenToWheel(surface, camera, { wheelZooms }) {
  /** @param {WheelEvent} event */
  function zoom(event) {
    if (!event.ctrlKey && !wheelZooms) return;
    event.preventDefault();
    const pixels = -event.deltaY * PIXELS_A_UNIT[event.deltaMode];
    const pinch = clamp(Math.exp(pixels / 100), 1 / MOST_PINCH_AT_ONCE, MOST_PINCH_AT_ONCE);
    camera.zoomAround(event.ctrlKey ? pinch : Math.exp(pixels * ZOOM_A_PIXEL), pointOf(event));
  }
  surface.addEventListener("wheel", /** @type {EventListener} */ (zoom), { passive: false });
}
