// The name of each district's fastest racer, on the map. The painter is fetched when the view first comes that near.

/** @import { Scene } from "../../scene.js" */

/** @param {Scene} scene */
export function mount(scene) {
  const { planet, camera, viewChanged } = scene;
  if (!planet.districts.canBeRaced) return;
  let isFetched = false;
  viewChanged.on(() => {
    if (isFetched || camera.lod !== "mid") return;
    isFetched = true;
    import("./champions.js").then(
      ({ showChampions }) => showChampions(scene),
      () => {}, // The map does without the names.
    );
  });
}
