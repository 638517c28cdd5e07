// Shows where friends are from afar, where their cursors do not show: on the overview and on the minimap.

/** @import { Context } from "../../../kit/paint/canvas.js" */
/** @import { Frame } from "../../../kit/paint/frame.js" */
/** @import { Scene } from "../../scene.js" */
/** @import { Company } from "./company.js" */
import { fromPair } from "../../../kit/grid.js";
import { circle, isOnCanvas, strokeCased } from "../../../kit/paint/shapes.js";
import { throttle } from "../../../kit/timing.js";
import { TagLayout, tagOf } from "../../map/tags.js";
import { colourOf } from "../../state/others.js";

/** In CSS pixels. */
const RADIUS = { onMap: 4, onMinimap: 2 };
const REPAINT_EVERY_MS = 500;

/** @type {(scene: Scene, company: Company) => void} */
export function paintPins({ camera, renderer, minimap }, company) {
  /** @type {(context: Context, frame: Frame, radius: number, tags?: TagLayout) => void} */
  function paint(context, frame, radius, tags) {
    for (const { id, name, cell } of company.present) {
      const middle = cell && frame.middleOf(fromPair(cell));
      if (!middle || !isOnCanvas(frame, middle)) continue;
      const reach = radius * frame.pixelRatio;
      context.beginPath();
      circle(context, middle, reach);
      strokeCased(context, frame, colourOf(id), radius / 2 + 1);
      tags?.put(tagOf(name, colourOf(id), frame.pixelRatio), { x: middle.x + reach, y: middle.y + reach });
    }
  }
  renderer.layers.push((context, frame, lod) => {
    if (lod === "overview") paint(context, frame, RADIUS.onMap, new TagLayout(context));
  });
  minimap.layers.push((context, frame) => paint(context, frame, RADIUS.onMinimap));
  const repaint = throttle(() => {
    minimap.layersChanged.emit();
    if (camera.lod === "overview") renderer.repaint();
  }, REPAINT_EVERY_MS);
  for (const event of [company.listed, company.moved]) event.on(repaint);
}
