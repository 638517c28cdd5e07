// Plays a board by logic alone, as `terrasweep/classic/field.py` does.

/** @import { Setup } from "../../kit/net/wire.js" */
import { DEFUSED, HIDDEN, MAX_NUMBER, WATER } from "../../kit/codes.js";
import { truthOf } from "./board.js";
import { Deductions, MINE, SAFE, TOO_HARD } from "./deduce.js";
import { oddsInsideRim } from "./odds.js";
import { insideRim, stepsAround, withRim } from "./rim.js";

class Reasoner {
  #truth;
  #codes;
  #steps;
  #mineCount;
  #minesLeft;
  #safeLeft;
  /** @type {number[]} Cells that changed since the numbers at and around them were read. */
  #changed = [];

  /**
   * @param {Setup} settings
   * @param {Uint8Array} mines
   */
  constructor(settings, mines) {
    this.#truth = withRim(settings, truthOf(settings, mines));
    this.#codes = this.#truth.map((code) => (code === WATER ? WATER : HIDDEN));
    this.#steps = stepsAround(settings);
    this.#mineCount = this.#minesLeft = settings.mines;
    this.#safeLeft = mines.length - settings.mines;
  }

  /**
   * Plays every certain move, and returns whether they clear the board.
   * @param {number} first
   */
  clearsFrom(first) {
    for (this.#settle(first, SAFE); this.#changed.length; ) {
      const undecided = this.#playByNumbers();
      if (this.#safeLeft === 0) return true;
      // With mines and room to spare beyond the frontier, their number proves nothing.
      if (undecided !== null && undecided < this.#minesLeft && undecided <= this.#safeLeft) return false;
      oddsInsideRim(this.#codes, this.#steps, this.#mineCount)?.forEach((chance, cell) => {
        if (chance === 0) this.#settle(cell, SAFE);
      });
    }
    return false;
  }

  /** Returns how many hidden cells touch a number in the end, or null if some were too hard to decide. */
  #playByNumbers() {
    for (;;) {
      this.#playSingleNumbers();
      const frontier = this.#frontier();
      const deductions = new Deductions(this.#codes, this.#steps);
      for (const cell of frontier) deductions.verdict(cell);
      for (const cell of frontier) this.#settle(cell, deductions.verdict(cell));
      if (this.#changed.length) continue;
      const isSure = !deductions.hasGivenUp && frontier.every((cell) => deductions.verdict(cell) !== TOO_HARD);
      return isSure ? frontier.length : null;
    }
  }

  #playSingleNumbers() {
    for (const cell of this.#changed) {
      this.#playNumber(cell);
      for (const step of this.#steps) this.#playNumber(cell + step);
    }
    this.#changed = [];
  }

  /** @param {number} cell */
  #playNumber(cell) {
    let [owed, hidden] = [this.#codes[cell], 0];
    if (owed > MAX_NUMBER) return;
    for (const step of this.#steps) {
      if (this.#codes[cell + step] === HIDDEN) hidden++;
      else if (this.#codes[cell + step] === DEFUSED) owed--;
    }
    if (hidden && (owed === 0 || owed === hidden)) {
      for (const step of this.#steps) this.#settle(cell + step, owed ? MINE : SAFE);
    }
  }

  #frontier() {
    const [codes, frontier] = [this.#codes, /** @type {number[]} */ ([])];
    for (let cell = 0; cell < codes.length; cell++) {
      if (codes[cell] === HIDDEN && this.#steps.some((step) => codes[cell + step] <= MAX_NUMBER)) frontier.push(cell);
    }
    return frontier;
  }

  /** @type {(cell: number, verdict: number) => void} */
  #settle(cell, verdict) {
    if (this.#codes[cell] !== HIDDEN || (verdict !== SAFE && verdict !== MINE)) return;
    this.#codes[cell] = verdict === MINE ? DEFUSED : this.#truth[cell];
    if (verdict === MINE) this.#minesLeft--;
    else this.#safeLeft--;
    this.#changed.push(cell);
  }
}

/** @type {(settings: Setup, mines: Uint8Array, first: number) => boolean} */
export function needsNoGuess(settings, mines, first) {
  return new Reasoner(settings, mines).clearsFrom(insideRim(settings, first));
}
