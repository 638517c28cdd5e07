// The button that flies back to the last move, as an evening's digging is one pixel of the whole Earth.

/** @import { Point } from "../../../kit/grid.js" */
/** @import { Scene } from "../../scene.js" */
import { StoredValue } from "../../../kit/storage.js";
import { html } from "../../../kit/ui/dom.js";
import { addTo } from "../../shell.js";

/** @param {Scene} scene */
export function mount({ planet, rules, flights, buttons, bindKeys }) {
  const button = html`<button id="last-move" class="button square" type="button" aria-label="Back to my digging" title="Back to my digging (B)"><svg aria-hidden="true"><use href="/page/icons.svg#pin"/></svg></button>`;
  buttons.set("bookmark", addTo("map-buttons", button, -1));
  /** @type {StoredValue<Point>} */
  const lastMove = new StoredValue("localStorage", `last-move/${rules.storageName}`);
  let cell = lastMove.read();
  button.hidden = !cell;
  button.addEventListener("click", () => cell && flights.flyInTo(cell));
  bindKeys({ b: () => button.click() });
  planet.workedAt.on((spot) => {
    cell = spot;
    lastMove.write(cell);
    button.hidden = false;
  });
}
