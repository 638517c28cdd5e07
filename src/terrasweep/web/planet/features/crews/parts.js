// Puts together all that shows of crews.

/** @import { Scene } from "../../scene.js" */
import { paintCrews } from "./figures.js";
import { paintFront } from "./front.js";
import { greetReturn } from "./homecoming.js";
import { markKnots } from "./knot-marks.js";
import { addKnotTour } from "./knot-tour.js";
import { tellNews } from "./news.js";
import { addOrderSheet } from "./orders.js";
import { addPanel } from "./panel.js";
import { paintTrail } from "./trail.js";
import { Watch } from "./watch.js";

/** @typedef {ReturnType<typeof mountParts>} Parts */

/**
 * @param {Scene} scene
 * @param {import("./homecoming.js").Before} arrival
 */
export function mountParts(scene, arrival) {
  const watch = new Watch(scene);
  paintTrail(scene);
  paintFront(scene);
  markKnots(scene);
  paintCrews(scene);
  addPanel(scene, watch, addOrderSheet(scene));
  addKnotTour(scene);
  greetReturn(scene, watch, arrival);
  tellNews(scene);
  scene.renderer.repaint();
  scene.refresh();
  return { watch };
}
