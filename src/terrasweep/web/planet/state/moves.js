// The player's moves in one world, from the press until the server's answer.

/** @import { Point } from "../../kit/grid.js" */
/** @import { Answered, Extent, Op, Refused } from "../../kit/net/wire.js" */
/** @import { Connection } from "./connection.js" */
/** @import { KeptMove, Reason } from "./kept-moves.js" */
/** @import { Planet } from "./planet.js" */
import { FLAGGED, HIDDEN, isCovered } from "../../kit/codes.js";
import { fromPair, isSameCell } from "../../kit/grid.js";
import { hasStatus, newMoveId, UnreachableError } from "../../kit/net/api.js";
import { Outbox } from "../../kit/net/outbox.js";
import { isBesideNumbers } from "./district-cells.js";
import { KeptMoves } from "./kept-moves.js";
import { rulesOf } from "./rules.js";

/**
 * @typedef {object} Move
 * @property {Op} op
 * @property {Point} cell
 * @property {number} madeAt
 * @property {number} [sentAt] Since when the server may have played it.
 * @property {boolean} [first] The player was told that this dig is safe, and the server refuses it if it is not.
 * @property {Extent} [goal] How far dispatched crews go on.
 * @property {number} [becomes] The code that a flag's cell shows meanwhile.
 */

const MOST_UNANSWERED_MOVES = 200;
/** Another tab has this long to get its own answers, before this one sends its moves too. */
const OTHER_TAB_MS = 1000;
/** @type {Op[]} Each fixes a planet's mines, so no dig after it is sure to be safe. */
const OPENERS = ["reveal", "land", "defuse", "drop", "pulse"];

/** @type {(op: Op) => boolean} */
const isDig = (op) => op === "reveal" || op === "land";

/** @type {(op: Op) => boolean} An order to the crews waits its turn as any move does, but is no play on its cell. */
const isOrder = (op) => op === "dispatch" || op === "recall";

/** It tells what becomes of each move through the planet's events. */
export class Moves {
  /** @type {Reason[]} One for each move that was given up, in any tab, until the player has taken note. */
  givenUp = [];
  /** @type {Map<string, Point>} The cells that show a flag which has no answer yet. */
  #predicted = new Map();
  #otherTabTimer = 0;
  /** In a save of the first release, a drop can have fixed a planet's mines and opened nothing. */
  #isFirstDigRefused = false;
  #planet;
  #connection;
  #kept;

