// The areas that the player has lately played in, whose clearing is theirs to celebrate. They outlast a reload.

import { StoredValue } from "../../../kit/storage.js";

const WORKING_MS = 10 * 60_000;

/** @template {string | number} Id */
export class RecentWork {
  /** @type {StoredValue<Record<string, number>>} */
  #stored;
  /** The time of the last move, by area. Each tab has its copy, so that a hidden one takes no other's celebration. */
  #playedAt;

  /** @param {string} name In storage. */
  constructor(name) {
    this.#stored = new StoredValue("localStorage", name);
    this.#playedAt = { ...this.#stored.read() };
  }

  /** @param {Id} id */
  note(id) {
    this.#set(String(id), Date.now());
  }

  /**
   * Returns those of some cleared areas that were lately played in, and each only once.
   * @param {Id[]} cleared
   */
  finish(cleared) {
    const finished = cleared.filter((id) => isRecent(this.#playedAt[String(id)] ?? 0));
    for (const id of finished) this.#set(String(id), 0);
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
