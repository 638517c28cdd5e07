/** @import { Context } from "../../kit/paint/canvas.js" */
/** @import { LiveCache } from "../state/cache.js" */

import { contextOf, fit } from "../../kit/paint/canvas.js";
import { Frame } from "../../kit/paint/frame.js";
import { WHITE } from "../../kit/paint/palette.js";
import { Camera } from "../map/camera.js";
import { paintSea, paintTiles } from "../map/overview.js";

const SMALLEST_MARKER = 7;

/** All the land, with the view marked on it. A click or a drag on it moves the view there. */
export class Minimap {
  /** @type {(context: Context, frame: Frame) => void} Paints over the land, and under the view's marker. */
  decorate = () => {};
  #context;
  /** @type {Frame | null} */
  #frame = null;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Camera} camera
   * @param {LiveCache<ImageBitmap>} pictures
   */
  constructor(canvas, camera, pictures) {
    this.camera = camera;
    this.pictures = pictures;
    this.#context = contextOf(canvas, { alpha: false });
    /** @param {PointerEvent} event */
    const jump = (event) => {
      const box = canvas.getBoundingClientRect();
      const { centre, scale, pixelRatio } = this.frame;
      const x = centre.x + ((event.clientX - box.left - box.width / 2) * pixelRatio) / scale;
      const y = centre.y + ((event.clientY - box.top - box.height / 2) * pixelRatio) / scale;
      camera.moveTo({ x, y, zoom: camera.zoom });
    };
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      jump(event);
    });
    canvas.addEventListener("pointermove", (event) => canvas.hasPointerCapture(event.pointerId) && jump(event));
  }

  /** Its tiles, which also stand in for any tile of the map that has not arrived. */
  get pieces() {
    return this.frame.pieces(this.frame.level);
  }

  /** Kept until the screen changes, as reading an element's size can force a layout. */
  get frame() {
    if (!this.#frame) {
      const width = Math.max(this.#context.canvas.getBoundingClientRect().width, 2);
      const { grid, landBox } = this.camera;
      this.#frame = new Frame(new Camera(grid, { width, height: width / 2 }, landBox), devicePixelRatio);
    }
    return this.#frame;
  }

  resize() {
    this.#frame = null;
  }

  paint() {
    const { camera, frame } = this;
    const context = this.#context;
    fit(context, frame);
    paintSea(context, frame);
    paintTiles(context, frame, this.pictures, this.pieces);
    this.decorate(context, frame);
    const [width, height] = [camera.screen.width, camera.screen.height].map((pixels) =>
      Math.max(Math.round((pixels / camera.zoom) * frame.scale), SMALLEST_MARKER * frame.pixelRatio),
    );
    if (width >= frame.width - 1) return;
    const left = Math.round(camera.x * frame.scale - width / 2) - frame.left;
    const top = Math.round(camera.y * frame.scale - height / 2) - frame.top;
    const around = frame.edge(frame.grid.width);
    for (const [colour, line] of /** @type {const} */ ([
      ["rgb(0 0 0 / 55%)", 4],
      [WHITE, 2],
    ])) {
      context.strokeStyle = colour;
      context.lineWidth = line * frame.pixelRatio;
      for (const lap of [-around, 0, around]) context.strokeRect(left + lap, top, width, height);
    }
  }
}
