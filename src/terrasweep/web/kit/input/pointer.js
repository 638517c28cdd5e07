// Turns a mouse, a pen or fingers into pans, pinches and clicks. A gesture that moves the map never clicks.

/** @import { Point } from "../grid.js" */

/** @typedef {"primary" | "tap" | "flag" | "chord"} Click A tap is a finger's primary click. */
/**
 * @typedef {object} PointerListener
 * @property {(point: Point | null) => void} hover
 * @property {(point: Point, click: Click) => void} press
 * @property {() => void} release
 * @property {(point: Point, click: Click) => void} click
 */

/**
 * @typedef {object} Movable A view that gestures move, in CSS pixels.
 * @property {(x: number, y: number) => void} drag
 * @property {(factor: number, point: Point) => void} zoomAround
 * @property {boolean} isTouched Whether a finger made the last press.
 */

const [LEFT, RIGHT, MIDDLE] = [1, 2, 4];
/** How far a press may slide and still click: less for the left button, which is also how a mouse pans. */
const LEFT_BUTTON_SLACK = 6;
const SLACK = 10;

/** @type {(event: MouseEvent) => Point} */
export const pointOf = (event) => ({ x: event.clientX, y: event.clientY });

/** @type {(a: Point, b: Point) => number} */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** @type {(press: { buttons: number, isTouch: boolean }) => Click} */
export function clickOf({ buttons, isTouch }) {
  if (isTouch) return "tap";
  if (buttons & MIDDLE || (buttons & LEFT && buttons & RIGHT)) return "chord";
  return buttons & RIGHT ? "flag" : "primary";
}

/** @type {(event: MouseEvent) => number} Those that play. Ctrl and a click is a Mac's right click. */
export const buttonsOf = ({ ctrlKey, buttons }) =>
  ctrlKey && buttons === LEFT ? RIGHT : buttons & (LEFT | RIGHT | MIDDLE);

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Movable} camera
 * @param {PointerListener} listener
 * @param {{ longPressMs: number, ignoresMouse?: boolean }} options
 */
export function listenToPointers(canvas, camera, listener, { longPressMs, ignoresMouse = false }) {
  /** @type {Map<number, Point>} Where each pointer that is down last held the map. */
  const grips = new Map();
  /** @type {{ point: Point, buttons: number, isTouch: boolean, timer: number } | null} A press that can still become a click. */
  let press = null;

  /** @param {Click} [click] */
  function endPress(click) {
    if (!press) return;
    const { point, timer } = press;
    press = null;
    clearTimeout(timer);
    listener.release();
    if (click) listener.click(point, click);
  }

  /** @type {(from: Point, to: Point, other: Point) => void} */
  function pinch(from, to, other) {
    camera.drag((to.x - from.x) / 2, (to.y - from.y) / 2);
    const factor = Math.max(distance(to, other), 1) / Math.max(distance(from, other), 1);
    camera.zoomAround(factor, { x: (to.x + other.x) / 2, y: (to.y + other.y) / 2 });
  }

  canvas.addEventListener("pointerdown", (event) => {
    if (!buttonsOf(event) || (ignoresMouse && event.pointerType === "mouse")) return;
    const point = pointOf(event);
    canvas.setPointerCapture(event.pointerId);
    grips.set(event.pointerId, point);
    if (grips.size > 1) return endPress();
    const isTouch = event.pointerType === "touch";
    camera.isTouched = isTouch;
    if (isTouch) listener.hover(null);
    const timer = event.pointerType === "mouse" ? 0 : window.setTimeout(() => endPress("flag"), longPressMs);
    press = { point, buttons: buttonsOf(event), isTouch, timer };
    listener.press(point, clickOf(press));
  });

  canvas.addEventListener("pointermove", (event) => {
    const point = pointOf(event);
    const grip = grips.get(event.pointerId);
    if (event.pointerType !== "touch") listener.hover(point);
    if (!grip) return;
    const slack = event.pointerType === "mouse" && press?.buttons === LEFT ? LEFT_BUTTON_SLACK : SLACK;
    if (press && distance(point, press.point) <= slack) {
      // A second button arrives as a move.
      if (!event.ctrlKey) press.buttons |= event.buttons;
      return listener.press(press.point, clickOf(press));
    }
    endPress();
    canvas.classList.add("dragging");
    grips.set(event.pointerId, point);
    const other = [...grips.values()].find((held) => held !== point);
    if (other) pinch(grip, point, other);
    else camera.drag(point.x - grip.x, point.y - grip.y);
  });

  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    canvas.addEventListener(type, (event) => {
      grips.delete(event.pointerId);
      canvas.classList.remove("dragging");
      endPress(press && type === "pointerup" ? clickOf(press) : undefined);
    });
  }
  canvas.addEventListener("pointerleave", () => listener.hover(null));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  // The middle button would start the browser's own scrolling.
  canvas.addEventListener("mousedown", (event) => event.button === 1 && event.preventDefault());
}
