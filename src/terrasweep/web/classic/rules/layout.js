// Lays a board's mines from a seed, as the server does. `docs/classic.md` gives the generator exactly.

/** @import { Setup } from "../../kit/net/wire.js" */
import { neighbours } from "./board.js";
import { randomWords } from "./chacha.js";
import { needsNoGuess } from "./logic.js";

const SEED_BYTES = 32;
const WORDS = 2 ** 32;
const MOST_DRAWS = 1000;
const MOST_CELLS_DRAWN = 1_000_000;
const TURN_MS = 30;

/** For a game that the server cannot be asked for. */
export function randomSeed() {
  const bytes = crypto.getRandomValues(new Uint8Array(SEED_BYTES));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * Skips the last, partial run of words, which would favour small results.
 * @type {(words: Iterator<number>, bound: number) => number}
 */
export function randBelow(words, bound) {
  for (;;) {
    const word = words.next().value;
    if (word < WORDS - (WORDS % bound)) return word % bound;
  }
}

/** @type {(candidates: Uint16Array, words: Iterator<number>, count: number) => Uint16Array} */
function choose(candidates, words, count) {
  const cells = candidates.slice();
  for (let i = 0; i < count; i++) {
    const other = i + randBelow(words, cells.length - i);
    [cells[i], cells[other]] = [cells[other], cells[i]];
  }
  return cells.subarray(0, count);
}

/**
 * Rejects with a sentence when no draw can be finished without a guess.
 * @type {(settings: Setup, seedHex: string, x: number, y: number) => Promise<Uint8Array>}
 */
export async function layMines(settings, seedHex, x, y) {
  const [size, first] = [settings.width * settings.height, y * settings.width + x];
  const spared = [first, ...neighbours(settings, first)];
  const candidates = Uint16Array.from({ length: size }, (_, cell) => cell).filter((cell) => !spared.includes(cell));
  const mostDraws = Math.min(MOST_DRAWS, Math.floor(MOST_CELLS_DRAWN / size));
  let turnBegan = performance.now();
  for (let draw = 0; draw < mostDraws; draw++) {
    const mines = new Uint8Array(size);
    for (const cell of choose(candidates, randomWords(seedHex, draw), settings.mines)) mines[cell] = 1;
    if (!settings.no_guess || needsNoGuess(settings, mines, first)) return mines;
    if (performance.now() - turnBegan > TURN_MS) {
      await new Promise((resolve) => setTimeout(resolve));
      turnBegan = performance.now();
    }
  }
  throw new Error(`None of ${mostDraws} boards with so many mines could be finished without a guess: use fewer.`);
}
