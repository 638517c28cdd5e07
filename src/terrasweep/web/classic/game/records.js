// A player's own wins on one size of board, kept in the browser.

/** @import { Measures } from "./measures.js" */
/** @import { Choice } from "./settings.js" */
/** @import { Mode, Size } from "./types.js" */
import { Keepsake } from "../../state/keepsake.js";

const WINS_KEPT = 10;
/** A link that holds a large game would crowd everything else out of the browser's storage. */
const LONGEST_LINK = 8000;

/** @typedef {{ seconds: number, bbbv: number, clicks: number, mode: Mode, no_guess: boolean, at: number, link: string }} Win */
/** @typedef {{ wins: Win[], speed: number, efficiency: number }} Records The fastest wins first, and the other bests. */

/** @type {(size: Size) => Keepsake<Records>} */
const keptFor = ({ width, height, mines }) =>
  new Keepsake("localStorage", `classic/records/${width}x${height}x${mines}`);

/** @type {(win: Win) => boolean} */
const isSound = (win) =>
  [win?.seconds, win?.bbbv, win?.clicks, win?.at].every(Number.isFinite) && /^(\/classic[?#]|$)/.test(win.link);

/** @type {(size: Size) => Records} */
export function readRecords(size) {
  const kept = keptFor(size).read();
  const wins = Array.isArray(kept?.wins) ? kept.wins.filter(isSound) : [];
  return { wins, speed: Number(kept?.speed) || 0, efficiency: Number(kept?.efficiency) || 0 };
}

/**
 * Returns the bests that the win has set.
 * @type {(choice: Choice, measures: Measures, link: string) => ("time" | "speed" | "efficiency")[]}
 */
export function noteWin(choice, { seconds, bbbv, clicks, speed, efficiency }, link) {
  const old = readRecords(choice);
  const { mode, no_guess } = choice;
  const win = { seconds, bbbv, clicks, mode, no_guess, at: Date.now(), link: link.length > LONGEST_LINK ? "" : link };
  const wins = [...old.wins, win].sort((a, b) => a.seconds - b.seconds).slice(0, WINS_KEPT);
  const now = { wins, speed: Math.max(old.speed, speed ?? 0), efficiency: Math.max(old.efficiency, efficiency) };
  keptFor(choice).write(now);
  const isBest = { time: wins[0] === win, speed: now.speed > old.speed, efficiency: now.efficiency > old.efficiency };
  return /** @type {const} */ (["time", "speed", "efficiency"]).filter((best) => isBest[best]);
}
