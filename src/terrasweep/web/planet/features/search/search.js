// The sheet that finds a town, a province or a country by name. While its box is empty, it lists the countries.

/** @import { Place } from "../../../kit/net/wire.js" */
/** @import { Scene } from "../../scene.js" */
import { fromPair } from "../../../kit/grid.js";
import { get } from "../../../kit/net/api.js";
import { addSheet, html, partOf } from "../../../kit/ui/dom.js";
import { toast } from "../../../kit/ui/notices.js";
import { say } from "../../../kit/words.js";
import { setTexts } from "../../shell.js";
import { listCountries } from "./countries.js";
import { Finder } from "./finder.js";
import { showResults } from "./results.js";

const markup = () => html`
  <dialog id="countries" class="side" aria-label="Find a place">
    <header role="search">
      <svg class="lens" aria-hidden="true"><use href="/page/icons.svg#search"/></svg>
      <input id="place-search" type="search" role="combobox" maxlength="200" enterkeyhint="go" autofocus
        aria-controls="place-results" aria-autocomplete="list" aria-expanded="false"
        autocomplete="off" autocapitalize="off" autocorrect="off" spellcheck="false">
      <span id="places-found" class="unseen" role="status"></span>
    </header>
    <p id="no-place" aria-hidden="true"></p>
    <ul id="place-results" role="listbox" aria-label="Places" hidden></ul>
    <section id="all-countries" aria-labelledby="countries-title">
      <div class="heading">
        <h3 id="countries-title">Countries</h3>
        <small id="countries-cleared"></small>
        <select id="country-order" aria-label="Order">
          <option value="progress">By progress</option>
          <option value="size">By size</option>
          <option value="name">By name</option>
        </select>
      </div>
      <ul id="country-list"></ul>
    </section>
    <footer></footer>
  </dialog>`;

/** @param {Scene} scene */
export function mount(scene) {
  const { planet, goal, canvas, camera, flights, requests, picked, bindKeys } = scene;
  const [{ countries, world }, hasTowns] = [planet, planet.geography.has_towns];
  const dialog = addSheet(markup());
  const [box] = dialog.querySelectorAll("input");
  const hasRegions = planet.geography.own?.has_regions;
  box.placeholder = hasTowns ? (hasRegions ? "Town or region" : "Town, region, country") : say`Country`;
  box.ariaLabel = hasTowns ? say`Find a town${hasRegions ? "" : ", province"} or country` : say`Find a country`;
  const sources = [hasTowns && "GeoNames", !hasRegions && "Natural Earth"].filter(Boolean).join(" and ");
  setTexts(dialog, { footer: sources && `${hasRegions ? "Towns from" : "From"} ${sources}.` });
  const finder = new Finder((text) => get(`/api/worlds/${world.id}/places?q=${encodeURIComponent(text)}`));
  const relist = listCountries(scene, dialog, leave);
  /** @type {Place | null} The town that the camera is flying to. */
  let sought = null;

  function leave() {
    dialog.close();
    canvas.focus();
  }

  /** @param {Place} place */
  function goTo(place) {
    leave();
    sought = place.box ? null : place;
    // Someone who has yet to dig has come to start, and anyone else may only want to look.
    if (!place.box) return (planet.isFirstDig ? requests.enter : requests.show).emit(fromPair(place.cell));
    const country = place.kind === "country" && countries.byId(place.country ?? "");
    if (country) goal.choose(country);
    flights.flyOver({ box: place.box });
    picked.emit(fromPair(place.cell), country ? "country" : "province");
  }

  function open() {
    if (countries.atlas.length === 0) return;
    box.value = "";
    finder.seek("");
    dialog.showModal();
    relist();
  }

  showResults({ dialog, box, finder, countries, choose: goTo });
  box.addEventListener("input", () => finder.seek(box.value));
  dialog.addEventListener("close", () => dialog.open || finder.seek(""));
  finder.changed.on(() => {
    partOf(dialog, "#all-countries").hidden = finder.answer !== null;
  });
  // A district has the name of its largest town, which would look like the wrong place.
  flights.ended.on(() => {
    const [town, { district }] = [sought, goal];
    sought = null;
    if (!town || !district || district.name === town.name || !camera.canAim) return;
    if (camera.shows(fromPair(town.cell))) toast(`${town.name} lies in the district of ${district.name}.`, "news");
  });
  requests.countries.on(open);
  bindKeys({ "/": open, c: open });
}
