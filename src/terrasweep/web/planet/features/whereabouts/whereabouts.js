// Names the place under the cursor.

/** @import { Scene } from "../../scene.js" */
import { isLand } from "../../../kit/codes.js";
import { html, setText } from "../../../kit/ui/dom.js";
import { addTo } from "../../shell.js";
import { UNNAMED } from "../../state/places.js";

/** @param {Scene} scene */
export function mount({ planet, pointedCell, placeAt, viewChanged }) {
  const root = addTo("bottom-left", html`<p id="region" class="panel"></p>`);
  const offTheGrid = planet.world.placement ? "Water" : "Past the pole";
  viewChanged.on(() => {
    const cell = pointedCell();
    const place = cell ? placeAt(cell) : offTheGrid;
    // The last name stays while a district's is on its way, or the line would blink at each border.
    const isComing = place === UNNAMED && cell && isLand(planet.codeAt(cell));
    if (!isComing || !root.textContent) setText(root, place);
  });
}
