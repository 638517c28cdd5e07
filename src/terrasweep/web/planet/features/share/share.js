// Shares a link to the place in view: from the menu, as an installed page has no address bar, and beside the crowd.

/** @import { Scene } from "../../scene.js" */
import { byId, html } from "../../../kit/ui/dom.js";
import { shareLink } from "../../../kit/ui/share.js";
import { linkToView } from "../../input/address.js";
import { addTo } from "../../shell.js";

/** @param {Scene} scene */
export function mount({ planet, rules, camera }) {
  function share() {
    byId("menu", HTMLDialogElement).close();
    shareLink(location.origin + linkToView(planet.world.id, camera, planet.world.season), {
      copied: `A link to this place is copied.${rules.hasOwner ? " Whoever has it can watch." : ""}`,
      failed: "The link could not be copied. The address bar has the same one.",
    });
  }

  const inMenu = html`<button id="share-view" class="button" type="button"><svg aria-hidden="true"><use href="/page/icons.svg#link"/></svg>Share this view</button>`;
  addTo("menu", inMenu, 1).addEventListener("click", share);
  if (!rules.showsPlayers) return;
  const button = html`<button id="share" type="button" aria-label="Share this place" title="Share a link to this place"><svg aria-hidden="true"><use href="/page/icons.svg#link"/></svg></button>`;
  addTo("crowd", button, 2).addEventListener("click", share);
}