  /**
   * @param {Planet} planet
   * @param {Connection} connection
   * @param {(message: object) => void} send
   */
  constructor(planet, connection, send) {
    this.#planet = planet;
    this.#connection = connection;
    this.#kept = new KeptMoves(planet.rules.storageName);
    /** @type {Outbox<Move>} */
    this.outbox = new Outbox(
      null,
      (id, { op, cell, first, goal }) =>
        send({ type: "move", op, ...cell, id, ...(first && { first }), ...(goal && { goal }) }),
      {
        store: this.#kept,
        // The second time, a dig finds its cell open unless it landed a newcomer. So does a judged flag, and `land` its district.
        mayRepeat: ({ op, first }) =>
          op === "reveal"
            ? first || !planet.rules.landsNewcomers
            : op === "land" || (op === "flag" && planet.rules.judgesFlags),
      },
    );
    this.outbox.slowed.on(() => planet.changed.emit());
    this.outbox.changed.on(() => this.#show());
    this.outbox.expired.on((moves) => {
      for (const [id] of moves) this.#kept.update(id, { givenUp: "late" });
      this.#tell();
    });
    planet.changed.on(() => planet.link === "banned" && this.outbox.moves.size && this.end("ban"));
    connection.onStoredElsewhere(() => {
      clearTimeout(this.#otherTabTimer);
      this.#otherTabTimer = setTimeout(() => this.#refresh(), OTHER_TAB_MS);
    });
    this.#refresh();
  }

  /** @returns {boolean} Whether the safe first dig is still to come, as far as the server has told. */
  get isFirstDig() {
    const { rules, player, world } = this.#planet;
    return rules.landsNewcomers ? player.standing?.landed === false : world.revealed === 0 && !this.#isFirstDigRefused;
  }

  /** @returns {Move | undefined} A move with no answer yet, which may use up the safe first dig. */
  get opener() {
    const { rules, player } = this.#planet;
    const waiting = [...this.outbox.moves.values()];
    // After a reload, only the move itself says that the player has yet to land, until the greeting does.
    if (!this.isFirstDig) return player.standing ? undefined : waiting.find(({ op, first }) => first || op === "land");
    return waiting.find(({ op }) => (rules.landsNewcomers ? isDig(op) : OPENERS.includes(op)));
  }

  get waitingCells() {
    return this.outbox.isWaiting ? [...this.outbox.moves.values()].map(({ cell }) => cell) : [];
  }

  /** Whether closing the tab would lose a move. */
  get needsTab() {
    return this.#kept.needsTab;
  }

  /**
   * @param {Op} op
   * @param {Point} cell
   * @param {Extent} [goal] Of a dispatch.
   */
  play(op, cell, goal) {
    const [planet, { outbox }] = [this.#planet, this];
    if (!planet.canPlay) return planet.refused.emit(planet.whyWatching);
    if (planet.link === "banned") return;
    outbox.refresh();
    if (outbox.moves.size >= MOST_UNANSWERED_MOVES) return planet.refused.emit("Wait for the server to catch up.");
    // A player who sees nothing open would try another cell.
    const opener = isDig(op) ? (this.opener ?? this.#landingFor(cell)) : undefined;
    if (opener) {
      const isRepeat = isDig(opener.op) && isSameCell(opener.cell, cell) && !outbox.isWaiting;
      if (isRepeat) return;
      if (!this.opener) return planet.refused.emit("Your landing here is still waiting. A dig would not be safe yet.");
      const [what, next] = isDig(opener.op) ? ["dig", "A second one"] : ["move", "A dig after it"];
      return planet.refused.emit(`Your first ${what} is still waiting. ${next} would not be safe.`);
    }
    /** @type {Move} */
    const move = { op, cell, madeAt: Date.now(), ...(goal && { goal }) };
    if (op === "reveal" && this.isFirstDig) move.first = true;
    const code = planet.codeAt(cell);
    // Where flags are judged, only the server knows whether one will stand.
    if (op === "flag" && isCovered(code) && !planet.rules.judgesFlags)
      move.becomes = code === HIDDEN ? FLAGGED : HIDDEN;
    outbox.add(newMoveId(), move);
    if (!isOrder(op)) planet.played.emit(cell);
  }

  /** @param {string} playerId Who makes this page's moves, and made those that name nobody. */
  claimFor(playerId) {
    this.#kept.player = playerId;
    for (const id of this.#kept.read().keys()) this.#kept.update(id, { player: playerId });
  }

  /** The planet has taken in a greeting, so moves can go. One player's are never played as another's. */
  resume() {
    const { playerId, rules } = this.#planet;
    if (!playerId) return this.end(rules.isOver ? "season" : "watcher");
    this.claimFor(playerId);
    this.#giveUp("player", ({ player }) => player !== null && player !== playerId);
    // Digs that were made before the greeting could not know that they count on the safe first one.
    for (const [id, { op }] of this.#kept.read()) {
      if (op === "reveal" && this.isFirstDig) this.#kept.update(id, { first: true });
    }
    this.outbox.setOpen(true);
    this.#checkOtherWorlds();
  }

  /** The socket is lost. */
  pause() {
    this.outbox.setOpen(false);
  }

  /** @param {Answered} answer */
  takeAnswer(answer) {
    const planet = this.#planet;
    const move = answer.id && this.outbox.settle(answer.id);
    planet.player.update(answer.player);
    planet.changed.emit();
    if (!move) return;
    if (isOrder(move.op)) return planet.crews.ordered.emit(move);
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
      const move = this.outbox.settle(id);
      if (move?.first && refusal.status === 409) this.#isFirstDigRefused = true;
      this.#planet.refused.emit(refusal.error);
    }
    this.#planet.changed.emit();
  }

  /** @param {Reason} reason Why none of this page's moves can be played any more. */
  end(reason) {
    for (const id of this.#kept.read().keys()) this.#kept.update(id, { givenUp: reason });
    this.pause();
    this.#refresh();
  }

  /** The player has read which moves were given up. */
  acknowledge() {
    this.#kept.forgetGivenUp();
    this.#refresh();
  }

  /** @param {Point} cell Returns the landing that has no answer yet and may be in its district, if a dig there is blind. */
  #landingFor(cell) {
    const { districts } = this.#planet;
    const here = districts.numberAt(cell);
    if (isBesideNumbers(this.#planet, cell)) return undefined;
    return [...this.outbox.moves.values()].find(
      (move) => move.op === "land" && (here === undefined || here === districts.numberAt(move.cell)),
    );
  }

  #refresh() {
    this.outbox.refresh();
    this.#tell();
  }

  #tell() {
    this.givenUp = this.#kept.reasons;
    this.#planet.changed.emit();
  }

  /** Makes the map and the HUD follow the moves that wait. */
  #show() {
    const [{ chunks, changed }, { moves }] = [this.#planet, this.outbox];
    for (const [id, cell] of this.#predicted) {
      if (moves.has(id)) continue;
      this.#predicted.delete(id);
      chunks.settle(cell, id);
    }
    for (const [id, { cell, becomes }] of moves) {
      if (becomes === undefined || this.#predicted.has(id)) continue;
      this.#predicted.set(id, cell);
      chunks.predict(cell, becomes, id);
    }
    if (this.outbox.isWaiting) changed.emit();
  }

  /**
   * @param {Reason} reason
   * @param {(move: KeptMove) => boolean} isLost Asked of the moves of every world and player.
   */
  #giveUp(reason, isLost) {
    for (const [id, move] of this.#kept.waiting) if (isLost(move)) this.#kept.update(id, { givenUp: reason });
    this.#refresh();
  }

  /** Moves wait until their own world is opened, which one that is over or deleted will never be. */
  async #checkOtherWorlds() {
    const names = new Set(this.#kept.waiting.map(([, { world }]) => world));
    names.delete(this.#kept.world);
    for (const name of names) {
      try {
        if (rulesOf(await this.#connection.fetchWorld(name)).isOver)
          this.#giveUp("season", ({ world }) => world === name);
      } catch (error) {
        const isGone = !(error instanceof UnreachableError) && hasStatus(error, 404);
        if (isGone) this.#giveUp("planet", ({ world }) => world === name);
      }
    }
  }
}
