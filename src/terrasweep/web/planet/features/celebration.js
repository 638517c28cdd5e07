/** @import { Countries, Country } from "../state/countries.js" */

import { counted } from "../../kit/formats.js";
import { setShown, setText } from "../../kit/ui/dom.js";
import { announce } from "../../kit/ui/notices.js";
import { listCountries } from "../state/sentences.js";

const SHOWS_MS = 7000;

/** The banner for cleared countries. Those that follow while it shows join it, so a flood gets one party. */
export class Celebration {
  onEnd = () => {};
  /** @type {Country[]} */
  #honoured = [];
  #timer = 0;

  /**
   * @param {Countries} countries
   * @param {(largest: Country) => void} startParty
   */
  constructor(countries, startParty) {
    this.countries = countries;
    this.startParty = startParty;
  }

  get isShown() {
    return this.#honoured.length > 0;
  }

  /** @param {Country[]} cleared */
  honour(cleared) {
    const isNew = !this.isShown;
    this.#honoured = [...this.#honoured, ...cleared].sort((a, b) => b.land_cells - a.land_cells);
    const names = listCountries(this.#honoured.map(({ name }) => name));
    const cells = this.#honoured.reduce((sum, country) => sum + country.land_cells, 0);
    const { all, atlas } = this.countries;
    const tally = `${all.filter((country) => country.cleared).length} of ${atlas.length} countries`;
    setText("celebration-name", names);
    setText("celebration-detail", `${counted(cells, "cell")} · ${tally}`);
    setShown("celebration", true);
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => {
      this.#honoured = [];
      setShown("celebration", false);
      this.onEnd();
    }, SHOWS_MS);
    if (!isNew) return;
    announce(`Cleared: ${names}. That makes ${tally}.`);
    this.startParty(this.#honoured[0]);
  }
}
