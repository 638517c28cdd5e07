// What the numbers could have told a player who lost.

/** @import { Position, Recording } from "./types.js" */
import { EXPLODED } from "../../kit/codes.js";
import { counted } from "../../kit/formats.js";
import { mineOdds } from "../rules/odds.js";
import { boardAfter } from "./recording.js";

/**
 * @typedef {object} Hindsight
 * @property {Position} before The position before the losing move.
 * @property {Float64Array | null} odds Each covered cell's chance of a mine then. Null if too tangled to work out.
 * @property {number[]} hit The mines that went off.
 */

/** @type {(recording: Recording, end: Position) => Hindsight} */
export function lookBack(recording, end) {
  const before = boardAfter(recording, recording.actions.length - 1);
  const hit = [...end.codes.keys()].filter((index) => end.codes[index] === EXPLODED);
  return { before, odds: mineOdds(recording.settings, before.codes), hit };
}

/** @type {(chance: number, decimals: number) => number} Only a certainty is 0 or 100. */
export function percentOf(chance, decimals) {
  if (chance === 0 || chance === 1) return 100 * chance;
  const step = 10 ** -decimals;
  return Number(Math.min(Math.max(100 * chance, step), 100 - step).toFixed(decimals));
}

/** @type {(chance: number) => string} */
export function describeChance(chance) {
  if (chance === 0) return "certainly safe";
  return chance === 1 ? "certainly a mine" : `${percentOf(chance, 2)}% likely to be a mine`;
}

/** @type {(hindsight: Pick<Hindsight, "odds" | "hit">) => string} */
export function verdictOf({ odds, hit }) {
  if (!odds) return "This position is too tangled to work out exact odds.";
  const chances = odds.filter((chance) => !Number.isNaN(chance));
  const safe = chances.filter((chance) => chance === 0).length;
  const taken = Math.max(...hit.map((index) => odds[index]));
  const risk = `The cell that went off was ${describeChance(taken)}`;
  if (safe) return `There was a certain move: ${counted(safe, "cell")} could be proved safe. ${risk}.`;
  const least = percentOf(Math.min(...chances), 2);
  const better = least < percentOf(taken, 2) ? `against ${least}% for the safest` : "and none was safer";
  return `There was no certain move, only a guess. ${risk}, ${better}.`;
}
