// What presses and clicks mean on a board, whether a mouse, a finger or a key makes them.

/** @import { Point } from "../../kit/grid.js" */
/** @import { Click } from "../../kit/input/pointer.js" */
/** @import { Match } from "../game/match.js" */
import { Emitter } from "../../kit/events.js";
import { neighboursOf } from "../../kit/grid.js";
import { DoubleTap, opFor } from "../../kit/input/clicks.js";
import { canChord, codeAt } from "../game/position.js";
import { isOver } from "../game/recording.js";

export class BoardClicks {
  isFlagging = false;
  hasPlayed = false;
  /** @type {Point[]} The cells that would open if the press ended now. */
  pressed = [];
  pressChanged = new Emitter();
  #double = new DoubleTap();
  #lastOp = "";

  /** @param {() => Pick<Match, "position" | "play">} currentMatch */
  constructor(currentMatch) {
    this.currentMatch = currentMatch;
  }

  /**
   * @param {Point} cell
   * @param {Click} click
   */
  press(cell, click) {
    const op = this.#opFor(cell, click);
    const isChording = op === "chord" || (click === "chord" && !isOver(this.currentMatch().position));
    this.pressed = isChording ? [cell, ...neighboursOf(cell)] : op === "reveal" ? [cell] : [];
    this.pressChanged.emit();
  }

  release() {
    this.pressed = [];
    this.pressChanged.emit();
  }

  /**
   * @param {Point} cell
   * @param {Click} click
   * @param {number} time In milliseconds.
   */
  click(cell, click, time = performance.now()) {
    const [op, match] = [this.#opFor(cell, click), this.currentMatch()];
    this.hasPlayed = true;
    if (!op) return;
    // A double click is one gesture, so its second half counts only where it does something new.
    const isSecond = this.#double.isCompletedBy(cell, time);
    const addsNothing = op !== "flag" && (op === this.#lastOp || (op === "chord" && !canChord(match.position, cell)));
    this.#lastOp = op;
    if (!(isSecond && addsNothing)) match.play(op, cell);
  }

  /** For a new game, whose first click may well fall where the last one did. */
  forget() {
    this.#double = new DoubleTap();
    this.hasPlayed = false;
  }

  /**
   * @param {Point} cell
   * @param {Click} click
   */
  #opFor(cell, click) {
    const { position } = this.currentMatch();
    return isOver(position) ? null : opFor(click, codeAt(position, cell), this.isFlagging);
  }
}
