/** @import { Pilot } from "../input/pilot.js" */
/** @import { Country } from "../state/countries.js" */
/** @import { Planet } from "../state/planet.js" */

import { counted } from "../../kit/formats.js";
import { sentenceOf } from "../../kit/ui/dom.js";
import { toast } from "../../kit/ui/notices.js";
import { Leftovers } from "../state/leftovers.js";
import { Quest } from "../state/quest.js";

/** The ways to take up a country, which the HUD, the panel, the welcome and the keys share. */
export class Expedition {
  onChange = () => {};

  /**
   * @param {Planet} planet
   * @param {Pilot} pilot
   */
  constructor(planet, pilot) {
    this.planet = planet;
    this.pilot = pilot;
    this.quest = new Quest(planet);
    this.leftovers = new Leftovers(planet);
    this.leftovers.onChange = () => this.onChange();
  }

  /** @param {Country} country */
  survey(country) {
    this.#choose(country);
    this.pilot.flyOver(country);
  }

  /** @param {Country} country */
  begin(country) {
    this.#choose(country);
    this.pilot.landIn(country);
  }

  beginNext() {
    const { camera } = this.pilot;
    const next = this.planet.countries.nextFrom(camera, camera.grid);
    if (!next) return toast("Every country is cleared.");
    this.begin(next);
    toast(`Next: ${next.name}, ${counted(next.land_cells, "cell")}.`);
  }

  /** @param {Country} country */
  async showLeftovers(country) {
    this.#choose(country);
    const near = this.pilot.camera.centreCell;
    try {
      const { cells, more } = await this.leftovers.mark(country.id, near);
      if (cells.length === 0 && country.cleared) return toast(`Nothing is left to settle in ${country.name}.`);
      if (cells.length === 0) {
        this.pilot.landIn(country);
        return toast(`${country.name} is all mines. Flag them to clear it.`);
      }
      this.pilot.flyInTo(cells[0]);
      const count = counted(cells.length, "cell");
      toast(
        more ? `Gold marks ${count} of those left in ${country.name}.` : `${count} left to settle in ${country.name}.`,
      );
    } catch (error) {
      toast(sentenceOf(error));
    }
  }

  /** What is left of the current country or, once it is cleared, the next one. */
  goOn() {
    const { country } = this.quest;
    if (country && !country.cleared) this.showLeftovers(country);
    else this.beginNext();
  }

  /** @param {Country} country */
  #choose(country) {
    this.leftovers.clear();
    this.quest.choose(country.id);
    this.onChange();
  }
}
