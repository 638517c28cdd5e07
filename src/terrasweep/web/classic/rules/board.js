// A classic board's moves, and how they end it. `terrasweep/classic/board.py` is the same, for the server.

/** @import { GameOp, Setup, Status } from "../../kit/net/wire.js" */
import { EXPLODED, FLAGGED, HIDDEN, isCovered, isMarkedMine, MAX_NUMBER, WATER } from "../../kit/codes.js";

/** @type {(settings: Setup, index: number) => number[]} */
export function neighbours({ width, height }, index) {
  const [x, y] = [index % width, Math.floor(index / width)];
  const found = [];
  for (let row = Math.max(y - 1, 0); row <= Math.min(y + 1, height - 1); row++) {
    for (let column = Math.max(x - 1, 0); column <= Math.min(x + 1, width - 1); column++) {
      if (row !== y || column !== x) found.push(row * width + column);
    }
  }
  return found;
}

/** @type {(settings: Setup, mines: Uint8Array) => Uint8Array} The code that each cell would open to. */
export function truthOf(settings, mines) {
  const truth = mines.map((isMine) => isMine * EXPLODED);
  for (let index = 0; index < mines.length; index++) {
    if (!mines[index]) continue;
    for (const other of neighbours(settings, index)) if (!mines[other]) truth[other]++;
  }
  return truth;
}

/** @type {(codes: Uint8Array) => Uint8Array} 1 for water. */
export const waterIn = (codes) => codes.map((code) => Number(code === WATER));

export class Board {
  /** @type {Status} */
  status = "ready";
  /** @type {Uint8Array | null} */
  mines = null;
  flags = 0;
  /** @type {Uint8Array | null} */
  #truth = null;
  #safeLeft = 0;

  #survivesBlasts;

  /**
   * @param {Setup} settings
   * @param {Uint8Array} [water] Makes it a race's board, which has a shape and goes on after a blast.
   */
  constructor(settings, water) {
    this.settings = settings;
    this.#survivesBlasts = water !== undefined;
    /** @type {Uint8Array} */
    this.codes = (water ?? new Uint8Array(settings.width * settings.height)).map((isWet) => (isWet ? WATER : HIDDEN));
  }

  /** @type {(op: GameOp, x: number, y: number) => boolean} */
  needsMines(op, x, y) {
    return !this.mines && op === "reveal" && this.codes[y * this.settings.width + x] === HIDDEN;
  }

  /** @param {Uint8Array} mines */
  lay(mines) {
    this.mines = mines;
    this.#truth = truthOf(this.settings, mines);
    this.#safeLeft = this.codes.filter(isCovered).length - this.settings.mines;
    this.status = "playing";
  }

  /** @type {(op: GameOp, x: number, y: number) => number[]} Returns the indexes that changed. */
  play(op, x, y) {
    if (this.status === "won" || this.status === "lost") return [];
    const index = y * this.settings.width + x;
    const changed = op === "flag" ? this.#toggle(index) : this.#open(op === "reveal" ? [index] : this.#chorded(index));
    if (this.status === "playing" && (this.#safeLeft === 0 || this.#isWonByFlags())) this.status = "won";
    return changed;
  }

  /** @param {number} index */
  #toggle(index) {
    if (!isCovered(this.codes[index])) return [];
    const wasFlagged = this.codes[index] === FLAGGED;
    this.codes[index] = wasFlagged ? HIDDEN : FLAGGED;
    this.flags += wasFlagged ? -1 : 1;
    return [index];
  }

  /** @param {number} index */
  #chorded(index) {
    const around = neighbours(this.settings, index);
    return around.filter((other) => isMarkedMine(this.codes[other])).length === this.codes[index] ? around : [];
  }

  /** @param {number[]} waiting */
  #open(waiting) {
    const opened = [];
    for (const index of waiting) {
      if (!this.#truth || this.codes[index] !== HIDDEN) continue;
      this.codes[index] = this.#truth[index];
      opened.push(index);
      if (this.codes[index] !== EXPLODED) this.#safeLeft--;
      else if (!this.#survivesBlasts) this.status = "lost";
      if (this.codes[index] === 0) waiting.push(...neighbours(this.settings, index));
    }
    return opened;
  }

  #isWonByFlags() {
    if (!this.settings.win_by_flags || this.flags !== this.settings.mines) return false;
    return this.codes.every((code, index) => code !== FLAGGED || this.mines?.[index]);
  }
}

/** @type {(settings: Setup, mines: Uint8Array, water?: Uint8Array) => number} The fewest reveals that clear a board. */
export function bbbv(settings, mines, water) {
  const cleared = truthOf(settings, mines).map((code, index) => (water?.[index] ? WATER : code));
  return solvedBbbv(settings, mines, cleared);
}

/**
 * The part of the 3BV that is open. An opening counts once all of its zeros are.
 * @type {(settings: Setup, mines: Uint8Array, codes: Uint8Array) => number}
 */
export function solvedBbbv(settings, mines, codes) {
  const truth = truthOf(settings, mines);
  const flooded = new Board(settings, waterIn(codes));
  flooded.lay(mines);
  const isOpen = (/** @type {number} */ index) => codes[index] <= MAX_NUMBER;
  let solved = 0;
  for (const [index, code] of truth.entries()) {
    if (code !== 0 || flooded.codes[index] !== HIDDEN) continue;
    const opening = flooded.play("reveal", index % settings.width, Math.floor(index / settings.width));
    if (opening.every((cell) => truth[cell] !== 0 || isOpen(cell))) solved++;
  }
  return solved + flooded.codes.filter((code, index) => code === HIDDEN && isOpen(index)).length;
}
