/** @import { Move } from "./planet.js" */
import { jittered } from "../core/timing.js";

/** Well within the ten minutes for which the server remembers a move's id. */
const RESEND_WITHIN_MS = 5 * 60_000;

/**
 * The moves that have no answer yet, in their order. The server plays an id once, so sending one again is safe.
 * A backlog goes one move at a time: of several, the server might refuse the first and play the second.
 */
export class Outbox {
  /** @type {Map<string, Move>} */
  moves;
  /** @type {Set<string>} */
  #onTheirWay = new Set();
  #isOpen = false;
  #hasBacklog = false;
  #couldNotSave = false;
  /** @type {ReturnType<typeof setTimeout> | null} */
  #pause = null;

  /**
   * @param {[string, Move][] | null} moves Left by the page before a reload.
   * @param {(id: string, move: Move) => void} send
   * @param {(id: string, move: Move) => void} onExpiry Told of a move that is too old to send again.
   */
  constructor(moves, send, onExpiry) {
    this.moves = new Map(moves);
    this.send = send;
    this.onExpiry = onExpiry;
  }

  /** From a move that the server could not save, until it answers one or none is left. */
  get isStalled() {
    return this.#couldNotSave && this.moves.size > 0;
  }

  /** Whether a new move would have to wait. */
  get isHeld() {
    return !this.#isOpen || this.#hasBacklog;
  }

  /**
   * @param {string} id
   * @param {Move} move
   */
  add(id, move) {
    this.moves.set(id, move);
    if (!this.isHeld) this.#dispatch(id, move);
  }

  /** @param {boolean} isOpen Whether there is a connection. A new one knows nothing of what the last one carried. */
  setOpen(isOpen) {
    [this.#isOpen, this.#hasBacklog] = [isOpen, true];
    this.#onTheirWay.clear();
    this.#sendNext();
  }

  /** @param {string} id Of a move that is answered, or refused for good. */
  settle(id) {
    const move = this.moves.get(id);
    this.moves.delete(id);
    this.#onTheirWay.delete(id);
    if (!this.#pause) this.#couldNotSave = false;
    this.#sendNext();
    return move;
  }

  /**
   * Keeps a refused move if waiting will help, and says whether it did.
   * @param {string} id
   * @param {number} status
   * @param {number} seconds
   */
  postpone(id, status, seconds) {
    // A backlog can meet the limit on moves through no haste of the player's.
    if (status !== 503 && !(status === 429 && this.#hasBacklog)) return false;
    this.#onTheirWay.delete(id);
    [this.#couldNotSave, this.#hasBacklog] = [status === 503, true];
    this.#pause ??= setTimeout(
      () => {
        this.#pause = null;
        this.#sendNext();
      },
      jittered(seconds * 1000),
    );
    return true;
  }

  #sendNext() {
    if (!this.#isOpen || this.#pause || this.#onTheirWay.size) return;
    for (const [id, move] of this.moves) {
      if (Date.now() - move.madeAt < RESEND_WITHIN_MS) return this.#dispatch(id, move);
      this.moves.delete(id);
      this.onExpiry(id, move);
    }
    this.#couldNotSave = this.#hasBacklog = false;
  }

  /**
   * @param {string} id
   * @param {Move} move
   */
  #dispatch(id, move) {
    this.#onTheirWay.add(id);
    this.send(id, move);
  }
}
