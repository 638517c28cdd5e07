// Brings the mouse and fingers to a board.

/** @import { Point } from "../../kit/grid.js" */
/** @import { PointerListener } from "../../kit/input/pointer.js" */
/** @import { Viewport } from "../view/viewport.js" */
/** @import { MouseListener } from "./mouse.js" */
import { buttonsOf, listenToPointers } from "../../kit/input/pointer.js";
import { pointOf } from "../../kit/input/presses.js";
import { listenToWheel } from "../../kit/input/zoom.js";
import { byId } from "../../kit/ui/dom.js";
import { Mouse } from "./mouse.js";

const GLIDE_RESTS_MS = 100;

/** @type {(canvas: HTMLElement) => () => boolean} Returns what says whether a swipe is still scrolling. */
function watchGlides(canvas) {
  let [wasSwiped, scrolledAt] = [false, Number.NEGATIVE_INFINITY];
  for (const type of ["pointercancel", "pointerup"]) {
    canvas.addEventListener(type, () => {
      wasSwiped = type === "pointercancel";
    });
  }
  const noteScroll = () => {
    scrolledAt = performance.now();
  };
  addEventListener("scroll", noteScroll, { capture: true });
  return () => wasSwiped && performance.now() - scrolledAt < GLIDE_RESTS_MS;
}

/**
 * `hover` hears the cell under the mouse, also when the board moves under one that rests.
 * @type {(viewport: Viewport, listener: MouseListener, hover: (cell: Point | null) => void) => void}
 */
export function listenToBoard(viewport, listener, hover) {
  const { canvas, presses } = viewport;
  /** @type {Point | null} */
  let pointer = null;
  const showHover = () => hover(pointer && viewport.cellAt(pointer));
  viewport.moved.on(() => pointer && showHover());
  addEventListener("scroll", () => pointer && showHover());
  const isGliding = watchGlides(canvas);
  /** A finger that comes down on a gliding board only means to stop it. */
  let tookAim = false;
  canvas.addEventListener("pointerdown", () => {
    tookAim = !isGliding();
  });
  /** @type {PointerListener} */
  const fingers = {
    hover(point) {
      pointer = point;
      showHover();
    },
    press(point, click) {
      const cell = viewport.cellAt(point);
      if (cell && tookAim) listener.press(cell, click);
    },
    release: () => listener.release(),
    click(point, click) {
      const cell = viewport.cellAt(point);
      if (!cell || !tookAim) return;
      // The finger hides the flag that it plants.
      if (click === "flag" && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(15);
      listener.click(cell, click);
    },
  };
  listenToPointers(presses, viewport, fingers, { ignoresMouse: true });
  const frame = byId("console", HTMLElement);
  listenToWheel(frame, viewport, { wheelZooms: false });

  // A right click that just misses the board would put a menu over a running game.
  frame.addEventListener("contextmenu", (event) => event.preventDefault());

  const mouse = new Mouse({
    press: (cell, click) => presses.isAimed && listener.press(cell, click),
    click: (cell, click) => presses.isAimed && listener.click(cell, click),
    release: listener.release,
  });
  for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup"])) {
    canvas.addEventListener(type, (event) => {
      if (event.pointerType !== "mouse") return;
      if (type === "pointerdown") canvas.setPointerCapture(event.pointerId);
      // A press that began elsewhere, as on a scrollbar, is none of the board's business.
      const isOurs = type === "pointerup" || canvas.hasPointerCapture(event.pointerId);
      if (!isOurs) mouse.cancel();
      mouse.update(pointOf(event), viewport.cellAt(pointOf(event)), isOurs ? buttonsOf(event) : 0);
    });
  }
  for (const type of ["pointercancel", "blur"]) canvas.addEventListener(type, () => mouse.cancel());
}
