// The button that shares a link to the place in view.

/** @import { SharedScene } from "../../shared/scene.js" */
import { html } from "../../../kit/ui/dom.js";
import { shareLink } from "../../../kit/ui/share.js";
import { addressOf } from "../../input/address.js";
import { addTo } from "../../shell.js";

/** @param {SharedScene} scene */
export function mount({ planet, camera }) {
  const button = html`<button id="share" type="button" aria-label="Share this place" title="Share a link to this place"><svg aria-hidden="true"><use href="/page/icons.svg#link"/></svg></button>`;
  addTo("crowd", button, 2).addEventListener("click", () =>
    shareLink(`${location.origin}${addressOf(planet.world.id, planet.world.season)}#${camera.fragment}`, {
      copied: "A link to this place is copied.",
      failed: "The link could not be copied. The address bar has the same one.",
    }),
  );
}
