// Makes and sizes canvases.

/** @typedef {CanvasRenderingContext2D} Context */

/** @type {(canvas: HTMLCanvasElement, settings?: CanvasRenderingContext2DSettings) => Context} */
export function contextOf(canvas, settings) {
  const context = canvas.getContext("2d", settings);
  if (!context) throw new Error("This browser cannot draw on a canvas.");
  return context;
}

/** @type {(settings?: CanvasRenderingContext2DSettings) => Context} */
export const offscreen = (settings) => contextOf(document.createElement("canvas"), settings);

/**
 * Setting a canvas's size clears it, so this does only when the size differs, and says whether it did.
 * @type {(context: Context, size: { width: number, height: number }) => boolean}
 */
export function fit({ canvas }, { width, height }) {
  if (canvas.width === width && canvas.height === height) return false;
  canvas.width = width;
  canvas.height = height;
  return true;
}
