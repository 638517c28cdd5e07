// Fills the welcome with a small country to start in, on a map that has no towns.

/** @import { Scene } from "../../scene.js" */
/** @import { Offer } from "./welcome.js" */
import { counted } from "../../../kit/formats.js";
import { fromPair } from "../../../kit/grid.js";
import { html, partOf } from "../../../kit/ui/dom.js";
import { say } from "../../../kit/words.js";
import { setTexts } from "../../shell.js";

const words = () => html`
  <span>
    <span class="pitch"></span> <strong id="welcome-country"></strong> is a good first one:
    <span id="welcome-size"></span>, and your first dig is safe.
  </span>`;

/** @type {(scene: Scene, root: HTMLElement) => Offer} */
export function offerFirstCountry({ planet, rules, goal, flights, requests, refresh }, root) {
  const another = html`<button id="welcome-another" class="button" type="button">Another</button>`;
  partOf(root, "#welcome-words").append(words());
  const [title, pitch] = rules.showsPlayers
    ? ["Dig together", say`One Earth for everyone, a country at a time.`]
    : [planet.geography.own?.title || say`Sweep the Earth`, say`Minesweeper, one country at a time.`];
  setTexts(root, { "#welcome-title": title, ".pitch": pitch });
  if (!rules.showsPlayers) partOf(root, ".actions").append(another);
  let declined = 0;
  another.addEventListener("click", () => {
    declined++;
    refresh();
  });

  function onOffer() {
    const { starters, all } = planet.countries;
    // With districts, a goal of any size is begun with a small piece.
    const offers = planet.districts.exist && starters.length === 0 ? all.filter(({ cleared }) => !cleared) : starters;
    return offers.at(declined % offers.length);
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
      if (planet.districts.exist) return requests.enter.emit(fromPair(country.heart));
      goal.choose(country);
      flights.landIn(country);
    },
  };
}
