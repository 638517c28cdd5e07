// The countries that the player has lately played in, whose clearing is theirs to celebrate. They outlast a reload.

/** @import { Country } from "../../state/countries.js" */
import { StoredValue } from "../../../kit/storage.js";

const WORKING_MS = 10 * 60_000;

export class RecentWork {
  /** @type {StoredValue<Record<string, number>>} */
  #stored;
  /** The time of the last move, by country. Each tab has its copy, so that a hidden one takes no other's celebration. */
  #playedAt;

  /** @param {string} storageName */
  constructor(storageName) {
    this.#stored = new StoredValue("localStorage", `worked/${storageName}`);
    this.#playedAt = { ...this.#stored.read() };
  }

  /** @param {Country | undefined} country */
  note(country) {
    if (country && !country.cleared) this.#set(country.id, Date.now());
  }

  /**
   * Returns those that are cleared and were lately played in, and each only once.
   * @param {readonly Country[]} countries
   */
  finish(countries) {
    const finished = countries.filter(({ id, cleared }) => cleared && isRecent(this.#playedAt[id] ?? 0));
    for (const { id } of finished) this.#set(id, 0);
    return finished;
  }

  /**
   * @param {string} id
   * @param {number} time
   */
  #set(id, time) {
    this.#playedAt[id] = time;
    const ofAllTabs = Object.entries({ ...this.#stored.read(), [id]: time });
    this.#stored.write(Object.fromEntries(ofAllTabs.filter(([, playedAt]) => isRecent(playedAt))));
  }
}

/** @type {(time: number) => boolean} */
const isRecent = (time) => Date.now() - time < WORKING_MS;
