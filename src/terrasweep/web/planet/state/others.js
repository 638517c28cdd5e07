// Where other players were last seen, and their colours. Times are in milliseconds.

/** @import { Point } from "../../kit/grid.js" */
/** @import { Mark } from "../../kit/net/wire.js" */

/** @typedef {{ id: string, name: string, cell: Point, from: Point, seenAt: number }} Other */

/** For how long a player shows after their last mark. */
export const SHOWS_MS = 7000;
const MOST = 200;

/** Bright enough for dark lettering, and unlike the white and gold of the player's own marks. */
const COLOURS = ["#ff8fa3", "#ff9a52", "#a9e34b", "#38e0b0", "#66d9ff", "#91a7ff", "#d0a2ff", "#ff8ce6"];

/** @type {(playerId: string) => string} The same on every page. */
export const colourOf = (playerId) =>
  COLOURS[[...playerId].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) >>> 0, 0) % COLOURS.length];

export class Others {
  /** @type {Map<string, Other>} The longest unseen comes first. */
  #byId = new Map();

  /**
   * @param {Mark} mark
   * @param {number} now
   */
  note([id, name, x, y], now) {
    const cell = { x, y };
    const before = this.#byId.get(id);
    this.#byId.delete(id);
    this.#byId.set(id, { id, name, cell, from: before?.cell ?? cell, seenAt: now });
    this.#forget(now);
  }

  /** @param {number} now */
  at(now) {
    this.#forget(now);
    return [...this.#byId.values()];
  }

  /** @param {number} now */
  #forget(now) {
    for (const { id, seenAt } of this.#byId.values()) {
      if (now - seenAt < SHOWS_MS && this.#byId.size <= MOST) return;
      this.#byId.delete(id);
    }
  }
}
