// Fills the welcome with the question "Where is home?", and towns in the browser's time zone as its likely answers.

/** @import { Place } from "../../../kit/net/wire.js" */
/** @import { Scene } from "../../scene.js" */
/** @import { Offer } from "./welcome.js" */
import { fromPair } from "../../../kit/grid.js";
import { get } from "../../../kit/net/api.js";
import { html, partOf, setText } from "../../../kit/ui/dom.js";
import { say } from "../../../kit/words.js";
import { addTo, setTexts } from "../../shell.js";

const OTHER_TOWNS = 3;

const searchButton = () => html`
  <button id="welcome-search" class="button" type="button" aria-label="Search for your town" aria-haspopup="dialog">
    <svg aria-hidden="true"><use href="/page/icons.svg#search"/></svg>
    <span>Search<span class="more"> for your town</span></span>
  </button>`;

/** @type {(scene: Scene, root: HTMLElement, dismiss: () => void) => Offer} */
export function offerHome({ planet, rules, camera, requests, refresh }, root, dismiss) {
  const [start, search] = [partOf(root, "#welcome-start"), searchButton()];
  const others = html`<p id="welcome-towns">Or </p>`;
  const pin = addTo(
    "over-map",
    html`<div id="home-pin" hidden><svg aria-hidden="true"><use href="/page/icons.svg#pin"/></svg></div>`,
  );
  root.classList.add("home");
  partOf(root, ".actions").append(others, search);
  const words = rules.showsPlayers
    ? say`Everyone is sweeping this one Earth for mines. Take a district near your home.`
    : `This is Minesweeper on ${planet.geography.own ? "a real map" : "the real Earth"}. Clear your own town in a few minutes.`;
  setTexts(root, { "#welcome-title": planet.geography.own?.title || "Where is home?", "#welcome-words": words });
  search.addEventListener("click", () => requests.countries.emit());
  /** @type {Place[] | null} */
  let towns = null;
  let hasAsked = false;

  /** @param {Place} town */
  function buttonFor(town) {
    const button = html`<button type="button"></button>`;
    setText(button, town.name);
    button.addEventListener("click", () => {
      dismiss();
      requests.enter.emit(fromPair(town.cell));
    });
    return button;
  }

  function placePin() {
    if (!towns?.length) return;
    const { x, y } = camera.pointOf(fromPair(towns[0].cell));
    pin.style.translate = `${x}px ${y}px`;
  }

  /** With no answer, the card still has its search. */
  async function ask() {
    const zone = encodeURIComponent(Intl.DateTimeFormat().resolvedOptions().timeZone ?? "");
    /** @type {Place[]} */
    const found = await get(`/page/worlds/${planet.world.id}/homes?zone=${zone}`).catch(() => []);
    towns = found;
    start.hidden = pin.hidden = found.length === 0;
    others.hidden = found.length < 2;
    setText(start, `Dig in ${found[0]?.name}`);
    others.append(...found.slice(1, 1 + OTHER_TOWNS).map(buttonFor));
    camera.moved.on(placePin);
    placePin();
    refresh();
  }

  return {
    prepare() {
      if (!hasAsked) ask();
      hasAsked = true;
      return towns !== null;
    },
    start: () => towns?.length && requests.enter.emit(fromPair(towns[0].cell)),
  };
}
