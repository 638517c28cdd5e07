// Where players have lately dug and what they have cleared. A quiet world costs no requests.

/** @import { Point } from "../../../kit/grid.js" */
/** @import { Clearing, Sighting } from "../../../kit/net/wire.js" */
import { Emitter } from "../../../kit/events.js";
import { fromPair } from "../../../kit/grid.js";

/** @typedef {{ places: Sighting[], cleared: Clearing[] }} Recent Both lists have the latest first. */

const REFETCH_MS = 5000;
/** In a crowd each page waits longer, so that together they ask about 50 times a second at most. */
const REFETCH_MS_A_PLAYER = 20;
/** A place this much older than the latest is no longer where the action is. */
const LIVELY_SECONDS = 120;

export class Activity {
  /** @type {Recent} */
  recent = { places: [], cleared: [] };
  online = 0;
  /** @type {Emitter<[fresh: Sighting[]]>} With the places that have seen a move since the last time. */
  changed = new Emitter();
  /** @type {number | null} Of the world, when it was last asked about. */
  #version = null;
  #isResting = false;
  #trips = 0;

  /**
   * @param {() => Promise<Recent>} fetchRecent
   * @param {() => number} worldVersion
   * @param {() => boolean} isShown
   */
  constructor(fetchRecent, worldVersion, isShown) {
    this.fetchRecent = fetchRecent;
    this.worldVersion = worldVersion;
    this.isShown = isShown;
  }

  /** For after the world has changed, or this may have come into view. */
  async follow() {
    if (this.#isResting || this.#version === this.worldVersion() || !this.isShown()) return;
    this.#isResting = true;
    await this.refresh().catch(() => {
      this.#version = null;
    });
    setTimeout(
      () => {
        this.#isResting = false;
        this.follow();
      },
      Math.max(REFETCH_MS, this.online * REFETCH_MS_A_PLAYER),
    );
  }

  /** Asks at once if the world has changed, for a player who waits for the answer. */
  async refresh() {
    const version = this.worldVersion();
    if (version === this.#version) return;
    const recent = await this.fetchRecent();
    const latest = this.recent.places[0]?.played_at ?? 0;
    [this.recent, this.#version] = [recent, version];
    this.changed.emit(recent.places.filter((place) => place.played_at > latest));
  }

  /**
   * Somewhere that another player has just dug. Asking again gives another place, if there is one.
   * @param {string | null} ownId
   * @param {(cell: Point) => boolean} isInView
   * @returns {Sighting | undefined}
   */
  nextDestination(ownId, isInView) {
    const theirs = this.recent.places.filter(({ player_id: id }) => id !== ownId);
    const lively = theirs.filter((place) => place.played_at > theirs[0].played_at - LIVELY_SECONDS);
    const elsewhere = lively.filter(({ cell }) => !isInView(fromPair(cell)));
    return elsewhere.length ? elsewhere[this.#trips++ % elsewhere.length] : lively[0];
  }
}
