// What a new player has yet to learn, and which of it the board in front of them calls for.

/** @import { Point } from "../core/grid.js" */
import { CHEST, FLAGGED, HIDDEN, isMarkedMine, MAX_NUMBER, UNKNOWN } from "../core/codes.js";
import { neighboursOf } from "../core/grid.js";

/** @typedef {{ name: string, cell?: Point }} Lesson */
/** @typedef {{ flag?: Point, chord?: Point, chest?: Point }} Chances The nearest cell where each would work. */

const BASICS = ["flag", "chord", "chest"];
const REACH = 6;
/** A player who makes this many moves past a lesson does not want it. */
const PATIENCE = 6;

const STEPS = Array.from({ length: (2 * REACH + 1) ** 2 }, (_, i) => ({
  x: (i % (2 * REACH + 1)) - REACH,
  y: Math.floor(i / (2 * REACH + 1)) - REACH,
})).sort((a, b) => Math.hypot(a.x, a.y) - Math.hypot(b.x, b.y));

/**
 * What single numbers settle near a cell. A flag counts only where some number proves it, so that a lesson
 * never leads to a blast.
 * @type {(codeAt: (cell: Point) => number, centre: Point) => Chances}
 */
export function chancesNear(codeAt, centre) {
  /** @type {(cell: Point) => boolean} */
  const mayBeMine = (cell) => codeAt(cell) === HIDDEN || codeAt(cell) === UNKNOWN || isMarkedMine(codeAt(cell));
  /** @type {(cell: Point) => boolean} */
  const isFull = (cell) => codeAt(cell) <= MAX_NUMBER && neighboursOf(cell).filter(mayBeMine).length === codeAt(cell);
  /** @type {(cell: Point) => boolean} */
  const isProven = (cell) => codeAt(cell) !== FLAGGED || neighboursOf(cell).some(isFull);
  /** @type {Chances} */
  const chances = {};
  for (const step of STEPS) {
    const cell = { x: centre.x + step.x, y: centre.y + step.y };
    const code = codeAt(cell);
    if (code === CHEST) chances.chest ??= cell;
    if (code === 0 || code > MAX_NUMBER) continue;
    const hidden = neighboursOf(cell).find((near) => codeAt(near) === HIDDEN);
    if (!hidden) continue;
    const mines = neighboursOf(cell).filter((near) => isMarkedMine(codeAt(near)));
    if (isFull(cell)) chances.flag ??= hidden;
    else if (mines.length === code && mines.every(isProven)) chances.chord ??= cell;
  }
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
   * @param {{ chances: Chances, usable: string[], wasHurt: boolean, isNearlyDone: boolean }} situation
   *   `usable` has the tools that would work now.
   * @returns {Lesson | undefined}
   */
  dueIn({ chances, usable, wasHurt, isNearlyDone }) {
    const isStuck = !chances.flag && !chances.chord;
    const knowsBasics = this.has("flag") && this.has("chord");
    const due = [
      ...Object.entries(chances)
        .sort(([a], [b]) => BASICS.indexOf(a) - BASICS.indexOf(b))
        .map(([name, cell]) => ({ name, cell })),
      ...(isNearlyDone ? [{ name: "leftovers" }] : []),
      ...usable.filter((name) => (name === "defuse" && wasHurt) || (knowsBasics && isStuck)).map((name) => ({ name })),
    ];
    return due.find(({ name }) => !this.has(name));
  }
}
