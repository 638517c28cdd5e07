// Puts together all that shows of crews.

/** @import { Scene } from "../../scene.js" */
import { paintCrews } from "./figures.js";
import { greetReturn } from "./homecoming.js";
import { markKnots } from "./knot-marks.js";
import { addKnotTour } from "./knot-tour.js";
import { tellNews } from "./news.js";
import { addOrderSheet } from "./orders.js";
import { addPanel } from "./panel.js";
import { paintTrail } from "./trail.js";
import { Watch } from "./watch.js";

/** @typedef {ReturnType<typeof mountParts>} Parts */

/** @param {Scene} scene */
export function mountParts(scene) {
  const watch = new Watch(scene);
  paintTrail(scene);
  markKnots(scene);
  paintCrews(scene);
  addPanel(scene, watch, addOrderSheet(scene));
  addKnotTour(scene);
  greetReturn(scene, watch);
  tellNews(scene);
  scene.renderer.repaint();
  scene.refresh();
  return { watch };
}
