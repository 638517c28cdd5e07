// A player's own wins on one size of board, kept in the browser.

/** @import { Mode } from "../../kit/net/wire.js" */
/** @import { Ending } from "./match.js" */
/** @import { Measures } from "./measures.js" */
/** @import { Choice } from "./settings.js" */
/** @import { Size } from "./types.js" */
import { StoredValue } from "../../kit/storage.js";

const WINS_KEPT = 10;
/** A link that holds a large game would crowd everything else out of the browser's storage. */
const LONGEST_LINK = 8000;

/** @typedef {{ key: string, seconds: number, bbbv: number, clicks: number, mode: Mode, no_guess: boolean, at: number, link: string }} Win */
/** @typedef {"time" | "speed" | "efficiency"} Best */
/** @typedef {{ wins: Win[], speed: number, efficiency: number }} Records The fastest wins first, and the other bests. */

/** @type {(size: Size) => StoredValue<Records>} */
const keptFor = ({ width, height, mines }) =>
  new StoredValue("localStorage", `classic/records/${width}x${height}x${mines}`);

/** @type {(link: string) => string} */
const ifShort = (link) => (link.length > LONGEST_LINK ? "" : link);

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
 * Returns the bests that the win has set. A game that two tabs have shown counts once.
 * @type {(choice: Choice, measures: Measures, game: Pick<Ending, "key" | "link">) => Best[]}
 */
export function noteWin(choice, { seconds, bbbv, clicks, speed, efficiency }, { key, link }) {
  const old = readRecords(choice);
  if (old.wins.some((win) => win.key === key)) return [];
  const { mode, no_guess } = choice;
  const win = { key, seconds, bbbv, clicks, mode, no_guess, at: Date.now(), link: ifShort(link) };
  const wins = [...old.wins, win].sort((a, b) => a.seconds - b.seconds).slice(0, WINS_KEPT);
  const now = { wins, speed: Math.max(old.speed, speed ?? 0), efficiency: Math.max(old.efficiency, efficiency) };
  keptFor(choice).write(now);
  const isBest = { time: wins[0] === win, speed: now.speed > old.speed, efficiency: now.efficiency > old.efficiency };
  return /** @type {const} */ (["time", "speed", "efficiency"]).filter((best) => isBest[best]);
}

/** @type {(size: Size, measures: Measures, bests: Best[]) => Best[]} Those of a win's bests that none has beaten since. */
export function stillBest(size, { seconds, speed, efficiency }, bests) {
  const now = readRecords(size);
  const holds = {
    time: now.wins[0]?.seconds === seconds,
    speed: now.speed === speed,
    efficiency: now.efficiency === efficiency,
  };
  return bests.filter((best) => holds[best]);
}

/** @type {(size: Size, game: Pick<Ending, "key" | "link">) => void} */
export function relinkWin(size, { key, link }) {
  const records = readRecords(size);
  const win = records.wins.find((kept) => kept.key === key);
  if (!win) return;
  win.link = ifShort(link);
  keptFor(size).write(records);
}
