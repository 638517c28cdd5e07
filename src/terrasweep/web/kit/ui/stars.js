// A district's three stars, in words and as a row of icons.

/** @import { DistrictPage, Star } from "../net/wire.js" */
import { html, setAttribute } from "./dom.js";

/** @type {{ star: Star, name: string, how: string, whyLost: string }[]} */
export const STARS = [
  { star: "cleared", name: "Cleared", how: "Open every safe cell.", whyLost: "" },
  {
    star: "by_hand",
    name: "By hand",
    how: "Play it all yourself, with no Sweep.",
    whyLost: "Some of it was played for you.",
  },
  { star: "no_blast", name: "No blast", how: "Set off no mine.", whyLost: "A mine went off here." },
];

/** @type {(page: DistrictPage, star: Star) => "won" | "open" | "lost"} */
export function stateOf({ district, in_reach: inReach }, star) {
  if (!inReach.includes(star)) return "lost";
  return district.cleared ? "won" : "open";
}

export const starIcon = () =>
  html`<span class="star"><svg aria-hidden="true"><use href="/page/icons.svg#star"/></svg></span>`;

/** @type {(row: HTMLElement, page: DistrictPage | undefined) => void} Hides the row where a district has no stars. */
export function showStars(row, page) {
  row.hidden = !page?.district.stars;
  if (!page || row.hidden) return;
  if (row.childElementCount === 0) row.append(...STARS.map(starIcon));
  for (const [i, { star }] of STARS.entries()) setAttribute(row.children[i], "data-state", stateOf(page, star));
  const label = `${page.in_reach.length} of ${STARS.length} stars${page.district.cleared ? "" : " in reach"}`;
  setAttribute(row, "aria-label", label);
}
