// The card that offers somewhere to start, before a first dig. The map stays in play around it.

/** @import { Scene } from "../../scene.js" */
import { hasFingers } from "../../../kit/preferences.js";
import { html, partOf } from "../../../kit/ui/dom.js";
import { addTo, onClicks } from "../../shell.js";
import { offerFirstCountry } from "./first-country.js";
import { offerHome } from "./home.js";

/**
 * @typedef {object} Offer What fills the card.
 * @property {() => boolean} prepare Called while the card is wanted. Says whether there is something to show yet.
 * @property {() => void} start What the main button does.
 */

/** Whoever has zoomed in by this factor is finding their own way. */
const EXPLORING_ZOOM = 8;

const markup = () => html`
  <section id="welcome" class="panel pops" aria-labelledby="welcome-title" hidden>
    <h2 id="welcome-title"></h2>
    <button id="welcome-close" class="close" type="button" aria-label="Explore by myself"><svg aria-hidden="true"><use href="/page/icons.svg#close"/></svg></button>
    <p id="welcome-words" aria-live="polite"></p>
    <div class="actions">
      <button id="welcome-start" class="button primary" type="button" aria-describedby="welcome-words"></button>
      <button id="welcome-join" class="button" type="button">Join others</button>
    </div>
  </section>`;

/** @param {Scene} scene */
export function mount(scene) {
  const { planet, rules, canvas, camera, cards, picked, requests, viewChanged, refresh } = scene;
  const root = addTo("card", markup());
  const start = partOf(root, "#welcome-start");
  const offer = (planet.geography.has_towns ? offerHome : offerFirstCountry)(scene, root, dismiss);
  partOf(root, "#welcome-join").hidden = !rules.showsPlayers;
  let isWanted = !location.hash;

  /** @type {() => boolean} */
  const isOffering = () => isDue() && offer.prepare();
  /** @type {() => boolean} */
  const isDue = () =>
    isWanted &&
    camera.lod === "overview" &&
    planet.canPlay &&
    planet.isFirstDig &&
    !cards.some((shows) => shows !== isOffering && shows());

  function dismiss() {
    isWanted = false;
    canvas.focus();
    refresh();
  }

  onClicks(root, {
    "#welcome-start": () => {
      dismiss();
      offer.start();
    },
    "#welcome-join": () => requests.action.emit(),
    "#welcome-close": dismiss,
  });
  cards.push(isOffering);
  // On a small map, a place that is picked in the search is too large to pass for exploring.
  picked.on(dismiss);
  viewChanged.on(() => {
    if (!isWanted && root.hidden) return;
    if (camera.lod !== "overview" || camera.zoom > EXPLORING_ZOOM * camera.allLand.zoom) isWanted = false;
    const wasHidden = root.hidden;
    root.hidden = !isOffering();
    // So Enter takes the offer, and a screen reader speaks it.
    if (wasHidden && !root.hidden && document.activeElement === document.body && !hasFingers()) start.focus();
    if (root.hidden && root.contains(document.activeElement)) canvas.focus();
  });
  // Whoever steers the map means Enter for that.
  camera.moved.on(() => document.activeElement === start && canvas.focus());
}
