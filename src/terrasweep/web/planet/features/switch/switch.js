// The links to the other games: in the menu, and on the overview. Those between the two Earths carry the camera over.

/** @import { Scene } from "../../scene.js" */
import { setAttribute } from "../../../kit/ui/dom.js";
import { gameSwitch } from "../../../kit/ui/switch.js";
import { addTo } from "../../shell.js";

/** @param {Scene} scene */
export function mount(scene) {
  const inMenu = gameSwitch();
  for (const part of [inMenu, ...inMenu.querySelectorAll("a")]) part.id = `menu-${part.id}`;
  for (const root of [addTo("left", gameSwitch()), addTo("menu", inMenu, -1)]) keepLinks(root, scene);
}

/** @type {(root: HTMLElement, scene: Scene) => void} */
function keepLinks(root, { planet, rules, camera, viewChanged }) {
  const [own, shared] = root.querySelectorAll("a");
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
