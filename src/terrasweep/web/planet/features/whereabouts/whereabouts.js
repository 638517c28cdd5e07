// The place under the cursor, and the planet's counts.

/** @import { Point, Size } from "../../../kit/grid.js" */
/** @import { Scene } from "../../scene.js" */
import { formatCount, roughly } from "../../../kit/formats.js";
import { toDegrees } from "../../../kit/grid.js";
import { html } from "../../../kit/ui/dom.js";
import { addTo, setTexts } from "../../shell.js";

/** @type {(cell: Point, grid: Size) => string} */
function coordinatesOf(cell, grid) {
  const { lat, lon } = toDegrees({ x: cell.x + 0.5, y: cell.y + 0.5 }, grid);
  const degrees = `${Math.abs(lat).toFixed(2)}°${lat < 0 ? "S" : "N"} ${Math.abs(lon).toFixed(2)}°${lon < 0 ? "W" : "E"}`;
  return `${degrees} (cell ${cell.x}, ${cell.y})`;
}

/** @param {Scene} scene */
export function mount({ planet, rules, camera, cursor, digging, placeAt, viewChanged }) {
  const root = html`
    <div class="whereabouts panel">
      <p id="region"></p>
      <p id="place"></p>
      <dl class="counts">
        <div><dt>Revealed</dt><dd id="revealed"></dd></div>
        <div><dt>Flags</dt><dd id="flags"></dd></div>
        <div><dt>Mines left</dt><dd id="mines-left"></dd></div>
        <div><dt>Blasts</dt><dd id="blasts"></dd></div>
      </dl>
    </div>`;
  addTo("bottom-left", root);
  viewChanged.on(() => {
    const { revealed, flagged, defused, exploded, mines } = planet.world;
    const minesLeft = mines - flagged - defused - exploded;
    const cell = cursor.cell ?? (digging.pointer ? digging.cell : (digging.touched ?? camera.centreCell));
    setTexts(root, {
      "#region": cell ? placeAt(cell) : "Past the pole",
      "#place": cell ? coordinatesOf(cell, camera.grid) : "",
      "#revealed": formatCount(revealed),
      "#flags": formatCount(flagged),
      "#mines-left": rules.hasSecretMines ? roughly(Math.max(minesLeft, 0)) : formatCount(minesLeft),
      "#blasts": formatCount(exploded),
    });
  });
}
