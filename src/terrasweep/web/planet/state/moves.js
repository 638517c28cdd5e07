// The player's moves in one world, from the press until the server's answer.

/** @import { Point } from "../../kit/grid.js" */
/** @import { Answered, Op, Refused } from "../../kit/net/wire.js" */
/** @import { Connection } from "./connection.js" */
/** @import { Planet } from "./planet.js" */
import { FLAGGED, HIDDEN, isCovered } from "../../kit/codes.js";
import { fromPair } from "../../kit/grid.js";
import { newMoveId } from "../../kit/net/api.js";
import { Outbox } from "../../kit/net/outbox.js";

/** @typedef {{ op: Op, cell: Point, madeAt: number }} Move */

const MOST_UNANSWERED_MOVES = 200;

/** It tells what becomes of each move through the planet's events. */
export class Moves {
  #planet;
  /** @type {string | null} */
  #playerId = null;

  /**
   * @param {Planet} planet
   * @param {Connection} connection
   * @param {(message: object) => void} send
   */
  constructor(planet, connection, send) {
    this.#planet = planet;
    /** @type {Outbox<Move>} */
    this.outbox = new Outbox(
      connection.handOverMoves(planet.rules.storageName, () => [...this.outbox.moves]),
      (id, { op, cell }) => send({ type: "move", op, ...cell, id }),
    );
    this.outbox.slowed.on(() => planet.changed.emit());
    this.outbox.expired.on((moves) => {
      this.#abandon(moves);
      planet.refused.emit("The server was away for five minutes, so the moves that waited were given up.");
      planet.changed.emit();
    });
  }

  /** @returns {boolean} */
  get isFirstDig() {
    const { rules, player, world } = this.#planet;
    return rules.landsNewcomers ? player.standing?.landed === false : world.revealed === 0;
  }

  get waitingCells() {
    return this.outbox.isWaiting ? [...this.outbox.moves.values()].map(({ cell }) => cell) : [];
  }

  /**
   * @param {Op} op
   * @param {Point} cell
   */
  play(op, cell) {
    const planet = this.#planet;
    if (!planet.canPlay) return planet.refused.emit(planet.whyWatching);
    if (planet.link === "banned") return;
    const { moves, isWaiting } = this.outbox;
    if (moves.size >= MOST_UNANSWERED_MOVES) return planet.refused.emit("Wait for the server to catch up.");
    // Only one dig is safe, and a player who sees nothing open would try another.
    if (op === "reveal" && isWaiting && this.isFirstDig && [...moves.values()].some((move) => move.op === op)) {
      return planet.refused.emit("Your first dig is still waiting. A second one would not be safe.");
    }
    const id = newMoveId();
    this.outbox.add(id, { op, cell, madeAt: Date.now() });
    const code = planet.codeAt(cell);
    // Where flags are judged, only the server knows whether one will stand.
    if (op === "flag" && isCovered(code) && !planet.rules.judgesFlags) {
      planet.chunks.predict(cell, code === HIDDEN ? FLAGGED : HIDDEN, id);
    }
    planet.played.emit(cell);
    if (isWaiting) planet.changed.emit();
  }

  /** The planet has taken in a greeting, so moves can go. */
  resume() {
    const { playerId } = this.#planet;
    // One player's moves must not be played as another's.
    if (this.#playerId && playerId !== this.#playerId) this.#abandon(this.outbox.clear());
    this.#playerId = playerId;
    this.outbox.setOpen(true);
  }

  /** The socket is lost. */
  pause() {
    this.outbox.setOpen(false);
  }

  /** @param {Answered} answer */
  takeAnswer(answer) {
    const planet = this.#planet;
    const move = answer.id && this.#settle(answer.id);
    planet.player.update(answer.player);
    planet.changed.emit();
    if (!move) return;
    const spot = answer.cell ? fromPair(answer.cell) : move.cell;
    if (answer.result !== "nothing" && move.op !== "shield") planet.workedAt.emit(spot);
    planet.answered.emit(move, answer, spot);
  }

  /**
   * @param {string} id
   * @param {Refused} refusal
   */
  takeRefusal(id, refusal) {
    if (!this.outbox.postpone(id, refusal)) {
      this.#settle(id);
      this.#planet.refused.emit(refusal.error);
    }
    this.#planet.changed.emit();
  }

  /** @param {"season" | "planet" | "player"} _what It is no more, so no move that waits can be played. */
  end(_what) {
    this.#abandon(this.outbox.clear());
  }

  /** @param {[string, Move][]} moves */
  #abandon(moves) {
    for (const [id, { cell }] of moves) this.#planet.chunks.settle(cell, id);
  }

  /** @param {string} id */
  #settle(id) {
    const move = this.outbox.settle(id);
    if (move) this.#planet.chunks.settle(move.cell, id);
    return move;
  }
}
