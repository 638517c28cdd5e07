// Crews and their knots. Nothing of them loads or shows until the planet has its first.

/** @import { Scene } from "../../scene.js" */
import { MISSING_PART } from "../../../kit/ui/dom.js";
import { toast } from "../../../kit/ui/notices.js";

/** @param {Scene} scene */
export function mount(scene) {
  const { crews } = scene.planet;
  /** @type {Promise<import("./parts.js").Parts | void> | undefined} */
  let parts;
  crews.reported.on(() => {
    if (crews.report.count === 0) return;
    parts ??= import("./parts.js").then(
      ({ mountParts }) => mountParts(scene),
      () => toast(MISSING_PART),
    );
  });
  // The offer of the first crew can be taken before the parts have come.
  scene.requests.dispatch.on(async (cell) => {
    scene.planet.play("dispatch", cell);
    (await parts)?.watch.start();
  });
}
