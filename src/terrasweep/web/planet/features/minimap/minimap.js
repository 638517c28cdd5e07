// All the land, with the view marked on it. A click or a drag on it moves the view there.

/** @import { Context } from "../../../kit/paint/canvas.js" */
/** @import { Scene } from "../../scene.js" */
import { contextOf, fit } from "../../../kit/paint/canvas.js";
import { Frame } from "../../../kit/paint/frame.js";
import { WHITE } from "../../../kit/paint/palette.js";
import { throttle } from "../../../kit/timing.js";
import { html } from "../../../kit/ui/dom.js";
import { onScreenChange } from "../../../kit/ui/screen.js";
import { Camera } from "../../map/camera.js";
import { paintSea, paintTiles } from "../../map/overview.js";
import { keysOf } from "../../map/renderer.js";
import { addTo } from "../../shell.js";

const SMALLEST_MARKER = 7;
const PAINT_EVERY_MS = 100;

/** @param {Scene} scene */
export function mount({ planet, camera, renderer, presses, minimap }) {
  const canvas = addTo("bottom-right", html`<canvas id="minimap" aria-label="Minimap. Click to jump."></canvas>`);
  const context = contextOf(/** @type {HTMLCanvasElement} */ (canvas), { alpha: false });
  /** Kept until the screen changes, as reading an element's size can force a layout. */
  let frame = measure();

  function measure() {
    const width = Math.max(canvas.getBoundingClientRect().width, 2);
    const measured = new Frame(new Camera(camera.grid, { width, height: width / 2 }, camera.landBox), devicePixelRatio);
    minimap.pictures = keysOf(measured.pieces(measured.level));
    minimap.isShown = getComputedStyle(canvas).visibility === "visible";
    return measured;
  }

  const repaint = throttle(() => {
    fit(context, frame);
    paintSea(context, frame);
    paintTiles(context, frame, planet.pictures, frame.pieces(frame.level));
    renderer.stars.paintSmall(context, frame);
    for (const paint of minimap.layers) paint(context, frame, "overview");
    paintView(context, frame, camera);
  }, PAINT_EVERY_MS);
  const ofClearing = [planet.districts.newlyCleared, planet.countries.cleared];
  for (const event of [camera.moved, planet.pictureArrived, minimap.layersChanged, ...ofClearing]) event.on(repaint);
  onScreenChange(() => {
    frame = measure();
    repaint();
  });

  /** @param {PointerEvent} event */
  function jump(event) {
    const box = canvas.getBoundingClientRect();
    const { centre, scale, pixelRatio } = frame;
    const x = centre.x + ((event.clientX - box.left - box.width / 2) * pixelRatio) / scale;
    const y = centre.y + ((event.clientY - box.top - box.height / 2) * pixelRatio) / scale;
    camera.moveTo({ x, y, zoom: camera.zoom });
  }
  /** @type {number | null} The pointer that drags the view. A second finger makes it a pinch of the map. */
  let held = null;
  canvas.addEventListener("pointerdown", (event) => {
    if (!presses.isAimed || !event.isPrimary) return;
    held = event.pointerId;
    canvas.setPointerCapture(held);
    jump(event);
  });
  canvas.addEventListener("pointermove", (event) => event.pointerId === held && jump(event));
  const letGo = () => {
    held = null;
  };
  canvas.addEventListener("lostpointercapture", letGo);
  addEventListener("touchstart", ({ touches }) => touches.length > 1 && letGo());
}

/** @type {(context: Context, frame: Frame, camera: Camera) => void} Frames what the camera shows, unless that is all. */
function paintView(context, frame, camera) {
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
