// Sends moves, and sends them again until they are answered.

/** @import { Refused } from "./wire.js" */
import { Emitter } from "../events.js";

/** Well within the ten minutes for which a world remembers a move's id. */
const RESEND_WITHIN_MS = 5 * 60_000;
/** An answer that takes longer than this is worth a word to the player. */
const SLOW_MS = 1500;
/** A limit that asks for a longer wait than this is no passing rush, and the player is told which it is. */
const LONG_LIMIT_SECONDS = 10;
/** Waits differ by up to this much, so that a server does not meet all its pages at once. */
const MOST_JITTER_MS = 2000;

/** @typedef {"unsaved" | "busy" | ""} Delay Why moves wait: the server cannot save, or it limits them or is slow. */

/**
 * The moves that have no answer yet, in their order. The server plays an id once, so sending one again is safe.
 * Once it has put a move off, it refuses those behind it too, and they all go again one at a time.
 * @template {{ op: string, madeAt?: number }} Move One with no `madeAt` is never given up.
 */
export class Outbox {
  /** @type {Map<string, Move>} */
  moves;
  /** @type {Emitter<[moves: [string, Move][]]>} Moves are given up, as the first is too old. */
  expired = new Emitter();
  /** An answer is taking long. */
  slowed = new Emitter();
  /** The server's sentence while a limit holds the moves for long, and else "". */
  longLimit = "";
  /** @type {Set<string>} */
  #onTheirWay = new Set();
  #isOpen = false;
  #hasBacklog = false;
  /** @type {Delay} */
  #delay = "";
  #limitedUntil = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #pause;

  /**
   * @param {[string, Move][] | null} moves Left by the page before a reload.
   * @param {(id: string, move: Move) => void} send
   */
  constructor(moves, send) {
    this.moves = new Map(moves);
    this.send = send;
  }

  /** @returns {Delay} */
  get delay() {
    return this.moves.size ? this.#delay : "";
  }

  /** Whether moves take long enough for the player to notice. */
  get isWaiting() {
    return !this.#isOpen || this.#hasBacklog || this.delay !== "";
  }

  /**
   * @param {string} id
   * @param {Move} move
   */
  add(id, move) {
    this.moves.set(id, move);
    this.#restartAge(move);
    if (this.#isOpen && !this.#hasBacklog) this.#dispatch(id, move);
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
    if (!this.#pause && this.#delay === "unsaved") this.#delay = "";
    this.#sendNext();
    return move;
  }

  /**
   * Keeps a refused move if waiting will help, and says whether it did.
   * @param {string} id
   * @param {Refused} refusal
   */
  postpone(id, { status, error, retry_after: retryAfter }) {
    const seconds = retryAfter ?? 1;
    if (status !== 503 && status !== 429) return false;
    this.#onTheirWay.delete(id);
    [this.#delay, this.#hasBacklog] = [status === 503 ? "unsaved" : "busy", true];
    if (status === 429) this.#limitedUntil = Date.now() + seconds * 1000;
    if (status === 429 && seconds > LONG_LIMIT_SECONDS) this.longLimit = error;
    for (const move of this.moves.values()) this.#restartAge(move);
    this.#pause ??= setTimeout(
      () => {
        [this.#pause, this.longLimit] = [undefined, ""];
        this.#sendNext();
      },
      seconds * 1000 + Math.random() * Math.min(seconds * 500, MOST_JITTER_MS),
    );
    return true;
  }

  /** Gives up every move, and returns them. */
  clear() {
    const moves = [...this.moves];
    this.moves.clear();
    this.#onTheirWay.clear();
    this.#sendNext();
    return moves;
  }

  #sendNext() {
    if (!this.#isOpen || this.#pause || this.#onTheirWay.size) return;
    const [first] = this.moves;
    if (!first) [this.#delay, this.#hasBacklog] = ["", false];
    // The later ones may count on the first, as a dig does on a flag, so they go with it.
    else if (Date.now() - (first[1].madeAt ?? Date.now()) >= RESEND_WITHIN_MS) this.expired.emit(this.clear());
    else this.#dispatch(...first);
  }

  /** @param {Move} move One that waits for a limit was not played, so its age counts from the end of that wait. */
  #restartAge(move) {
    if (move.madeAt !== undefined) move.madeAt = Math.max(move.madeAt, this.#limitedUntil);
  }

  /**
   * @param {string} id
   * @param {Move} move
   */
  #dispatch(id, move) {
    this.#onTheirWay.add(id);
    this.send(id, move);
    setTimeout(() => {
      if (!this.#onTheirWay.has(id) || this.#delay) return;
      this.#delay = "busy";
      this.slowed.emit();
    }, SLOW_MS);
  }
}
