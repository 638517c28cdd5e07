// Decides which digs are sent as `land`, so that nobody starts a district blind.
// In doubt a dig is a landing: the worst that one can do is nothing, and it is never followed by a dig unasked.

/** @import { Point, Rect } from "../../kit/grid.js" */
/** @import { DistrictRow } from "../../kit/net/wire.js" */
/** @import { Planet } from "./planet.js" */
import { HIDDEN, isOpenAndSafe, UNKNOWN } from "../../kit/codes.js";
import { Emitter } from "../../kit/events.js";
import { CHUNK, isSameCell, WHOLE_CHUNK } from "../../kit/grid.js";
import { isBesideNumbers } from "./district-cells.js";

/** How long a player may take to see that a landing is gone, as when someone else has landed first. */
const NOTICE_MS = 1500;

export class Landings {
  /** @type {Emitter<[district: DistrictRow | undefined]>} A landing opened nothing. Its district says why, if known. */
  missed = new Emitter();
  /** @type {Map<number, number>} By district with no landing, the time from which the player can know of it. */
  #knownFrom = new Map();
  /** @type {Set<number>} The chunks that have been read once, so that what opens in them now is news. */
  #read = new Set();
  /** @type {Set<number>} The chunks that have changed since they were read. */
  #unread = new Set();
  /** @type {{ cell: Point, until: number } | null} Where the cursor last showed a parachute. */
  #parachute = null;
  #planet;

  /** @param {Planet} planet */
  constructor(planet) {
    this.#planet = planet;
    // Among others it matters when ground opened. Alone it does not, so a flood's chunks are read only when asked about.
    /** @type {(key: number, cells?: Rect) => void} */
    const note = (key, cells = WHOLE_CHUNK) =>
      planet.hasCompany ? this.#noteOpenGround(key, cells) : void this.#unread.add(key);
    planet.chunks.changed.on(note);
    planet.districts.arrived.on(note);
    planet.answered.on(({ op, cell }, { result }) => {
      if (op !== "land") return;
      this.#parachute = null;
      if (result === "nothing") this.#askWhy(cell);
    });
  }

  /**
   * Whether to tell the player that a dig on this cell is a safe landing.
   * @param {Point} cell
   */
  isOffered(cell) {
    const { districts, crews, codeAt, canPlay } = this.#planet;
    const id = districts.numberAt(cell);
    if (!id || this.#goneFrom(id) < Infinity || districts.cleared.has(id) || crews.knots.touching(cell)) return false;
    return canPlay && codeAt(cell) === HIDDEN && !isBesideNumbers(this.#planet, cell);
  }

  /**
   * The same for the cursor's cell. Its parachute is a promise, which holds until the player can have seen it go.
   * @param {Point} cell
   */
  promise(cell) {
    const isOffered = this.isOffered(cell);
    if (isOffered) this.#parachute = { cell, until: Infinity };
    else if (this.#parachute?.until === Infinity) this.#parachute.until = Date.now() + NOTICE_MS;
    return isOffered;
  }

  /**
   * Whether a dig on this cell is sent as a landing. It is wherever one is offered, or was a moment ago.
   * @param {Point} cell
   */
  isDue(cell) {
    const { districts, crews, rules, codeAt, isFirstDig } = this.#planet;
    if (!districts.exist) return false;
    // A newcomer's dig is safe anyway, and also where others have begun.
    if (rules.landsNewcomers && isFirstDig) return this.isOffered(cell);
    if (codeAt(cell) === UNKNOWN) return true;
    if (codeAt(cell) !== HIDDEN || crews.knots.touching(cell)) return false;
    if (this.#parachute && isSameCell(cell, this.#parachute.cell) && Date.now() < this.#parachute.until) return true;
    if (isBesideNumbers(this.#planet, cell)) return false;
    return Date.now() < this.#goneFrom(districts.numberAt(cell) ?? 0);
  }

  /**
   * The time from which the player can know that a district has no landing. It is infinite while it may have one.
   * @param {number} id
   */
  #goneFrom(id) {
    if (!this.#knownFrom.has(id)) {
      for (const key of this.#unread) this.#noteOpenGround(key, WHOLE_CHUNK);
      this.#unread.clear();
    }
    return this.#knownFrom.get(id) ?? Infinity;
  }

  /**
   * @param {number} key
   * @param {Rect} cells
   */
  #noteOpenGround(key, { left, top, right, bottom }) {
    const { chunks, districts, hasCompany } = this.#planet;
    const [numbers, chunk] = [districts.numbersIn(key), chunks.get(key)];
    if (!numbers || !chunk) return;
    const from = hasCompany && this.#read.has(key) ? Date.now() + NOTICE_MS : 0;
    this.#read.add(key);
    if (chunk.version === 0) return; // Nothing has ever been played in it.
    const { codes } = chunk;
    let last = 0;
    for (let row = top; row < bottom; row++) {
      for (let index = row * CHUNK + left; index < row * CHUNK + right; index++) {
        if (numbers[index] === last || !isOpenAndSafe(codes[index])) continue;
        last = numbers[index];
        if (!this.#knownFrom.has(last)) this.#knownFrom.set(last, from);
      }
    }
  }

  /** @param {Point} cell Its district has no safe cell, or open ground that the page may not hold. Digs there are ordinary once the player is told. */
  async #askWhy(cell) {
    const { districts } = this.#planet;
    try {
      const id = await districts.find(cell);
      if (!id) return;
      const { district } = await districts.describe(id);
      if (this.#goneFrom(id) === Infinity) this.#knownFrom.set(id, Date.now() + NOTICE_MS);
      this.missed.emit(district);
    } catch {
      this.missed.emit(undefined);
    }
  }
}
