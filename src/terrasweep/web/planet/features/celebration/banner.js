// The banner, with its sound and effects. What is cleared while it shows joins it, so a flood gets one party.

/** @import { Scene } from "../../scene.js" */
/** @import { Country } from "../../state/countries.js" */
/** @import { Party, Size } from "./words.js" */
import { counted } from "../../../kit/formats.js";
import { fromPair } from "../../../kit/grid.js";
import { confetti } from "../../../kit/paint/effects.js";
import { GOLD } from "../../../kit/paint/palette.js";
import { districtScore, SCORES } from "../../../kit/sound/scores.js";
import { html, partOf } from "../../../kit/ui/dom.js";
import { announce } from "../../../kit/ui/notices.js";
import { showStars } from "../../../kit/ui/stars.js";
import { paintOutline } from "../../map/outline.js";
import { wave } from "../../map/wave.js";
import { addTo, setTexts } from "../../shell.js";
import { describeParty, explainStars, nextAfter } from "./words.js";

/** @type {Record<Size, { kicker: string, showsMs: number, waveCells: number, confetti: number }>} */
const SIZES = {
  district: { kicker: "Cleared", showsMs: 5000, waveCells: 16, confetti: 0 },
  province: { kicker: "Province cleared!", showsMs: 6000, waveCells: 24, confetti: 1 },
  country: { kicker: "Cleared!", showsMs: 7000, waveCells: 32, confetti: 2 },
};
/** A flood can clear thousands of districts, and the server is asked about this many. */
const MOST_DESCRIBED = 4;
const GLOW_MS = 1600;
/** The offer of a first crew has to be read and weighed. */
const OFFER_MS = 20_000;

const markup = () => html`
  <section id="celebration" class="panel pops" hidden>
    <p class="kicker"></p>
    <h2 id="celebration-name"></h2>
    <div id="celebration-stars" class="stars" role="img" hidden></div>
    <p id="celebration-why"></p>
    <p id="celebration-leader"></p>
    <p id="celebration-detail"></p>
    <div id="first-crew" hidden>
      <p><strong>You have earned a crew!</strong> It plays the easy moves, and leaves you the rest.</p>
      <button id="send-first-crew" class="button" type="button"></button>
    </div>
  </section>`;

/** @returns {Party & { asked: number }} */
const newParty = () => ({ countries: [], districts: [], pages: [], asked: 0 });

export class Banner {
  party = newParty();
  #root = addTo("notices", markup());
  #timer = 0;
  #showsMs = 0;
  /** Whether the first crew has been earned, and no banner has yet gone with its offer. */
  #owesOffer = false;
  /** The last district that was cleared while it was on offer. */
  #overtaken = 0;
  #scene;

  /** @param {Scene} scene */
  constructor(scene) {
    this.#scene = scene;
    const { crews, districts } = scene.planet;
    this.#root.addEventListener("click", () => this.hide());
    partOf(this.#root, "#send-first-crew").addEventListener("click", () => {
      const next = nextAfter(this.party, districts.cleared);
      if (next) scene.requests.dispatch.emit(fromPair(next.heart));
    });
    crews.reported.on((before, isNews) => {
      if (!isNews || before.count || !crews.report.count || !scene.planet.canPlay) return;
      this.#owesOffer = true;
      if (this.shows) this.#show();
    });
    districts.newlyCleared.on(() => this.#owesOffer && this.shows && this.#offerCrew());
  }

  get shows() {
    return !this.#root.hidden;
  }

  /** @param {Country[]} countries */
  addCountries(countries) {
    this.party.countries = [...this.party.countries, ...countries].sort((a, b) => b.land_cells - a.land_cells);
    this.#show();
  }

