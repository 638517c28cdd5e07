/** @import { Leader } from "../state/community.js" */
/** @import { Planet } from "../state/planet.js" */

import { formatCount } from "../../kit/formats.js";
import { EARTH } from "../../kit/net/api.js";
import { byId, partOf, sentenceOf, setShown, setText, stamp } from "../../kit/ui/dom.js";
import { fetchLeaders, fetchRank } from "../state/community.js";
import { colourOf } from "../state/others.js";

/** The leaderboards: of today or the season, overall or in a country. */
export class Leaders {
  #form = byId("leaders-choice", HTMLFormElement);
  #country = byId("leaders-country", HTMLSelectElement);
  #list = byId("leader-list", HTMLElement);
  #questions = 0;

  /**
   * @param {Planet} planet
   * @param {() => string | null} ownId
   */
  constructor(planet, ownId) {
    this.planet = planet;
    this.ownId = ownId;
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
    const rule = period === "today" ? "A day starts at midnight UTC." : "The best 100, by XP.";
    const ownId = this.ownId();
    const listed = leaders.findIndex(({ id }) => id === ownId) + 1;
    setText("leaders-footnote", listed ? `You are number ${listed}. ${rule}` : rule);
    if (listed || !ownId || !leaders.length) return;

    // The list is of use without this, so a failure only leaves it out.
    const own = await fetchRank(world.id, period, countryId).catch(() => null);
    if (question !== this.#questions || !own?.rank) return;
    setText("leaders-footnote", `You are number ${formatCount(own.rank)} of ${formatCount(own.players)}. ${rule}`);
    const name = byId("own-name", HTMLElement).textContent ?? "";
    if (own.rank > leaders.length) this.#list.append(this.#rowFor({ id: ownId, name, xp: own.xp }, own.rank));
  }

  /**
   * @param {Leader} leader
   * @param {number} rank
   */
  #rowFor({ id, name, xp }, rank) {
    const row = stamp("leader-template");
    row.style.setProperty("--player", colourOf(id));
    setText(partOf(row, ".rank"), formatCount(rank));
    setText(partOf(row, "bdi"), name);
    setText(partOf(row, ".xp"), `${formatCount(xp)} XP`);
    if (id !== this.ownId()) return row;
    row.ariaCurrent = "true";
    partOf(row, "bdi").after(stamp("you-template"));
    return row;
  }
}
