// What presses and clicks mean on a board, whether a mouse, a finger or a key makes them.

/** @import { Point } from "../../kit/grid.js" */
/** @import { Click } from "../../kit/input/pointer.js" */
/** @import { Half } from "../../kit/input/presses.js" */
/** @import { Match } from "../game/match.js" */
import { Emitter } from "../../kit/events.js";
import { neighboursOf } from "../../kit/grid.js";
import { CellClicks } from "../../kit/input/clicks.js";
import { codeAt } from "../game/position.js";
import { isOver } from "../game/recording.js";

export class BoardClicks {
  hasPlayed = false;
  /** @type {Point[]} The cells that would open if the press ended now. */
  pressed = [];
  pressChanged = new Emitter();

  /** @param {() => Pick<Match, "position" | "play">} currentMatch */
  constructor(currentMatch) {
    this.currentMatch = currentMatch;
    this.clicks = new CellClicks((cell) => codeAt(currentMatch().position, cell), { name: "classic" });
  }

  /**
   * @param {Point} cell
   * @param {Click} click
   */
  press(cell, click) {
    if (isOver(this.currentMatch().position)) return;
    const op = this.clicks.press(cell, click);
    const isChording = op === "chord" || click === "chord";
    this.pressed = isChording ? [cell, ...neighboursOf(cell)] : op === "reveal" ? [cell] : [];
    this.pressChanged.emit();
  }

  release() {
    this.clicks.release();
    this.pressed = [];
    this.pressChanged.emit();
  }

  /**
   * @param {Point} cell
   * @param {Click} click
   * @param {Half} half
   */
  click(cell, click, half) {
    const [move, match] = [this.clicks.moveFor(cell, click, half), this.currentMatch()];
    if (!move || isOver(match.position)) return;
    this.hasPlayed = true;
    match.play(move.op, move.cell);
  }

  /** For a new game. */
  forget() {
    this.hasPlayed = false;
  }
}
