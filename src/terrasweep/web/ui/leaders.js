/** @import { Identity } from "../net/api.js" */
/** @import { Leader } from "../net/community.js" */
/** @import { Planet } from "../state/planet.js" */

import { formatCount } from "../core/formats.js";
import { EARTH } from "../net/api.js";
import { fetchLeaders } from "../net/community.js";
import { colourOf } from "../state/others.js";
import { byId, partOf, sentenceOf, setShown, setText, stamp } from "./dom.js";

/** The leaderboards: of today or the season, overall or in a country. */
export class Leaders {
  #form = byId("leaders-choice", HTMLFormElement);
  #country = byId("leaders-country", HTMLSelectElement);
  #list = byId("leader-list", HTMLElement);
  #questions = 0;

  /**
   * @param {Planet} planet
   * @param {() => Identity | null} me
   */
  constructor(planet, me) {
    this.planet = planet;
    this.me = me;
    this.#form.addEventListener("change", () => this.show());
    setShown("leaders-period", planet.world.id === EARTH);
  }

  /** @param {string} [countryId] "" for the whole Earth. Without one, the last choice stands. */
  async show(countryId = this.#country.value) {
    const { world, countries } = this.planet;
    if (this.#country.length !== 1 + countries.all.length) {
      this.#country.length = 1;
      this.#country.append(...countries.all.map(({ id, name }) => new Option(name, id)));
    }
    this.#country.value = countryId;
    const period = String(new FormData(this.#form).get("period"));
    const question = ++this.#questions;
    this.#list.ariaBusy = "true";
    const answer = await fetchLeaders(world.id, period, countryId).catch(sentenceOf);
    if (question !== this.#questions) return;
    const leaders = typeof answer === "string" ? [] : answer;
    this.#list.ariaBusy = "false";
    this.#list.replaceChildren(...leaders.map((leader, index) => this.#rowFor(leader, index + 1)));
    this.#list.scrollTop = 0;
    const nobody = `Nobody has earned XP here ${period === "today" ? "today" : "in this season"}.`;
    setText("leaders-note", typeof answer === "string" ? answer : leaders.length ? "" : nobody);
    const rank = leaders.findIndex(({ id }) => id === this.me()?.id) + 1;
    const standing = rank ? `You are number ${rank}. ` : "";
    setText(
      "leaders-footnote",
      standing + (period === "today" ? "A day starts at midnight UTC." : "The best 100, by XP."),
    );
  }

  /**
   * @param {Leader} leader
   * @param {number} rank
   */
  #rowFor({ id, name, xp }, rank) {
    const row = stamp("leader-template");
    row.style.setProperty("--player", colourOf(id));
    setText(partOf(row, ".rank"), String(rank));
    setText(partOf(row, "bdi"), name);
    setText(partOf(row, ".xp"), `${formatCount(xp)} XP`);
    if (id === this.me()?.id) row.ariaCurrent = "true";
    else partOf(row, ".you").remove();
    return row;
  }
}
