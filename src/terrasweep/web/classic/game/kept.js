// This tab's game, running or finished, kept for a reload and for Back.

/** @import { Best } from "./records.js" */
/** @import { Choice } from "./settings.js" */
import { StoredValue } from "../../kit/storage.js";
import { throttle } from "../../kit/timing.js";

/** Opens a new game, whichever this tab had. */
export const NEW_GAME = "/classic?new";
const SAVE_EVERY_MS = 1000;

/** @typedef {{ choice: Choice, game: any, bests?: Best[] }} Kept Only a game that is over has `bests`, those that it set. */

export class KeptGame {
  /** @type {StoredValue<Kept | null>} */
  #stored;

  /** @param {string} key */
  constructor(key) {
    this.#stored = new StoredValue("sessionStorage", key);
  }

  /** @returns {Kept | null} What the page opens with. A link to Classic resumes a running game, but not a finished one. */
  resume() {
    const kept = this.#stored.read();
    const wantsNew = new URLSearchParams(location.search).has("new");
    if (wantsNew) history.replaceState(null, "", location.pathname);
    const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    const isLeft = wantsNew || ((kept?.bests ?? kept?.game?.ended) && arrival?.type === "navigate");
    return kept && isLeft ? { choice: kept.choice, game: null } : kept;
  }

  /** @param {() => Kept | null} current Saved as the page goes, and soon after each call of the function that is returned. */
  follow(current) {
    let [left, isOutdated] = ["", false];
    const save = () => isOutdated || this.#stored.write(current());
    const text = () => JSON.stringify(this.#stored.read());
    addEventListener("pagehide", () => {
      save();
      left = text();
    });
    // Back may bring this very page out of the browser's memory, after a later one has played on.
    addEventListener("pageshow", ({ persisted }) => {
      isOutdated = persisted && text() !== left;
      if (isOutdated) location.reload();
    });
    return throttle(save, SAVE_EVERY_MS);
  }
}
