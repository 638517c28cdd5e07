// All the land, with the view marked on it. A click or a drag on it moves the view there.

/** @import { Context } from "../../../kit/paint/canvas.js" */
/** @import { Scene } from "../../scene.js" */
import { lapsBetween } from "../../../kit/grid.js";
import { contextOf, fit, offscreen } from "../../../kit/paint/canvas.js";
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
const MARKER_EVERY_MS = 100;
const LAND_EVERY_MS = 330;
const FILLED = { width: 0.9, height: 0.9 };

/** @param {Scene} scene */
export function mount({ planet, camera, renderer, presses, minimap }) {
  const canvas = addTo("bottom-right", html`<canvas id="minimap" aria-label="Minimap. Click to jump."></canvas>`);
  const context = contextOf(/** @type {HTMLCanvasElement} */ (canvas), { alpha: false });
  /** Kept until the screen changes, as reading an element's size can force a layout. */
  let frame = measure();

  function measure() {
    const width = Math.max(canvas.getBoundingClientRect().width, 2);
    const onAllLand = new Camera(camera.grid, { width, height: width / 2 }, camera.landBox, FILLED);
    const measured = new Frame(onAllLand, devicePixelRatio);
    minimap.pictures = keysOf(measured.pieces(measured.level));
    minimap.isShown = getComputedStyle(canvas).visibility === "visible";
    return measured;
  }

  /** All but the view's marker, which moves far more often than the rest changes. */
  const land = offscreen({ alpha: false });
  let isStale = true;
  let isLandKept = false;
  let marker = markerOf(frame, camera);
  /** @type {(ImageBitmap | undefined)[]} The tiles that the land was painted from. */
  let tiles = [];

  /** @param {Context} target */
  function paintLand(target) {
    tiles = minimap.pictures.map((key) => planet.pictures.get(key));
    fit(target, frame);
    paintSea(target, frame);
    paintTiles(target, frame, planet.pictures, frame.pieces(frame.level));
    renderer.stars.paintSmall(target, frame);
    for (const paint of minimap.layers) paint(target, frame, "overview");
  }

  const repaint = throttle(() => {
    // While only the land changes, as in a flood, a copy of it would never be used twice.
    if (isStale) paintLand(context);
    else {
      if (!isLandKept) paintLand(land);
      context.drawImage(land.canvas, 0, 0);
    }
    [isLandKept, isStale] = [!isStale, false];
    marker = markerOf(frame, camera);
    if (!camera.grid.placement || camera.zoom > camera.allLand.zoom) paintMarker(context, frame, marker);
  }, MARKER_EVERY_MS);
  const repaintAll = throttle(() => {
    isStale = true;
    repaint();
  }, LAND_EVERY_MS);
  camera.moved.on(() => (isStale || markerOf(frame, camera).some((side, i) => side !== marker[i])) && repaint());
  planet.pictureArrived.on(
    () => minimap.pictures.some((key, i) => planet.pictures.get(key) !== tiles[i]) && repaintAll(),
  );
  const ofClearing = [planet.districts.newlyCleared, planet.countries.cleared];
  for (const event of [minimap.layersChanged, ...ofClearing]) event.on(repaintAll);
  onScreenChange(() => {
    [frame, isStale] = [measure(), true];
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

/** @type {(frame: Frame, camera: Camera) => number[]} What the camera shows: its left, top, width and height here. */
function markerOf({ scale, pixelRatio, left, top }, { screen, x, y, zoom }) {
  const width = Math.max(Math.round((screen.width / zoom) * scale), SMALLEST_MARKER * pixelRatio);
  const height = Math.max(Math.round((screen.height / zoom) * scale), SMALLEST_MARKER * pixelRatio);
  return [Math.round(x * scale - width / 2) - left, Math.round(y * scale - height / 2) - top, width, height];
}

/** @type {(context: Context, frame: Frame, marker: number[]) => void} There is none while all the land shows. */
function paintMarker(context, frame, [left, top, width, height]) {
  if (width >= frame.width - 1) return;
  const laps = lapsBetween(-1, frame.grid.width + 1, frame.grid).map((lap) => frame.edge(lap));
  for (const [colour, line] of /** @type {const} */ ([
    ["rgb(0 0 0 / 55%)", 4],
    [WHITE, 2],
  ])) {
    context.strokeStyle = colour;
    context.lineWidth = line * frame.pixelRatio;
    for (const lap of laps) context.strokeRect(left + lap, top, width, height);
  }
}
