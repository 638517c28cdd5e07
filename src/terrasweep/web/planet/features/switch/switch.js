// The links to the other games. Those between the player's planet and the shared one carry the camera over.

/** @import { Scene } from "../../scene.js" */
import { setAttribute } from "../../../kit/ui/dom.js";
import { gameSwitch } from "../../../kit/ui/switch.js";
import { addTo } from "../../shell.js";

/** @param {Scene} scene */
export function mount({ planet, rules, camera, viewChanged }) {
  const [own, shared] = addTo("left", gameSwitch()).querySelectorAll("a");
  function update() {
    const { x, y, zoom } = camera.allLand;
    // Without a fragment the page opens on the same whole Earth, and may welcome a newcomer.
    const fragment = camera.x === x && camera.y === y && camera.zoom === zoom ? "" : `#${camera.fragment}`;
    for (const link of [own, shared]) setAttribute(link, "href", link.pathname + link.search + fragment);
    setAttribute(own, "aria-current", rules.hasOwner && planet.canPlay);
    setAttribute(shared, "aria-current", rules.isOpenToAll);
  }
  for (const link of [own, shared]) {
    link.addEventListener("click", (event) => (link.ariaCurrent === "true" ? event.preventDefault() : update()));
  }
  viewChanged.on(update);
}
