/** @import { Camera } from "../map/camera.js" */
/** @import { Planet } from "../state/planet.js" */

import { EARTH } from "../../kit/net/api.js";
import { byId, setAttribute } from "../../kit/ui/dom.js";
import { gameSwitch } from "../../kit/ui/switch.js";
import { addressOf } from "./address.js";

/**
 * The links between the player's planet and the shared one, which carry the camera over. Returns what updates them.
 * @type {(planet: Planet, camera: Camera) => () => void}
 */
export function setUpSwitch(planet, camera) {
  byId("crowd", HTMLElement).before(gameSwitch());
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
