// The sound and the effects of a move, told from what it changed, so that both modes and replays share them.

/** @import { Effect } from "../kit/paint/effects.js" */
/** @import { Note } from "../kit/sound/scores.js" */
/** @import { Position } from "./game/types.js" */
import { EXPLODED, FLAGGED, MAX_NUMBER } from "../kit/codes.js";
import { blast, confetti } from "../kit/paint/effects.js";
import { numberScore, SCORES } from "../kit/sound/scores.js";
import { cellOf } from "./game/position.js";

/** @typedef {{ score: Note[], effects: Effect[], opened: number }} Feedback */

/** @type {(before: Uint8Array, after: Position) => Feedback | null} Null if no cell has changed. */
export function feedbackFor(before, { settings, status, codes }) {
  const changed = [...codes.keys()].filter((index) => codes[index] !== before[index]);
  if (changed.length === 0) return null;
  const numbers = changed.map((index) => codes[index]).filter((code) => code <= MAX_NUMBER);
  const opened = numbers.length;
  if (status === "won") return { score: SCORES.fanfare, effects: [confetti()], opened };
  const effects = changed.filter((index) => codes[index] === EXPLODED).map((index) => blast(cellOf(settings, index)));
  if (status === "lost") return { score: [...SCORES.blast, ...SCORES.down], effects, opened };
  if (effects.length) return { score: SCORES.blast, effects, opened };
  if (opened === 0) return { score: codes[changed[0]] === FLAGGED ? SCORES.flag : SCORES.unflag, effects: [], opened };
  return { score: numbers.includes(0) ? SCORES.flood : numberScore(Math.max(...numbers)), effects: [], opened };
}
