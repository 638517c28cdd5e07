// Lights up the front of the crews' wave from afar, where the page has no cells: it is what changed in a tile's picture.

/** @import { Context } from "../../../kit/paint/canvas.js" */
/** @import { Scene } from "../../scene.js" */
import { fit, offscreen } from "../../../kit/paint/canvas.js";
import { themeChanged } from "../../../kit/paint/themes.js";
import { prefersStillness } from "../../../kit/preferences.js";
import { paintTiles } from "../../map/overview.js";
import { FADE_MS, STEP_MS } from "./trail.js";

/** @typedef {{ last: Context, light: Context, litAt: number }} Tile `light` is black where nothing has changed lately. */

/** @type {(tile: Tile) => number} From 1, just after a change, down to 0. */
const brightnessOf = ({ litAt }) => Math.max(1 - (performance.now() - litAt) / FADE_MS, 0);

/** @type {(context: Context, blend: GlobalCompositeOperation, picture: CanvasImageSource, alpha?: number) => void} */
function blendInto(context, blend, picture, alpha = 1) {
  Object.assign(context, { globalCompositeOperation: blend, globalAlpha: alpha });
  context.drawImage(picture, 0, 0);
}

/** @param {Scene} scene */
export function paintFront({ planet: { crews, pictures, pictureArrived }, camera, renderer }) {
  /** @type {Map<number, Tile>} Those in view that have changed while the crews worked. */
  const tiles = new Map();
  const lights = { get: (/** @type {number} */ key) => tiles.get(key)?.light.canvas };
  let timer = 0;

  themeChanged.on(() => tiles.clear());
  pictureArrived.on((key) => {
    const [picture, known] = [pictures.get(key), tiles.get(key)];
    const isWanted = crews.report.working.length > 0 && camera.lod === "overview" && !prefersStillness();
    if (!picture || !(known || isWanted)) return;
    const tile = known ?? { last: offscreen(), light: offscreen(), litAt: -Infinity };
    for (const context of [tile.last, tile.light]) fit(context, picture);
    if (known) {
      blendInto(tile.last, "difference", picture);
      blendInto(tile.light, "copy", tile.light.canvas, brightnessOf(tile));
      blendInto(tile.light, "lighter", tile.last.canvas);
      tile.litAt = performance.now();
    }
    blendInto(tile.last, "copy", picture);
    tiles.set(key, tile);
  });

  renderer.prints.unshift((context, frame, lod) => {
    if (tiles.size === 0) return;
    const pieces = lod === "overview" ? frame.pieces(frame.level) : [];
    for (const key of tiles.keys()) if (!pieces.some((piece) => piece.key === key)) tiles.delete(key);
    context.save();
    context.globalCompositeOperation = "lighter";
    for (const piece of pieces) {
      const tile = tiles.get(piece.key);
      if (!tile || !brightnessOf(tile)) continue;
      context.globalAlpha = brightnessOf(tile);
      paintTiles(context, frame, lights, [piece]);
      clearTimeout(timer);
      timer = setTimeout(renderer.repaint, STEP_MS);
    }
    context.restore();
  });
}
