// The list of all countries with their progress, to fly to.

/** @import { Scene } from "../../scene.js" */
/** @import { Country } from "../../state/countries.js" */
import { counted } from "../../../kit/formats.js";
import { fromPair } from "../../../kit/grid.js";
import { html, partOf, setShare } from "../../../kit/ui/dom.js";
import { onClicks, setTexts } from "../../shell.js";
import { percentOf, progressOf } from "../../state/areas.js";

/** @type {(country: Country) => number} Unfinished work first, then trophies, then the rest. */
const rankOf = (country) => (country.cleared ? 1 : country.revealed ? -progressOf(country) : 2);

/** @type {Record<string, (a: Country, b: Country) => number>} Ties stay in the order of names. */
const ORDERS = {
  progress: (a, b) => rankOf(a) - rankOf(b),
  size: (a, b) => a.land_cells - b.land_cells,
  name: () => 0,
};

const rowMarkup = () => html`
  <li>
    <button class="fly" type="button">
      <strong class="name"></strong><span class="detail"></span><span class="percent"></span><span class="bar"></span>
    </button>
    <button class="left" type="button" title="Show what is left"><svg aria-hidden="true"><use href="/page/icons.svg#target"/></svg></button>
  </li>`;

/** @type {(row: HTMLElement, country: Country) => void} */
function fill(row, country) {
  const size =
    counted(country.land_cells, "cell") + (country.pieces > 1 ? ` in ${counted(country.pieces, "piece")}` : "");
  row.classList.toggle("cleared", country.cleared);
  setTexts(row, { ".name": country.name, ".percent": percentOf(country), ".detail": size });
  setShare(partOf(row, ".bar"), progressOf(country));
}

/**
 * Returns what puts the list in order anew.
 * @param {Scene} scene
 * @param {HTMLDialogElement} dialog
 * @param {() => void} leave
 */
export function listCountries(
  { planet: { countries }, goal, flights, requests, picked, areaButtons, gameChanged },
  dialog,
  leave,
) {
  const [order] = dialog.querySelectorAll("select");
  const list = partOf(dialog, "#country-list");
  /** @type {Map<string, { row: HTMLElement, shows: Country }>} */
  let rows = new Map();
  let countriesListed = 0;

  /** @param {Country} country */
  function rowFor(country) {
    const row = rowMarkup();
    row.dataset.country = country.id;
    partOf(row, ".left").ariaLabel = `Show what is left of ${country.name}`;
    row.append(...areaButtons.map((buttonFor) => buttonFor(country)));
    fill(row, country);
    /** @type {(then: () => void) => () => void} */
    const chooseAnd = (then) => () => {
      leave();
      goal.choose(country);
      then();
    };
    onClicks(row, {
      ".fly": chooseAnd(() => {
        flights.flyOver(country);
        picked.emit(fromPair(country.heart), "country");
      }),
      ".left": chooseAnd(() => requests.leftovers.emit(country)),
    });
    return row;
  }

  function relist() {
    const { all } = countries;
    const sorted = [...all].sort(ORDERS[order.value]);
    countriesListed = all.length;
    rows = new Map(sorted.map((country) => [country.id, { row: rowFor(country), shows: country }]));
    list.replaceChildren(...[...rows.values()].map(({ row }) => row));
    list.scrollTop = 0;
    update();
  }

  /** Rows keep their places while the sheet is open, so that none moves from under a finger. */
  function update() {
    if (!dialog.open) return;
    if (countries.all.length !== countriesListed) return relist();
    setTexts(dialog, { "#countries-cleared": `${countries.clearedCount} of ${countriesListed} cleared` });
    for (const country of countries.all) {
      const listed = rows.get(country.id);
      if (!listed || listed.shows === country) continue;
      listed.shows = country;
      fill(listed.row, country);
    }
  }

  order.addEventListener("change", relist);
  gameChanged.on(update);
  return relist;
}
