// The links to the other games: in the menu, and on the overview. Those between the two Earths carry the camera over.

/** @import { Scene } from "../../scene.js" */
import { atStartAndRest } from "../../../kit/timing.js";
import { setAttribute } from "../../../kit/ui/dom.js";
import { gameSwitch } from "../../../kit/ui/switch.js";
import { addTo } from "../../shell.js";

const REST_MS = 150;

/** @param {Scene} scene */
export function mount(scene) {
  const inMenu = gameSwitch();
  for (const part of [inMenu, ...inMenu.querySelectorAll("a")]) part.id = `menu-${part.id}`;
  for (const root of [addTo("left", gameSwitch()), addTo("menu", inMenu, -1)]) keepLinks(root, scene);
}

/** @type {(root: HTMLElement, scene: Scene) => void} */
function keepLinks(root, { planet, rules, camera, gameChanged }) {
  const [own, shared] = root.querySelectorAll("a");
  function update() {
    const { x, y, zoom } = camera.allLand;
    // Without a fragment the page opens on the same whole Earth, and may welcome a newcomer.
    const fragment = camera.x === x && camera.y === y && camera.zoom === zoom ? "" : `#${camera.fragment}`;
    for (const link of [own, shared]) setAttribute(link, "href", link.pathname + link.search + fragment);
  }
  for (const link of [own, shared]) {
    link.addEventListener("click", (event) => (link.ariaCurrent === "true" ? event.preventDefault() : update()));
  }
  camera.moved.on(atStartAndRest(update, REST_MS));
  setAttribute(shared, "aria-current", rules.isOpenToAll);
  gameChanged.on(() => setAttribute(own, "aria-current", rules.hasOwner && planet.canPlay && !planet.isGuest));
}
