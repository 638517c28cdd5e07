// The game's name, which opens the menu: the sheet of all that the HUD leaves out. Features fill its slot.

/** @import { Scene } from "../../scene.js" */
import { addSheet, byId, html } from "../../../kit/ui/dom.js";
import { addTo } from "../../shell.js";

/** @param {Scene} scene */
export function mount({ refresh }) {
  const root = html`
    <h1 class="brand">
      <button id="open-menu" class="button" type="button" aria-label="Terrasweep menu" title="Menu: this planet, and the other games" aria-haspopup="dialog">
        <svg aria-hidden="true"><use href="/page/icons.svg#menu"/></svg><img src="/page/icon.svg" alt="" width="28" height="28"><span>Terrasweep</span>
      </button>
    </h1>`;
  const menu = addSheet(byId("menu", HTMLDialogElement));
  addTo("top-left", root, -1).addEventListener("click", () => {
    menu.showModal();
    refresh();
  });
  // Another dialog takes its place, so that closing that one returns to the map.
  menu.addEventListener(
    "click",
    ({ target }) => target instanceof Element && target.closest("[aria-haspopup]") && menu.close(),
    true,
  );
}
