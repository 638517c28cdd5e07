/** @import { Point } from "../../kit/grid.js" */
import { isSameCell } from "../../kit/grid.js";

const REST_MS = 80;

/** Asks the server for the region of a cell whose chunk is not here: one request at a time, once the cursor rests. */
export class Surveyor {
  onAnswer = () => {};
  /** @type {number | null | undefined} Null is water. */
  #region;
  /** @type {Point | null} */
  #wanted = null;
  #isAsking = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /** @param {(cell: Point) => Promise<number | null>} fetchRegion */
  constructor(fetchRegion) {
    this.fetchRegion = fetchRegion;
  }

  /**
   * The latest answer, which stands in until this cell's arrives.
   * @param {Point} cell
   */
  regionAt(cell) {
    if (!isSameCell(cell, this.#wanted)) {
      this.#wanted = cell;
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#ask(), REST_MS);
    }
    return this.#region;
  }

  async #ask() {
    const cell = this.#wanted;
    if (this.#isAsking || !cell) return;
    clearTimeout(this.#timer);
    this.#isAsking = true;
    this.#region = await this.fetchRegion(cell).catch(() => undefined);
    this.#isAsking = false;
    if (cell !== this.#wanted) this.#ask();
    this.onAnswer();
  }
}
