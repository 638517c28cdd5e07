// Asks the server for places while the player types: one request at a time, and always last for the latest text.

/** @import { Place } from "../../../kit/net/wire.js" */
import { Emitter } from "../../../kit/events.js";

/** @typedef {{ text: string, places: Place[], error?: unknown }} Answer */

export class Finder {
  changed = new Emitter();
  /** @type {Answer | null} It stays until a later one comes, so the list never blinks. Null while nothing is typed. */
  answer = null;
  #text = "";
  #isAsking = false;

  /** @param {(text: string) => Promise<Place[]>} fetchPlaces */
  constructor(fetchPlaces) {
    this.fetchPlaces = fetchPlaces;
  }

  /** Whether the answer is to what was last typed. */
  get isCurrent() {
    return (this.answer?.text ?? "") === this.#text;
  }

  /** @param {string} typed */
  seek(typed) {
    this.#text = typed.trim();
    if (this.#text) return void this.#ask();
    this.answer = null;
    this.changed.emit();
  }

  async #ask() {
    const text = this.#text;
    if (this.#isAsking || (this.isCurrent && !this.answer?.error)) return;
    this.#isAsking = true;
    const answer = await this.fetchPlaces(text).then(
      (places) => ({ text, places }),
      (error) => ({ text, places: [], error }),
    );
    this.#isAsking = false;
    if (!this.#text) return;
    this.answer = answer;
    this.changed.emit();
    if (!this.isCurrent) this.#ask();
  }
}
