// The game's name, and which world this is.

/** @import { Scene } from "../../scene.js" */
import { formatDensity } from "../../../kit/formats.js";
import { html } from "../../../kit/ui/dom.js";
import { addTo, setTexts } from "../../shell.js";

/** @param {Scene} scene */
export function mount({ planet: { world, density } }) {
  const root = html`
    <div class="brand panel">
      <img src="/page/icon.svg" alt="" width="32" height="32">
      <div><h1>Terrasweep</h1><p id="recipe"></p></div>
    </div>`;
  const recipe = world.season
    ? `Shared Earth · Season ${world.season}`
    : `Seed ${world.seed} · ${formatDensity(density)}`;
  setTexts(addTo("top-left", root, -1), { "#recipe": recipe });
}
