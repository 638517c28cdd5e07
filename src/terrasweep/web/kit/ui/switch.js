/** @import { Camera } from "../../planet/map/camera.js" */
/** @import { Planet } from "../../planet/state/planet.js" */

import { addressOf } from "../../planet/features/address.js";
import { EARTH } from "../net/api.js";
import { byId, setAttribute } from "./dom.js";

/**
 * The links between the player's planet and the shared one, which carry the camera over. Returns what updates them.
 * @type {(planet: Planet, camera: Camera) => () => void}
 */
export function setUpSwitch(planet, camera) {
  const [own, shared] = ["go-home", "go-shared"].map((id) => byId(id, HTMLAnchorElement));
  function update() {
    const { x, y, zoom } = camera.allLand;
    // Without a fragment the page opens on the same whole Earth, and may welcome a newcomer.
    const fragment = camera.x === x && camera.y === y && camera.zoom === zoom ? "" : `#${camera.fragment}`;
    setAttribute(own, "href", `/${fragment}`);
    setAttribute(shared, "href", addressOf(EARTH) + fragment);
    setAttribute(own, "aria-current", !planet.isShared && planet.canPlay);
    setAttribute(shared, "aria-current", planet.world.id === EARTH);
  }
  for (const link of [own, shared]) {
    link.addEventListener("click", (event) => (link.ariaCurrent === "true" ? event.preventDefault() : update()));
  }
  return update;
}
