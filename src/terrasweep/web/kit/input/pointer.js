// Turns a mouse, a pen or fingers into pans, holds and clicks. A gesture that moves the map never clicks.

/** @import { Point } from "../grid.js" */
/** @import { Presses } from "./presses.js" */
import { Hold } from "./hold.js";
import { distance, pointOf, SLACK } from "./presses.js";
import { listenToPinches } from "./zoom.js";

/** @typedef {"primary" | "tap" | "flag" | "chord"} Click A tap is a finger's primary click. */
/**
 * @typedef {object} PointerListener
 * @property {(point: Point | null) => void} hover
 * @property {(point: Point, click: Click) => void} press
 * @property {(point: Point, click: Click) => void} click
 * @property {() => void} release After the click, if there is one.
 */

/**
 * @typedef {object} Movable A view that gestures move, in CSS pixels.
 * @property {(x: number, y: number) => void} drag
 * @property {(factor: number, point: Point) => void} zoomAround
 * @property {boolean} isTouched Whether a finger made the last press.
 */

const [LEFT, RIGHT, MIDDLE] = [1, 2, 4];
/** The left button is also how a mouse pans, so it may slide less than other presses and still click. */
const LEFT_BUTTON_SLACK = 6;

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
 * @param {Presses} presses
 * @param {Movable} camera
 * @param {PointerListener} listener
 */
export function listenToPointers(presses, camera, listener, { ignoresMouse = false } = {}) {
  const { canvas } = presses;
  /** @type {Map<number, Point>} Where each pointer that is down last held the map. */
  const grips = new Map();
  /** @type {{ point: Point, buttons: number, isTouch: boolean, hold: Hold | null } | null} It can still become a click. */
  let press = null;
  /** On the whole page, panels included. */
  let fingers = 0;

  /** @param {Click | null} [click] */
  function endPress(click) {
    if (!press) return;
    const { point, hold } = press;
    press = null;
    hold?.end();
    if (click && presses.isAimed) listener.click(point, click);
    listener.release();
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
    if (!presses.isAimed) return;
    const hold = event.pointerType === "mouse" ? null : new Hold(point, event.timeStamp, () => endPress("flag"));
    press = { point, buttons: buttonsOf(event), isTouch, hold };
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
      if (event.ctrlKey || !(event.buttons & ~press.buttons)) return;
      press.buttons |= event.buttons;
      return listener.press(press.point, clickOf(press));
    }
    endPress();
    canvas.classList.add("dragging");
    grips.set(event.pointerId, point);
    if (fingers < 2) camera.drag(point.x - grip.x, point.y - grip.y);
  });

  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    canvas.addEventListener(type, (event) => {
      grips.delete(event.pointerId);
      canvas.classList.remove("dragging");
      if (!press || type === "pointercancel") return endPress();
      const outcome = press.hold?.outcomeAt(event.timeStamp) ?? "tap";
      endPress(/** @type {const} */ ({ tap: clickOf(press), hold: "flag", neither: null })[outcome]);
    });
  }
  for (const type of /** @type {const} */ (["touchstart", "touchend", "touchcancel"])) {
    addEventListener(type, ({ touches }) => {
      fingers = touches.length;
      if (fingers > 1) endPress();
    });
  }
  listenToPinches(canvas, camera);
  canvas.addEventListener("pointerleave", () => listener.hover(null));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  // The middle button would start the browser's own scrolling.
  canvas.addEventListener("mousedown", (event) => event.button === 1 && event.preventDefault());
}
