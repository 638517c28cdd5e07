// The figures of a finished game.

/** @import { ClassicGame, Rules, Setup } from "../../kit/net/wire.js" */
/** @import { Position } from "./types.js" */
import { bbbv, solvedBbbv, waterIn } from "../rules/board.js";
import { leastBbbv } from "./settings.js";

/**
 * @typedef {object} Measures
 * @property {boolean} isWon
 * @property {number} seconds
 * @property {number} clicks
 * @property {number} bbbv
 * @property {number} solved The part of the 3BV that is open.
 * @property {number | null} speed 3BV a second. Null for a game that took no time.
 * @property {number} efficiency 3BV a click.
 * @property {number | null} score Null for a loss, and for a game that flags can win.
 */

/** @type {(end: Position, seconds: number, clicks: number, rules: Rules) => Measures} */
export function measure({ settings, status, codes, mines }, seconds, clicks, rules) {
  const laid = /** @type {Uint8Array} */ (mines);
  const [isWon, solved] = [status === "won", solvedBbbv(settings, laid, codes)];
  const score = rules.score_start + rules.score_a_mine * settings.mines - Math.floor(rules.score_a_second * seconds);
  return {
    isWon,
    seconds,
    clicks,
    bbbv: bbbv(settings, laid, waterIn(codes)),
    solved,
    speed: seconds > 0 ? solved / seconds : null,
    efficiency: solved / clicks,
    score: isWon && !settings.win_by_flags ? Math.max(score, 0) : null,
  };
}

/** @type {(settings: Setup, measures: { bbbv: number }, rules: Rules) => string} Why a win holds no record, or "". */
export function whyNoRecord(settings, { bbbv }, rules) {
  if (settings.win_by_flags) return "A game that flags can win is unscored.";
  const least = leastBbbv(settings, rules);
  return bbbv < least ? `This board's 3BV is ${bbbv}, and a record needs ${least}.` : "";
}

/** @type {(game: Pick<ClassicGame, "scored" | "seconds">, played: number) => string} Why the server did not score a win as it was played, or "". */
export function describeScoring({ scored, seconds = 0 }, played) {
  if (scored === false) return "Unscored. The server's clock was set during the game.";
  if (seconds <= played) return "";
  return `Played in ${formatSeconds(played)}, but it reached the server late, so the server's clock counts: ${formatSeconds(seconds)}.`;
}

/** @type {(seconds: number) => string} */
export const formatSeconds = (seconds) => `${seconds.toFixed(2)} s`;

/** @type {(speed: number | null) => string} */
export const formatSpeed = (speed) => speed?.toFixed(2) ?? "–";

/** @type {(efficiency: number) => string} */
export const formatEfficiency = (efficiency) => `${Math.round(100 * efficiency)}%`;
