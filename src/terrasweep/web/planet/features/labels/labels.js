// All that an atlas prints over its relief: rivers, borders and names from afar, and rivers and houses from close up.

/** @import { Scene } from "../../scene.js" */
/** @import { Jobs } from "./print-worker.js" */
import { WHOLE_CHUNK } from "../../../kit/grid.js";
import { Orders } from "../../../kit/orders.js";
import { LiveCache } from "../../state/cache.js";
import { Decor } from "./decor.js";
import { Sheets } from "./sheets.js";

const SPARE_CHUNKS = 8;

const orders = new Orders(new URL("./print-worker.js", import.meta.url));
/** @type {<Job extends keyof Jobs>(job: Job, address: string, order: Jobs[Job][0]) => Promise<Jobs[Job][1]>} */
const orderFromWorker = (job, address, order) => orders.give({ job, address, order });

/** @param {Scene} scene */
export function mount(scene) {
  const address = scene.planet.geography.labels;
  if (!address) return;
  printFromAfar(scene, address);
  decorateCells(scene, address);
}

/** @type {(scene: Scene, address: string) => void} */
function printFromAfar({ renderer }, address) {
  const sheets = new Sheets((order) => orderFromWorker("sheet", address, order), renderer.repaint);
  // Cells are played only in the close view, so no name ever hides one.
  renderer.prints.push((context, frame, lod) => (lod === "close" ? sheets.hide() : sheets.paint(context, frame)));
}

/** @type {(scene: Scene, address: string) => void} */
function decorateCells({ renderer, planet, camera }, address) {
  /** @param {number} key */
  function recompose(key) {
    if (camera.lod !== "close") return;
    renderer.close.invalidate(key, WHOLE_CHUNK);
    renderer.repaint();
  }
  const stamps = new LiveCache({
    load: (key) => orderFromWorker("stamps", address, key),
    onArrival: recompose,
    spare: SPARE_CHUNKS,
    restMs: 0,
  });
  const decor = new Decor(
    planet,
    (key) => stamps.get(key),
    (x, y) => renderer.looks.isGold(x, y),
  );
  renderer.close.decorations.unshift((band, frame) => decor.paint(band, frame));
  renderer.painted.on(({ chunks }) => camera.lod === "close" && stamps.want(chunks));
  planet.districts.arrived.on(recompose);
}
