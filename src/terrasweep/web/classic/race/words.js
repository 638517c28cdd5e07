// What the page says of races, and the lines that a player pastes elsewhere.

/** @import { RacePlace, RaceResult } from "../../kit/net/wire.js" */
/** @import { Recording } from "../game/types.js" */
import { MAX_NUMBER } from "../../kit/codes.js";
import { counted, formatCount, formatRaceTime } from "../../kit/formats.js";
import { isolated } from "../../kit/ui/names.js";
import { blastsOn } from "../game/position.js";
import { boardAfter, replayOn } from "../game/recording.js";

const PACE_SQUARES = 10;
/** A part of the board is slow if it took this many times an even share of the time. */
const SLOW = 1.5;
/** @type {Record<string, string | undefined>} */
const ENDINGS = { one: "st", two: "nd", few: "rd" };
const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });

/** @type {(day: string, parts?: Intl.DateTimeFormatOptions) => string} */
export const nameOfDay = (day, parts = { weekday: "short", day: "numeric", month: "short", year: "numeric" }) =>
  new Date(day).toLocaleDateString("en-GB", { ...parts, timeZone: "UTC" }).replace(",", "");

/** @type {(place: RacePlace) => string} Such as "Bavaria, Germany". */
export const surroundingsOf = ({ name, province, country }) =>
  [...new Set([name, province, country])].slice(1).filter(Boolean).join(", ");

/** @type {(result: RaceResult) => string} Such as "3rd of 41", or "" for a time that does not count. */
export const describeRank = ({ rank, players }) =>
  rank && players ? `${formatCount(rank)}${ENDINGS[ORDINALS.select(rank)] ?? "th"} of ${formatCount(players)}` : "";

/** @type {(seconds: number) => string} */
export function describeWait(seconds) {
  const minutes = Math.ceil(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** @type {(rival: RaceResult, isSameBoard: boolean) => string} */
export function describeChallenge({ name, seconds, day, place }, isSameBoard) {
  const what = isSameBoard ? "it" : `${place?.name ?? "the place"}${day ? ` on ${nameOfDay(day)}` : ""}`;
  return `${isolated(name)} cleared ${what} in ${formatRaceTime(seconds)}.${isSameBoard ? " Can you beat that?" : ""}`;
}

/** @type {(seconds: number, rival: RaceResult) => string} */
export function describeDuel(seconds, rival) {
  const [name, gap] = [isolated(rival.name), `${Math.abs(seconds - rival.seconds).toFixed(1)} s`];
  if (gap === "0.0 s") return `You and ${name} are level.`;
  return seconds < rival.seconds ? `You beat ${name} by ${gap}.` : `${name} was ${gap} faster.`;
}

/** @type {(recording: Recording) => string} A square for each tenth of the cells, in the order that they were opened. */
export function paceOf(recording) {
  const { mines, actions } = recording;
  const opened = (/** @type {Uint8Array} */ codes) => codes.filter((code) => code <= MAX_NUMBER).length;
  const board = boardAfter(recording, 0);
  const [given, all] = [board, boardAfter(recording, actions.length)].map(({ codes }) => opened(codes));
  const parts = Array.from({ length: PACE_SQUARES }, () => ({ ms: 0, blasts: 0 }));
  let ms = 0;
  for (const action of actions) {
    const part = parts[Math.floor((PACE_SQUARES * (opened(board.codes) - given)) / (all - given))];
    const blasts = blastsOn(board);
    replayOn(board, mines, action);
    part.blasts += blastsOn(board) - blasts;
    part.ms += action[3] - ms;
    ms = action[3];
  }
  return parts.map((part) => (part.blasts ? "💥" : part.ms > (SLOW * ms) / PACE_SQUARES ? "🟨" : "🟩")).join("");
}

/** @type {(result: RaceResult, pace: string, link: string) => string} A daily's name neither its place nor any cell. */
export function linesToPaste(result, pace, link) {
  const { day, place, seconds, blasts, streak } = result;
  const facts = [formatRaceTime(seconds), blasts ? counted(blasts, "blast") : "no blast", describeRank(result)];
  if (streak && streak > 1) facts.push(`${streak} days in a row`);
  const title = day ? `Terrasweep daily · ${nameOfDay(day)}` : `Terrasweep race · ${place?.name}`;
  return [title, facts.filter(Boolean).join(" · "), pace, link].join("\n");
}
