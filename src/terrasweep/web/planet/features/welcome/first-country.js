// Fills the welcome with a small country to start in, on a map that has no towns.

/** @import { Scene } from "../../scene.js" */
/** @import { Offer } from "./welcome.js" */
import { counted } from "../../../kit/formats.js";
import { html, partOf } from "../../../kit/ui/dom.js";
import { setTexts } from "../../shell.js";

const ALONE = { "#welcome-title": "Sweep the Earth", ".pitch": "Minesweeper, one country at a time." };
const TOGETHER = { "#welcome-title": "Dig together", ".pitch": "One Earth for everyone, a country at a time." };

const words = () => html`
  <span>
    <span class="pitch"></span> <strong id="welcome-country"></strong> is a good first one:
    <span id="welcome-size"></span>, and your first dig is safe.
  </span>`;

/** @type {(scene: Scene, root: HTMLElement) => Offer} */
export function offerFirstCountry({ planet, rules, goal, flights, refresh }, root) {
  const another = html`<button id="welcome-another" class="button" type="button">Another</button>`;
  partOf(root, "#welcome-words").append(words());
  setTexts(root, rules.showsPlayers ? TOGETHER : ALONE);
  if (!rules.showsPlayers) partOf(root, ".actions").append(another);
  let declined = 0;
  another.addEventListener("click", () => {
    declined++;
    refresh();
  });

  function onOffer() {
    const { starters } = planet.countries;
    return starters.at(declined % starters.length);
  }

  return {
    prepare() {
      const country = onOffer();
      if (!country) return false;
      setTexts(root, {
        "#welcome-country": country.name,
        "#welcome-size": counted(country.land_cells, "cell"),
        "#welcome-start": `Start in ${country.name}`,
      });
      return true;
    },
    start() {
      const country = onOffer();
      if (!country) return;
      goal.choose(country);
      flights.landIn(country);
    },
  };
}
