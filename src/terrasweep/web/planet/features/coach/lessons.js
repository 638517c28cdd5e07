// What a new player has yet to learn, and which of it the board in front of them calls for.

/** @import { Point } from "../../../kit/grid.js" */
import { CHEST, FLAGGED, HIDDEN, isCovered, isMarkedMine, MAX_NUMBER, UNKNOWN } from "../../../kit/codes.js";
import { neighboursOf } from "../../../kit/grid.js";

/** @typedef {{ name: string, cell?: Point }} Lesson */
/** @typedef {{ flag?: Point, chord?: Point, chest?: Point }} Chances The nearest cell where each would work. */

const REACH = 8;
/** A player who makes this many moves past a lesson does not want it. */
const PATIENCE = 6;

const STEPS = Array.from({ length: (2 * REACH + 1) ** 2 }, (_, i) => ({
  x: (i % (2 * REACH + 1)) - REACH,
  y: Math.floor(i / (2 * REACH + 1)) - REACH,
})).sort((a, b) => Math.hypot(a.x, a.y) - Math.hypot(b.x, b.y));

/**
 * What single numbers settle near a cell. A flag counts only where some number proves it, so that a lesson
 * never leads to a blast. A flag on the way to a chord comes before a nearer one.
 * @type {(codeAt: (cell: Point) => number, centre: Point, isInView?: (cell: Point) => boolean) => Chances}
 */
export function chancesNear(codeAt, centre, isInView = () => true) {
  /** @type {(cell: Point) => boolean} */
  const mayBeMine = (cell) => codeAt(cell) === HIDDEN || codeAt(cell) === UNKNOWN || isMarkedMine(codeAt(cell));
  /** @type {(cell: Point) => boolean} */
  const isFull = (cell) => codeAt(cell) <= MAX_NUMBER && neighboursOf(cell).filter(mayBeMine).length === codeAt(cell);
  /** @type {(cell: Point) => boolean} */
  const isCertainMine = (cell) =>
    isCovered(codeAt(cell)) ? neighboursOf(cell).some(isFull) : isMarkedMine(codeAt(cell));
  /** @type {Chances} */
  const chances = {};
  /** @type {Point | undefined} */
  let flagForChord;
  for (const step of STEPS) {
    const cell = { x: centre.x + step.x, y: centre.y + step.y };
    const code = isInView(cell) ? codeAt(cell) : UNKNOWN;
    if (code === CHEST) chances.chest ??= cell;
    if (code === 0 || code > MAX_NUMBER) continue;
    const around = neighboursOf(cell);
    const hidden = around.filter((near) => codeAt(near) === HIDDEN);
    if (hidden.length === 0) continue;
    if (isFull(cell)) {
      chances.flag ??= hidden.find(isInView);
    } else if (around.filter(isCertainMine).length === code) {
      const unflagged = hidden.filter(isCertainMine);
      const hasWrongFlag = around.some((near) => codeAt(near) === FLAGGED && !isCertainMine(near));
      if (unflagged.length) flagForChord ??= unflagged.find(isInView);
      else if (!hasWrongFlag) chances.chord ??= cell;
    }
  }
  if (flagForChord) chances.flag = flagForChord;
  return chances;
}

export class Lessons {
  /** @type {Map<string, number>} */
  #movesIgnored = new Map();
  #learned;

  /** @param {{ read(): string[] | null, write(names: string[]): void }} memory */
  constructor(memory) {
    this.memory = memory;
    const remembered = memory.read();
    this.#learned = new Set(Array.isArray(remembered) ? remembered : []);
  }

  /** @param {string} name */
  has(name) {
    return this.#learned.has(name);
  }

  /** @param {string} name */
  learn(name) {
    if (this.has(name)) return;
    this.#learned.add(name);
    this.memory.write([...this.#learned]);
  }

  /** @param {string} name The lesson that showed while the player did something else. */
  ignore(name) {
    const moves = (this.#movesIgnored.get(name) ?? 0) + 1;
    this.#movesIgnored.set(name, moves);
    if (moves >= PATIENCE) this.learn(name);
  }

  /**
   * @param {{ chances: Chances, usable: string[], wasHurt: boolean, isNearlyDone: boolean, hasDistrict: boolean }} situation
   *   `usable` has the tools that would work now.
   * @returns {Lesson | undefined}
   */
  dueIn({ chances, usable, wasHurt, isNearlyDone, hasDistrict }) {
    const isStuck = !chances.flag && !chances.chord;
    const knowsBasics = this.has("flag") && this.has("chord");
    /** @type {Lesson[]} */
    const due = [];
    if (chances.flag) due.push({ name: "flag", cell: chances.flag });
    if (chances.chord) due.push({ name: "chord", cell: chances.chord });
    if (chances.chest) due.push({ name: "chest", cell: chances.chest });
    // One flag seldom makes a chord, so the way there is shown too.
    if (chances.flag && !this.has("chord")) due.push({ name: "more-flags", cell: chances.flag });
    if (isNearlyDone) due.push({ name: "leftovers" });
    for (const name of usable) if ((name === "defuse" && wasHurt) || (knowsBasics && isStuck)) due.push({ name });
    if (hasDistrict) due.push({ name: "district" });
    return due.find(({ name }) => !this.has(name));
  }
}
