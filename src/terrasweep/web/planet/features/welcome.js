/** @import { Expedition } from "./expedition.js" */

import { counted } from "../../kit/formats.js";
import { byId, onClick, setShown, setText } from "../../kit/ui/dom.js";

/** The card that offers a first country before a first dig. The map stays in play around it. */
export class Welcome {
  isShown = false;
  #isWanted;
  #offersDeclined = 0;

  /**
   * @param {Expedition} expedition
   * @param {boolean} isWanted
   */
  constructor(expedition, isWanted) {
    this.expedition = expedition;
    this.#isWanted = isWanted;
    onClick("welcome-start", () => {
      const offer = this.#offer;
      this.#dismiss();
      if (offer) expedition.begin(offer);
    });
    onClick("welcome-another", () => {
      this.#offersDeclined++;
      expedition.onChange();
    });
    onClick("welcome-close", () => this.#dismiss());
  }

  update() {
    const { planet, pilot } = this.expedition;
    if (pilot.camera.lod !== "overview") this.#isWanted = false;
    const offer = this.#isWanted && planet.canPlay && planet.isFirstDig ? this.#offer : undefined;
    this.isShown = offer !== undefined;
    setShown("welcome", this.isShown);
    if (!offer) return;
    setText("welcome-country", offer.name);
    setText("welcome-size", counted(offer.land_cells, "cell"));
    setText("welcome-start", `Start in ${offer.name}`);
  }

  get #offer() {
    const { starters } = this.expedition.planet.countries;
    return starters.at(this.#offersDeclined % starters.length);
  }

  #dismiss() {
    this.#isWanted = false;
    byId("map", HTMLElement).focus();
    this.expedition.onChange();
  }
}
