// Digging a planet together. Only the menu's button loads before a friend is invited or has come.

/** @import { Scene } from "../../scene.js" */
import { whenChanged } from "../../../kit/timing.js";
import { html, MISSING_PART, partOf, setText } from "../../../kit/ui/dom.js";
import { toast } from "../../../kit/ui/notices.js";
import { addTo } from "../../shell.js";

/** @param {Scene} scene */
export function mount(scene) {
  const { planet, rules, gameChanged } = scene;
  if (!rules.hasOwner) return;
  /** @type {Promise<(() => void) | void> | undefined} */
  let parts;
  const load = () => {
    parts ??= import("./parts.js").then(
      ({ mountParts }) => mountParts(scene),
      () => toast(MISSING_PART),
    );
    return parts;
  };
  const button = html`<button id="open-friends" class="button" type="button" aria-haspopup="dialog" hidden><svg aria-hidden="true"><use href="/page/icons.svg#team"/></svg><span></span></button>`;
  addTo("menu", button, 1).addEventListener("click", async () => (await load())?.());
  function update() {
    button.hidden = !planet.playerId;
    setText(partOf(button, "span"), planet.isGuest ? "Friends on this planet" : "Dig with friends");
    if (planet.hasCompany) load();
  }
  gameChanged.on(whenChanged(() => [planet.playerId, planet.isGuest, planet.hasCompany], update));
}
