// Chooses the next knot: the nearest that the player has not passed over in this round.

/** @import { Point } from "../../../kit/grid.js" */
/** @import { Knot, Knots } from "../../state/knots.js" */

/** A knot this many cells from the view's centre is the one that the player is looking at. */
const HERE_CELLS = 2;

export class KnotRound {
  /** @type {Set<number>} */
  #skipped = new Set();
  /** @type {Knot | undefined} */
  #last;

  /** @param {Knots} knots */
  constructor(knots) {
    this.knots = knots;
  }

  /**
   * Skips the knot that it last gave, if that is still tied. Once all are skipped, a new round begins.
   * @param {Point} centre Of the view.
   * @param {boolean} isClose Whether a knot at the centre can be played from this view, and so is to be skipped too.
   */
  next(centre, isClose) {
    const { knots } = this;
    /** @type {(knot: Knot) => boolean} Its cell shifts as the player works on it. */
    const isPassed = (knot) =>
      isClose && [centre, this.#last].some((cell) => cell && knots.distance(cell, knot) <= HERE_CELLS);
    for (const knot of knots.all.filter(isPassed)) this.#skipped.add(knots.keyOf(knot));
    let knot = knots.nearest(centre, (each) => !this.#skipped.has(knots.keyOf(each)));
    if (!knot) this.#skipped.clear();
    knot ??= knots.nearest(centre, (each) => !isPassed(each)) ?? knots.nearest(centre);
    this.#last = knot;
    return knot;
  }
}
