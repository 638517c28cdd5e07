/** @import { Pilot } from "../input/pilot.js" */
/** @import { Clearing, Season, Sighting } from "../state/community.js" */
/** @import { Activity } from "../state/activity.js" */
/** @import { Planet } from "../state/planet.js" */

import { counted, formatDay } from "../../kit/formats.js";
import { fromPair } from "../../kit/grid.js";
import {
  byId,
  onClick,
  partOf,
  sentenceOf,
  setAttribute,
  setShown,
  setText,
  sheetById,
  stamp,
} from "../../kit/ui/dom.js";
import { nameElement } from "../../kit/ui/names.js";
import { fetchRegion } from "../state/api.js";
import { fetchSeasons } from "../state/community.js";
import { colourOf } from "../state/others.js";
import { timeAgo } from "../state/sentences.js";
import { addressOf } from "./address.js";
import { Leaders } from "./leaders.js";

const PAGES = /** @type {const} */ (["leaders", "activity", "seasons"]);
const CLEARINGS_IN_THE_HUD = 3;
const MOST_DIGGERS = 6;

/** The shared world's sheet of leaders, activity and seasons, and the HUD's feed of cleared countries. */
export class Community {
  #dialog = sheetById("community");
  #leaders;
  #feedShows = "";

  /**
   * @param {Planet} planet
   * @param {Pilot} pilot
   * @param {Activity} activity
   * @param {() => string | null} ownId
   */
  constructor(planet, pilot, activity, ownId) {
    this.planet = planet;
    this.pilot = pilot;
    this.activity = activity;
    this.ownId = ownId;
    this.#leaders = new Leaders(planet, ownId);
    setText("community-title", `Season ${planet.world.season}`);
    for (const page of PAGES) onClick(`show-${page}`, () => this.open(page));
  }

  get isOpen() {
    return this.#dialog.open;
  }

  /** @param {(typeof PAGES)[number]} page */
  open(page) {
    this.#turnTo(page);
    if (page === "leaders") this.#leaders.show();
    if (page === "seasons") this.#listSeasons();
    if (page === "activity") {
      const listed = this.activity.recent;
      this.#listActivity();
      this.activity.refresh().then(
        () => this.activity.recent !== listed && this.#listActivity(),
        (error) => setText("no-diggers", sentenceOf(error)),
      );
    }
  }

  /** @param {string} countryId "" for the whole Earth. */
  openLeaders(countryId) {
    this.#turnTo("leaders");
    this.#leaders.show(countryId);
  }

  /** The sheet's own rows keep their places while it is open, so that none moves from under a finger. */
  showActivity() {
    const latest = this.activity.recent.cleared.slice(0, CLEARINGS_IN_THE_HUD);
    const shows = JSON.stringify([latest, this.ownId()]);
    if (shows === this.#feedShows) return;
    this.#feedShows = shows;
    byId("feed", HTMLElement).replaceChildren(...latest.map((clearing) => this.#clearingRow(clearing)));
  }

  /** @param {(typeof PAGES)[number]} page */
  #turnTo(page) {
    for (const each of PAGES) {
      setShown(each, each === page);
      setAttribute(byId(`show-${each}`, HTMLElement), "aria-pressed", each === page);
    }
    if (!this.isOpen) this.#dialog.showModal();
    byId(`show-${page}`, HTMLElement).focus();
  }

  #listActivity() {
    const { places, cleared } = this.activity.recent;
    const diggers = places.slice(0, MOST_DIGGERS);
    byId("digger-list", HTMLElement).replaceChildren(...diggers.map((place) => this.#diggerRow(place)));
    byId("clearing-list", HTMLElement).replaceChildren(...cleared.map((clearing) => this.#clearingRow(clearing)));
    setText("no-diggers", places.length ? "" : "Nobody has dug in the last hour.");
    setText("no-clearings", cleared.length ? "" : "No country is cleared yet.");
  }

  /** @param {Sighting} place */
  #diggerRow({ cell, player_id: playerId, name, played_at: playedAt }) {
    const row = this.#placeRow(playedAt, () => this.pilot.flyInTo(fromPair(cell)));
    row.style.setProperty("--player", colourOf(playerId));
    partOf(row, "strong").append(nameElement(name));
    if (playerId === this.ownId()) partOf(row, "strong").after(stamp("you-template"));
    const { world, countries } = this.planet;
    const detail = partOf(row, ".detail");
    setText(detail, "…");
    fetchRegion(world.id, fromPair(cell))
      .catch(() => null)
      .then((region) => setText(detail, countries.ofRegion(region ?? 0)?.name ?? "Somewhere on Earth"));
    return row;
  }

  /** @param {Clearing} clearing */
  #clearingRow({ id, name, leader, leader_id: leaderId, cleared_at: clearedAt }) {
    const outline = this.planet.countries.atlas.find((country) => country.id === id);
    const row = this.#placeRow(clearedAt, () => outline && this.pilot.flyOver(outline));
    row.classList.add("cleared");
    setText(partOf(row, "strong"), name);
    const who = leader !== null && (leaderId === this.ownId() ? "you" : nameElement(leader));
    partOf(row, ".detail").append(...(who ? ["Cleared, led by ", who] : ["Cleared"]));
    return row;
  }

  /**
   * @param {number} time
   * @param {() => void} fly
   */
  #placeRow(time, fly) {
    const row = stamp("place-template");
    setText(partOf(row, ".when"), timeAgo(this.planet.player.now - time));
    partOf(row, "button").addEventListener("click", () => {
      this.#dialog.close();
      byId("map", HTMLElement).focus();
      fly();
    });
    return row;
  }

  async #listSeasons() {
    try {
      const seasons = (await fetchSeasons()).sort((a, b) => b.season - a.season);
      byId("season-list", HTMLElement).replaceChildren(...seasons.map((season) => this.#seasonRow(season)));
      setText("seasons-problem", "");
    } catch (error) {
      setText("seasons-problem", sentenceOf(error));
    }
  }

  /** @param {Season} season */
  #seasonRow({ id, season, started_at: start, ended_at: end, revealed }) {
    const row = stamp("season-template");
    const link = partOf(row, "a");
    setAttribute(link, "href", `${addressOf(id)}#${this.pilot.camera.fragment}`);
    setAttribute(link, "aria-current", season === this.planet.world.season);
    setText(partOf(row, "strong"), `Season ${season}`);
    setText(partOf(row, ".when"), end ? "View only" : "Under way");
    const days = end ? `${formatDay(start * 1000)} to ${formatDay(end * 1000)}` : `Since ${formatDay(start * 1000)}`;
    setText(partOf(row, ".detail"), `${days} · ${counted(revealed, "cell")}`);
    return row;
  }
}
