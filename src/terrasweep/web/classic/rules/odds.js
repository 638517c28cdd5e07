// Each hidden cell's exact chance of a mine, as in `terrasweep/solver/odds.py`, and with the same bound.

/** @import { Setup } from "../../kit/net/wire.js" */
/** @import { ByMines, Clue } from "./component.js" */
import { DEFUSED, EXPLODED, isCovered, MAX_NUMBER } from "../../kit/codes.js";
import { Component } from "./component.js";
import { Deductions, MINE, SAFE } from "./deduce.js";
import { insideRim, stepsAround, withRim } from "./rim.js";

const MOST_STATES = 200_000;
const FRACTION_BITS = 128;

/**
 * NaN for open cells, and exactly 0 or 1 only when certain. A flag is only a hidden cell here.
 * Null if the position is too tangled to count.
 * @type {(settings: Setup, codes: Uint8Array) => Float64Array | null}
 */
export function mineOdds(settings, codes) {
  const odds = oddsInsideRim(withRim(settings, codes), stepsAround(settings), settings.mines);
  return odds && Float64Array.from(codes, (_, index) => odds[insideRim(settings, index)]);
}

/** @type {(codes: Uint8Array, steps: number[], mines: number) => Float64Array | null} */
export function oddsInsideRim(codes, steps, mines) {
  const deductions = new Deductions(codes, steps);
  const odds = new Float64Array(codes.length).fill(Number.NaN);
  const undecided = new Set();
  codes.forEach((code, cell) => {
    const verdict = isCovered(code) ? deductions.verdict(cell) : null;
    if (verdict === MINE || code === DEFUSED || code === EXPLODED) odds[cell] = 1;
    else if (verdict === SAFE) odds[cell] = 0;
    else if (verdict !== null) undecided.add(cell);
  });
  const cluesOf = readClues(codes, steps, odds, undecided);
  const components = componentsOf(cluesOf);
  if (!components) return null;
  const minesLeft = mines - odds.filter((chance) => chance === 1).length;
  const { farChance, chances } = combine(components, undecided.size - cluesOf.size, minesLeft);
  for (const cell of undecided) odds[cell] = chances.get(cell) ?? farChance;
  return odds;
}

/**
 * The numbers beside each undecided cell that has any.
 * @type {(codes: Uint8Array, steps: number[], known: Float64Array, undecided: Set<number>) => Map<number, Clue[]>}
 */
function readClues(codes, steps, known, undecided) {
  const cluesOf = new Map();
  codes.forEach((code, place) => {
    if (code > MAX_NUMBER) return;
    const around = steps.map((step) => place + step);
    const cells = around.filter((cell) => undecided.has(cell));
    const clue = { owed: code - around.filter((cell) => known[cell] === 1).length, cells };
    for (const cell of cells) cluesOf.set(cell, [...(cluesOf.get(cell) ?? []), clue]);
  });
  return cluesOf;
}

/** @type {(cluesOf: Map<number, Clue[]>) => Component[] | null} */
function componentsOf(cluesOf) {
  const cluesAt = (/** @type {number} */ cell) => cluesOf.get(cell) ?? [];
  const ascending = (/** @type {Iterable<number>} */ cells) => [...cells].sort((a, b) => a - b);
  const spreadFrom = (/** @type {number} */ first) => {
    const found = new Set([first]);
    for (const cell of found) for (const other of ascending(cluesAt(cell).flatMap((c) => c.cells))) found.add(other);
    return [...found];
  };
  const [components, waiting] = [/** @type {Component[]} */ ([]), new Set(ascending(cluesOf.keys()))];
  let statesLeft = MOST_STATES;
  for (const first of waiting) {
    // Starting from a far end keeps few numbers half paid at a time.
    const component = new Component(spreadFrom(spreadFrom(first).at(-1) ?? first), cluesAt, statesLeft);
    statesLeft -= component.states;
    if (statesLeft < 0) return null;
    for (const cell of component.cells) waiting.delete(cell);
    components.push(component);
  }
  return components;
}

/**
 * The chance for a cell that touches no number, and those for the components' cells.
 * @param {Component[]} components
 * @param {number} farCells
 * @param {number} mines
 */
function combine(components, farCells, mines) {
  /** @type {ByMines[]} */
  const earlier = [new Map([[0, 1n]])];
  for (const [place, { layouts }] of components.entries()) earlier.push(together(earlier[place], layouts));
  const near = earlier[components.length];
  const farLayouts = binomials(farCells, mines);
  /** @type {bigint[]} By the mines laid so far, the ways to lay the rest. */
  let onward = [];
  for (const laid of near.keys()) onward[laid] = farLayouts[mines - laid] ?? 0n;
  const total = weigh(near, (laid) => onward[laid]);
  const farMines = weigh(near, (laid) => onward[laid] * BigInt(mines - laid));
  /** @type {Map<number, number>} */
  const chances = new Map();
  for (const [place, component] of [...components.entries()].reverse()) {
    const after = onward;
    const mined = component.minedWeights((own) => weigh(earlier[place], (laid) => after[laid + own]));
    for (const [i, cell] of component.cells.entries()) chances.set(cell, share(mined[i], total));
    onward = [];
    for (const laid of earlier[place].keys()) onward[laid] = weigh(component.layouts, (own) => after[laid + own]);
  }
  return { farChance: share(farMines, total * BigInt(farCells)), chances };
}

/** @type {(these: ByMines, those: ByMines) => ByMines} */
function together(these, those) {
  const both = new Map();
  for (const [some, ways] of these) {
    for (const [more, moreWays] of those) both.set(some + more, (both.get(some + more) ?? 0n) + ways * moreWays);
  }
  return both;
}

/** @type {(layouts: ByMines, weightOf: (mines: number) => bigint) => bigint} */
function weigh(layouts, weightOf) {
  let sum = 0n;
  for (const [mines, ways] of layouts) sum += ways * weightOf(mines);
  return sum;
}

/** @type {(cells: number, most: number) => bigint[]} The ways to choose from 0 to `most` of the cells. */
function binomials(cells, most) {
  const ways = [1n];
  for (let k = 0; k < Math.min(cells, most); k++) ways.push((ways[k] * BigInt(cells - k)) / BigInt(k + 1));
  return ways;
}

/** @type {(part: bigint, whole: bigint) => number} Rounding never makes it certain. */
function share(part, whole) {
  if (part === 0n || part === whole) return part ? 1 : 0;
  const rounded = Number((part << BigInt(FRACTION_BITS)) / whole) / 2 ** FRACTION_BITS;
  return Math.min(Math.max(rounded, Number.MIN_VALUE), 1 - Number.EPSILON / 2);
}
