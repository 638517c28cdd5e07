// Decides which hidden cells the numbers prove safe or mined.
//
// It keeps a guess that fits every number, and a cell is proven when flipping it breaks numbers beyond mending.
// This follows `terrasweep/kernels/deduce.py` step for step: both must give up on the same cells, or the page and the
// server could take different draws for a no-guess board.

import { DEFUSED, EXPLODED, isCovered, MAX_NUMBER } from "../../kit/codes.js";

const UNASKED = 0;
export const SAFE = 1;
export const MINE = 2;
const EITHER = 3;
export const TOO_HARD = 4;

const [MENDED, IMPOSSIBLE, GAVE_UP] = [0, 1, 2];
const NOTHING_BROKEN = 8;
const MOST_LOOKS = 100_000;
const LOOKS_UNTIL_TIRED = 10 * MOST_LOOKS;
const MOST_LOOKS_WHEN_TIRED = 300;

export class Deductions {
  #steps;
  #verdicts;
  #guess;
  /** Hidden, not proven, and not yet settled by the running search. */
  #isFree;
  #isClue;
  /** A number, less the guessed mines around it. */
  #owed;
  /** @type {number[]} Each cell that the search flipped, or the complement of one that it holds. */
  #trail = [];
  #looksWasted = 0;

  /**
   * @param {Uint8Array} codes with a rim
   * @param {number[]} steps
   */
  constructor(codes, steps) {
    this.#steps = steps;
    this.#verdicts = new Int8Array(codes.length);
    this.#guess = new Int8Array(codes.length);
    this.#isFree = new Int8Array(codes.length);
    this.#isClue = new Int8Array(codes.length);
    this.#owed = new Int8Array(codes.length);
    const clues = this.#readClues(codes);
    for (const clue of clues) this.#applySingleNumbers(clue);
    // The guess takes on the numbers that it breaks one at a time. Leaving out a hard one only proves less.
    const broken = clues.filter((clue) => this.#owed[clue] !== 0);
    for (const clue of broken) this.#isClue[clue] = 0;
    for (const clue of broken) {
      this.#isClue[clue] = 1;
      if (this.#mend(clue) !== MENDED) this.#isClue[clue] = 0;
    }
  }

  get hasGivenUp() {
    return this.#looksWasted > 0;
  }

  /** @param {number} cell a hidden one */
  verdict(cell) {
    if (this.#verdicts[cell] !== UNASKED) return this.#verdicts[cell];
    this.#flip(cell);
    this.#isFree[cell] = 0;
    const outcome = this.#mend(cell);
    this.#isFree[cell] = 1;
    this.#verdicts[cell] = outcome === MENDED ? EITHER : TOO_HARD;
    for (const flipped of this.#trail) if (flipped >= 0) this.#verdicts[flipped] = EITHER;
    if (outcome !== MENDED) this.#flip(cell);
    if (outcome === IMPOSSIBLE) this.#prove(cell);
    return this.#verdicts[cell];
  }

  /** @param {Uint8Array} codes */
  #readClues(codes) {
    const clues = [];
    for (let cell = 0; cell < codes.length; cell++) {
      if (isCovered(codes[cell])) this.#isFree[cell] = 1;
      if (codes[cell] > MAX_NUMBER) continue;
      this.#owed[cell] = codes[cell];
      for (const step of this.#steps) {
        if (codes[cell + step] === DEFUSED || codes[cell + step] === EXPLODED) this.#owed[cell]--;
        else if (isCovered(codes[cell + step])) this.#isClue[cell] = 1;
      }
      if (this.#isClue[cell]) clues.push(cell);
    }
    return clues;
  }

  /** @param {number} first */
  #applySingleNumbers(first) {
    const waiting = [first];
    for (const clue of waiting) {
      const isMine = this.#owed[clue] > 0;
      if (isMine && this.#waysToMend(clue).spare !== 0) continue;
      for (const step of this.#steps) {
        const cell = clue + step;
        if (!this.#isFree[cell]) continue;
        if (isMine) this.#flip(cell);
        this.#prove(cell);
        for (const onward of this.#steps) if (this.#isClue[cell + onward]) waiting.push(cell + onward);
      }
    }
  }

  /** @param {number} cell */
  #flip(cell) {
    this.#guess[cell] ^= 1;
    const change = this.#guess[cell] ? 1 : -1;
    for (const step of this.#steps) this.#owed[cell + step] -= change;
  }

  /** @param {number} cell */
  #prove(cell) {
    this.#verdicts[cell] = this.#guess[cell] ? MINE : SAFE;
    this.#isFree[cell] = 0;
  }

  /**
   * How many free cells could mend a broken number, beyond those it needs, and one of them.
   * @param {number} clue
   */
  #waysToMend(clue) {
    const ways = { spare: -Math.abs(this.#owed[clue]), cell: -1 };
    const wrongGuess = this.#owed[clue] < 0 ? 1 : 0;
    for (const step of this.#steps) {
      if (this.#isFree[clue + step] && this.#guess[clue + step] === wrongGuess) {
        ways.spare++;
        ways.cell = clue + step;
      }
    }
    return ways;
  }

  /**
   * The same for the broken number with the fewest ways. Only `origin` and those beside a flip can be broken.
   * @param {number} origin
   */
  #nextFlip(origin) {
    let fewest = this.#isBroken(origin) ? this.#waysToMend(origin) : { spare: NOTHING_BROKEN, cell: -1 };
    for (let i = 0; i <= this.#trail.length; i++) {
      const cell = i < this.#trail.length ? this.#trail[i] : origin;
      if (cell < 0) continue;
      for (const step of this.#steps) {
        if (!this.#isBroken(cell + step)) continue;
        const ways = this.#waysToMend(cell + step);
        if (ways.spare < fewest.spare) fewest = ways;
      }
    }
    return fewest;
  }

  /** @param {number} cell */
  #isBroken(cell) {
    return this.#isClue[cell] === 1 && this.#owed[cell] !== 0;
  }

  /**
   * Flips free cells until the numbers at and around `origin` fit, and all others too. Failing, it changes nothing.
   * @param {number} origin
   */
  #mend(origin) {
    const mostLooks = this.#looksWasted < LOOKS_UNTIL_TIRED ? MOST_LOOKS : MOST_LOOKS_WHEN_TIRED;
    this.#trail = [];
    const trail = this.#trail;
    for (let looks = 0; ; ) {
      const { spare, cell } = this.#nextFlip(origin);
      looks += trail.length + 1;
      if (spare === NOTHING_BROKEN) break;
      if (spare >= 0 && looks < mostLooks) {
        this.#flip(cell);
        this.#isFree[cell] = 0;
        trail.push(cell);
        continue;
      }
      while (trail.length && (trail[trail.length - 1] < 0 || looks >= mostLooks)) {
        const last = /** @type {number} */ (trail.pop());
        if (last >= 0) this.#flip(last);
        this.#isFree[Math.max(last, ~last)] = 1;
      }
      if (!trail.length) {
        if (looks < mostLooks) return IMPOSSIBLE;
        this.#looksWasted += looks;
        return GAVE_UP;
      }
      this.#flip(trail[trail.length - 1]);
      trail[trail.length - 1] = ~trail[trail.length - 1];
    }
    for (const cell of trail) this.#isFree[Math.max(cell, ~cell)] = 1;
    return MENDED;
  }
}