  /** @param {number[]} ids */
  async addDistricts(ids) {
    const [{ party }, { planet, goal }] = [this, this.#scene];
    const { districts } = planet;
    /** @type {(id: number) => number} */
    const rankOf = (id) =>
      id === goal.district?.id ? Number.MAX_SAFE_INTEGER : (districts.cleared.get(id)?.land_cells ?? 0);
    // A country's banner names no district. It needs a page only for the goal's stars or the first crew's offer.
    const mayOffer = planet.canPlay && (this.#owesOffer || planet.crews.report.count === 0);
    const needsPage = ids.includes(goal.district?.id ?? 0) || (mayOffer && party.asked === 0);
    const most = party.countries.length ? Number(needsPage) : MOST_DESCRIBED - party.asked;
    const asked = most > 0 ? [...ids].sort((a, b) => rankOf(b) - rankOf(a)).slice(0, most) : [];
    party.asked += asked.length;
    party.districts = party.districts.concat(ids);
    if (this.shows && party.countries.length) this.#stay();
    else if (this.shows) this.#show();
    if (asked.length === 0) return;
    const pages = await Promise.all(asked.map((id) => districts.describe(id).catch(() => [])));
    if (party !== this.party) return;
    party.pages = [...party.pages, ...pages.flat()].sort((a, b) => rankOf(b.district.id) - rankOf(a.district.id));
    this.#show();
  }

  /** @param {string} leaders */
  credit(leaders) {
    setTexts(this.#root, { "#celebration-leader": `Led by ${leaders}` });
    announce(`Led by ${leaders}.`);
  }

  hide() {
    clearTimeout(this.#timer);
    this.party = newParty();
    if (this.shows) this.#owesOffer = false;
    this.#root.hidden = true;
    setTexts(this.#root, { "#celebration-leader": "" });
    this.#scene.refresh();
  }

  #show() {
    const [root, { party }] = [this.#root, this];
    const words = describeParty(this.#scene.planet, party);
    if (!words) return this.hide();
    const { size, name, cells, tally } = words;
    const isGrander = root.hidden || root.dataset.size !== size;
    // Of many districts, only the goal's stars are worth showing.
    const page = party.pages.find(
      ({ district }) => party.districts.length === 1 || district.id === this.#scene.goal.district?.id,
    );
    const stars = page ? explainStars(page) : "";
    const why = stars && page?.district.name !== name ? `${page?.district.name}: ${stars}` : stars;
    const isWhyNews = why && partOf(root, "#celebration-why").textContent === "";
    setTexts(root, {
      ".kicker": SIZES[size].kicker,
      "#celebration-name": name,
      "#celebration-why": why,
      "#celebration-detail": cells ? `${counted(cells, "cell")} · ${tally}` : tally,
    });
    showStars(partOf(root, "#celebration-stars"), page);
    root.dataset.size = size;
    root.hidden = false;
    if (isGrander) announce(`Cleared: ${name}. That makes ${tally}.`);
    if (why && (isGrander || isWhyNews)) announce(why);
    if (isGrander) this.#cheer(size);
    this.#showsMs = this.#offerCrew() ? OFFER_MS : SIZES[size].showsMs;
    this.#stay();
  }

  /** Starts its time on the screen afresh. */
  #stay() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.hide(), this.#showsMs);
  }

  /** Returns whether the offer shows. */
  #offerCrew() {
    const offer = partOf(this.#root, "#first-crew");
    const next = this.#owesOffer && nextAfter(this.party, this.#scene.planet.districts.cleared);
    if (this.#owesOffer && !next) this.#askForNext();
    if (next) setTexts(offer, { button: `Send it to ${next.name}` });
    if (next && offer.hidden) announce("You have earned a crew, which plays the obvious moves. S sends it.");
    offer.hidden = !next;
    return Boolean(next);
  }

  /** The district that the server offered has been cleared since, so it is asked for another. */
  async #askForNext() {
    const { party } = this;
    const [stale] = party.pages;
    if (!stale?.next || stale.next.id === this.#overtaken) return;
    this.#overtaken = stale.next.id;
    const fresh = await this.#scene.planet.districts.describe(stale.district.id).catch(() => stale);
    party.pages = party.pages.map((page) => (page === stale ? fresh : page));
    if (party === this.party) this.#show();
  }

  /** @param {Size} size */
  #cheer(size) {
    const [{ countries, districts, pages }, { renderer, speaker, goal }] = [this.party, this.#scene];
    const { effects } = renderer;
    if (size === "district") speaker.play(districtScore(pages[0].district.stars?.length ?? 0));
    else speaker.play(size === "province" ? SCORES.province : SCORES.fanfare);
    effects.play(wave(fromPair((countries[0] ?? pages[0]).heart), SIZES[size].waveCells, GOLD));
    for (let burst = 0; burst < SIZES[size].confetti; burst++) effects.play(confetti());
    const { cells } = goal;
    if (!cells || !districts.includes(cells.id)) return;
    effects.play({
      movesMs: GLOW_MS,
      paint: (context, frame, progress) =>
        paintOutline(context, frame, cells.edges, GOLD, 1 + 2 * Math.sin(Math.PI * progress)),
    });
  }
}
