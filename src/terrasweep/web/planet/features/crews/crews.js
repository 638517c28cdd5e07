// Crews and their knots. Nothing of them loads or shows until the planet has its first.

/** @import { Scene } from "../../scene.js" */
import { MISSING_PART } from "../../../kit/ui/dom.js";
import { toast } from "../../../kit/ui/notices.js";

/** @param {Scene} scene */
export function mount(scene) {
  const { crews, world } = scene.planet;
  /** @type {Promise<import("./parts.js").Parts | void> | undefined} */
  let parts;
  crews.reported.on(() => {
    if (crews.report.count === 0) return;
    // Banked work plays while the parts load, so they are told how things stood.
    const arrival = { report: crews.report, revealed: world.revealed };
    parts ??= import("./parts.js").then(
      ({ mountParts }) => mountParts(scene, arrival),
      () => toast(MISSING_PART),
    );
  });
  // The offer of the first crew can be taken before the parts have come.
  scene.requests.dispatch.on(async (cell) => {
    scene.planet.play("dispatch", cell);
    (await parts)?.watch.start();
  });
}
