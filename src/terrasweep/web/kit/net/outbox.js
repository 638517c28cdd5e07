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
 * @template Move
 * @typedef {object} Store Keeps the moves outside the page, where other tabs may add and settle some.
 * @property {() => Map<string, Move>} read
 * @property {(id: string, move: Move) => void} add
 * @property {(id: string, changes: { sentAt: number | undefined }) => void} update
 * @property {(id: string) => void} remove
 */

/**
 * The moves that have no answer yet, in their order. The server plays an id once, so sending one again is safe.
 * Once it has put a move off, it refuses those behind it too, and they all go again one at a time.
 * @template {{ op: string, sentAt?: number }} Move `sentAt` is since when the server may have played it.
 */
export class Outbox {
  /** @type {Map<string, Move>} */
  moves;
  /** @type {Emitter<[moves: [string, Move][]]>} The first could now be played twice, so they are given up. A listener takes them from the store. */
  expired = new Emitter();
  /** A move has come or gone. */
  changed = new Emitter();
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
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #pause;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #expiry;
  #store;
  #mayRepeat;

  /**
   * @param {[string, Move][] | null} moves Left by the page before a reload.
   * @param {(id: string, move: Move) => void} send
   * @param {{ store?: Store<Move>, mayRepeat?: (move: Move) => boolean }} [options] `mayRepeat` says whether a move can
   *   go again however late, even if the server has forgotten its id. Such a move is never given up.
   */
  constructor(moves, send, { store, mayRepeat = () => true } = {}) {
    this.moves = new Map(moves);
    this.send = send;
    this.#store = store;
    this.#mayRepeat = mayRepeat;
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
    this.#store?.add(id, move);
    if (this.#isOpen && !this.#hasBacklog) this.#dispatch(id, move);
    this.changed.emit();
  }

  /** @param {boolean} isOpen Whether there is a connection. A new one knows nothing of what the last one carried. */
  setOpen(isOpen) {
    [this.#isOpen, this.#hasBacklog] = [isOpen, true];
    this.#onTheirWay.clear();
    this.refresh();
  }

  /** @param {string} id Of a move that is answered, or refused for good. */
  settle(id) {
    const move = this.moves.get(id);
    this.moves.delete(id);
    this.#store?.remove(id);
    this.#onTheirWay.delete(id);
    if (!this.#pause && this.#delay === "unsaved") this.#delay = "";
    this.refresh();
    this.changed.emit();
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
    // A repeat never gets a 429, so this move has not been played, nor have those behind it.
    const ids = [...this.moves.keys()];
    if (status === 429 && this.moves.has(id)) {
      for (const unplayed of ids.slice(ids.indexOf(id))) this.#noteSent(unplayed, undefined);
    }
    this.#onTheirWay.delete(id);
    [this.#delay, this.#hasBacklog] = [status === 503 ? "unsaved" : "busy", true];
    if (status === 429 && seconds > LONG_LIMIT_SECONDS) this.longLimit = error;
    this.#pause ??= setTimeout(
      () => {
        [this.#pause, this.longLimit] = [undefined, ""];
        this.refresh();
      },
      seconds * 1000 + Math.random() * Math.min(seconds * 500, MOST_JITTER_MS),
    );
    this.refresh();
    return true;
  }

  /** Gives up every move, and returns them. */
  clear() {
    const moves = [...this.moves];
    for (const [id] of moves) this.#store?.remove(id);
    this.moves.clear();
    this.#onTheirWay.clear();
    this.refresh();
    return moves;
  }

  /** Catches up with the store and the clock, and sends the next move if it is time. */
  refresh() {
    this.#followStore();
    clearTimeout(this.#expiry);
    if (this.#onTheirWay.size) return;
    this.#expire();
    if (!this.#isOpen || this.#pause) return;
    const [first] = this.moves;
    if (first) this.#dispatch(...first);
    else [this.#delay, this.#hasBacklog] = ["", false];
  }

  #followStore() {
    if (!this.#store) return;
    const before = [...this.moves.keys()].join();
    // One that is on its way stays to hear its answer, even if another tab has heard it.
    this.moves = new Map([...[...this.moves].filter(([id]) => this.#onTheirWay.has(id)), ...this.#store.read()]);
    if (this.moves.size > this.#onTheirWay.size) this.#hasBacklog = true;
    if ([...this.moves.keys()].join() !== before) this.changed.emit();
  }

  /** Gives up a move that is too old to send again. Later ones may count on it, as a dig does on a flag, so they go too. */
  #expire() {
    const moves = [...this.moves];
    const msLeft = moves.map(([, move]) =>
      move.sentAt === undefined || this.#mayRepeat(move) ? Infinity : move.sentAt + RESEND_WITHIN_MS - Date.now(),
    );
    const late = msLeft.findIndex((ms) => ms <= 0);
    const lost = late < 0 ? [] : moves.slice(late);
    const soonest = Math.min(...msLeft.slice(0, moves.length - lost.length));
    if (soonest < Infinity) this.#expiry = setTimeout(() => this.refresh(), Math.min(soonest, RESEND_WITHIN_MS));
    if (lost.length === 0) return;
    for (const [id] of lost) this.moves.delete(id);
    this.expired.emit(lost);
    this.changed.emit();
  }

  /**
   * @param {string} id
   * @param {number | undefined} sentAt
   */
  #noteSent(id, sentAt) {
    const move = this.moves.get(id);
    if (move) move.sentAt = sentAt;
    this.#store?.update(id, { sentAt });
  }

  /**
   * @param {string} id
   * @param {Move} move
   */
  #dispatch(id, move) {
    this.#onTheirWay.add(id);
    if (move.sentAt === undefined) this.#noteSent(id, Date.now());
    this.send(id, move);
    setTimeout(() => {
      if (!this.#onTheirWay.has(id) || this.#delay) return;
      this.#delay = "busy";
      this.slowed.emit();
    }, SLOW_MS);
  }
}
