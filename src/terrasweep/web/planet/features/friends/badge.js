// The HUD's button for a planet with guests. It has a square for each friend who is here, in their cursor's colour.

/** @import { Company } from "./company.js" */
import { counted } from "../../../kit/formats.js";
import { html, partOf } from "../../../kit/ui/dom.js";
import { addTo } from "../../shell.js";
import { colourOf } from "../../state/others.js";

const MOST_SQUARES = 3;

/** @type {(playerId: string) => HTMLElement} */
export function swatchOf(playerId) {
  const swatch = html`<i class="swatch"></i>`;
  swatch.style.background = colourOf(playerId);
  return swatch;
}

/** @type {(company: Company, open: () => void) => void} */
export function addBadge(company, open) {
  const button = html`<button id="friends-here" class="button" type="button" aria-haspopup="dialog" hidden><svg aria-hidden="true"><use href="/page/icons.svg#team"/></svg><span></span><b></b></button>`;
  addTo("right", button).addEventListener("click", open);
  company.listed.on(() => {
    const { people, present } = company;
    const [shown, more] = [present.slice(0, MOST_SQUARES), present.length - MOST_SQUARES];
    button.hidden = people.every(({ is_owner: isOwner }) => isOwner);
    button.title = button.ariaLabel = present.length
      ? `${counted(present.length, "friend")} here`
      : "No friend is here";
    partOf(button, "span").replaceChildren(...shown.map(({ id }) => swatchOf(id)), more > 0 ? `+${more}` : "");
    partOf(button, "b").textContent = String(present.length || "");
  });
}
