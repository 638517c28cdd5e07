// The card that offers a first country before a first dig. The map stays in play around it.

/** @import { Scene } from "../../scene.js" */
import { counted } from "../../../kit/formats.js";
import { html, partOf } from "../../../kit/ui/dom.js";
import { addTo, onClicks, setTexts } from "../../shell.js";

const ALONE = { "#welcome-title": "Sweep the Earth", ".pitch": "Minesweeper, one country at a time." };
const TOGETHER = { "#welcome-title": "Dig together", ".pitch": "One Earth for everyone, a country at a time." };

const markup = () => html`
  <section id="welcome" class="panel pops" aria-labelledby="welcome-title" hidden>
    <h2 id="welcome-title"></h2>
    <button id="welcome-close" class="close" type="button" aria-label="Explore by myself"><svg aria-hidden="true"><use href="/page/icons.svg#close"/></svg></button>
    <p aria-live="polite">
      <span class="pitch"></span> <strong id="welcome-country"></strong> is a good first one:
      <span id="welcome-size"></span>, and your first dig is safe.
    </p>
    <div class="actions">
      <button id="welcome-start" class="button primary" type="button"></button>
      <button id="welcome-another" class="button" type="button">Another</button>
      <button id="welcome-join" class="button" type="button">Join others</button>
    </div>
  </section>`;

/** @param {Scene} scene */
export function mount({ planet, rules, goal, canvas, camera, flights, cards, requests, viewChanged, refresh }) {
  const root = addTo("card", markup());
  setTexts(root, rules.showsPlayers ? TOGETHER : ALONE);
  partOf(root, rules.showsPlayers ? "#welcome-another" : "#welcome-join").hidden = true;
  let isWanted = !location.hash;
  let offersDeclined = 0;

  /** The country on offer, while the card is to show. */
  function offer() {
    if (!isWanted || camera.lod !== "overview" || !planet.canPlay || !planet.isFirstDig) return undefined;
    if (cards.some((shows) => shows !== isOffering && shows())) return undefined;
    const { starters } = planet.countries;
    return starters.at(offersDeclined % starters.length);
  }

  /** @type {() => boolean} */
  const isOffering = () => offer() !== undefined;

  function dismiss() {
    isWanted = false;
    canvas.focus();
    refresh();
  }

  onClicks(root, {
    "#welcome-start": () => {
      const country = offer();
      dismiss();
      if (!country) return;
      goal.choose(country);
      flights.landIn(country);
    },
    "#welcome-another": () => {
      offersDeclined++;
      refresh();
    },
    "#welcome-join": () => requests.action.emit(),
    "#welcome-close": dismiss,
  });
  cards.push(isOffering);
  viewChanged.on(() => {
    if (camera.lod !== "overview") isWanted = false;
    const country = offer();
    root.hidden = !country;
    if (!country) return;
    setTexts(root, {
      "#welcome-country": country.name,
      "#welcome-size": counted(country.land_cells, "cell"),
      "#welcome-start": `Start in ${country.name}`,
    });
  });
}
