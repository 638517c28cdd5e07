// Zooms with the mouse's wheel.

/** @import { Camera } from "../map/camera.js" */
import { pointOf } from "../../kit/input/pointer.js";

const ZOOM_A_PIXEL = 0.0016;
/** By `deltaMode`: a wheel counts in pixels, lines or pages. */
const PIXELS_A_UNIT = [1, 33, 600];

/** @type {(canvas: HTMLCanvasElement, camera: Camera) => void} */
export function listenToWheel(canvas, camera) {
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      camera.zoomAround(Math.exp(-event.deltaY * PIXELS_A_UNIT[event.deltaMode] * ZOOM_A_PIXEL), pointOf(event));
    },
    { passive: false },
  );
}
