// The buttons and keys that zoom in, zoom out and show the whole Earth.

/** @import { Scene } from "../../scene.js" */
import { html } from "../../../kit/ui/dom.js";
import { addTo } from "../../shell.js";

/** @param {Scene} scene */
export function mount({ flights, cursor, bindKeys }) {
  const nearer = html`<button id="zoom-in" class="button square" type="button" aria-label="Zoom in" title="Zoom in (+)"><svg aria-hidden="true"><use href="/page/icons.svg#plus"/></svg></button>`;
  const farther = html`<button id="zoom-out" class="button square" type="button" aria-label="Zoom out" title="Zoom out (-)"><svg aria-hidden="true"><use href="/page/icons.svg#minus"/></svg></button>`;
  const whole = html`<button id="whole-planet" class="button square" type="button" aria-label="Whole Earth" title="Whole Earth (Home)"><svg aria-hidden="true"><use href="/page/icons.svg#globe"/></svg></button>`;
  addTo("map-buttons", nearer).addEventListener("click", () => flights.stepZoom(1));
  addTo("map-buttons", farther).addEventListener("click", () => flights.stepZoom(-1));
  addTo("map-buttons", whole).addEventListener("click", () => flights.flyOut());
  bindKeys({
    "+": () => flights.stepZoom(1, cursor.cell),
    "=": () => flights.stepZoom(1, cursor.cell),
    "-": () => flights.stepZoom(-1, cursor.cell),
    Home: () => flights.flyOut(),
  });
}
