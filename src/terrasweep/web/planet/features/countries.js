/** @import { Expedition } from "./expedition.js" */
/** @import { Country } from "../state/countries.js" */

import { counted } from "../../kit/formats.js";
import { hasFingers } from "../../kit/preferences.js";
import { byId, onClick, partOf, setAttribute, setShare, setText, sheetById, stamp } from "../../kit/ui/dom.js";
import { matches, percentOf, progressOf } from "../state/countries.js";

/** @type {(country: Country) => number} Unfinished work first, then trophies, then the rest. */
const rankOf = (country) => (country.cleared ? 1 : country.revealed ? -progressOf(country) : 2);

/** @type {Record<string, (a: Country, b: Country) => number>} Ties stay in the order of names. */
const ORDERS = {
  progress: (a, b) => rankOf(a) - rankOf(b),
  size: (a, b) => a.land_cells - b.land_cells,
  name: () => 0,
};

/** The panel that lists the countries. */
export class CountriesPanel {
  /** @type {(country: Country) => void} */
  onLeaders = () => {};
  #dialog = sheetById("countries");
  #search = byId("country-search", HTMLInputElement);
  #order = byId("country-order", HTMLSelectElement);
  /** @type {Map<string, { row: HTMLElement, shows: Country }>} */
  #rows = new Map();
  #countriesListed = 0;

  /** @param {Expedition} expedition */
  constructor(expedition) {
    this.expedition = expedition;
    this.countries = expedition.planet.countries;
    onClick("open-countries", () => this.open());
    this.#search.addEventListener("input", () => this.#list());
    this.#order.addEventListener("change", () => this.#list());
    this.#search.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      this.#rows.values().next().value?.row.querySelector("button")?.click();
    });
  }

  open() {
    if (this.countries.atlas.length === 0) return;
    this.#search.value = "";
    this.#dialog.showModal();
    this.#list();
    // On a phone this would raise a keyboard over the list.
    if (!hasFingers()) this.#search.focus();
  }

  /** Rows keep their places while the panel is open, so that none moves from under a finger. */
  update() {
    if (!this.#dialog.open) return;
    const { all } = this.countries;
    if (all.length !== this.#countriesListed) return this.#list();
    setText("countries-cleared", `${all.filter(({ cleared }) => cleared).length} of ${all.length} cleared`);
    for (const country of all) {
      const listed = this.#rows.get(country.id);
      if (!listed || listed.shows === country) continue;
      listed.shows = country;
      fill(listed.row, country);
    }
  }

  #list() {
    const { all } = this.countries;
    const found = all.filter((country) => matches(country, this.#search.value)).sort(ORDERS[this.#order.value]);
    this.#countriesListed = all.length;
    this.#rows = new Map(found.map((country) => [country.id, { row: this.#rowFor(country), shows: country }]));
    const list = byId("country-list", HTMLElement);
    list.replaceChildren(...[...this.#rows.values()].map(({ row }) => row));
    list.scrollTop = 0;
    setText("no-country", found.length || !all.length ? "" : "No country has that name.");
    this.update();
  }

  /** @param {Country} country */
  #rowFor(country) {
    const row = stamp("country-template");
    row.dataset.country = country.id;
    setText(partOf(row, ".name"), country.name);
    setAttribute(partOf(row, ".left"), "aria-label", `Show what is left of ${country.name}`);
    const leaders = partOf(row, ".leaders");
    setAttribute(leaders, "aria-label", `Leaders in ${country.name}`);
    leaders.addEventListener("click", () => this.onLeaders(country));
    fill(row, country);
    for (const [selector, action] of /** @type {const} */ ([
      [".fly", "survey"],
      [".left", "showLeftovers"],
    ])) {
      partOf(row, selector).addEventListener("click", () => {
        this.#dialog.close();
        byId("map", HTMLElement).focus();
        this.expedition[action](country);
      });
    }
    return row;
  }
}

/** @type {(row: HTMLElement, country: Country) => void} */
function fill(row, country) {
  const pieces = country.pieces > 1 ? ` in ${counted(country.pieces, "piece")}` : "";
  row.classList.toggle("cleared", country.cleared);
  setText(partOf(row, ".percent"), percentOf(country));
  setText(partOf(row, ".detail"), counted(country.land_cells, "cell") + pieces);
  setShare(partOf(row, ".bar"), progressOf(country));
}
