// What the page says about cells, moves and the connection.

/** @import { Point } from "../grid.js" */
/** @import { CountryRow } from "../net/api.js" */
/** @import { Answer } from "../../planet/state/live.js" */
/** @import { Delay } from "../net/outbox.js" */
/** @import { Link, Op } from "../../planet/state/planet.js" */
import { CHEST, DEFUSED, EXPLODED, FLAGGED, HIDDEN, isMarkedMine, MAX_NUMBER, WATER } from "../codes.js";
import { counted, formatCount, roughly } from "../formats.js";
import { AROUND, neighboursOf } from "../grid.js";

/** @typedef {(cell: Point) => number} CodeAt */

/** @type {Record<number, string | undefined>} */
const CELL_NAMES = {
  0: "clear",
  [HIDDEN]: "hidden",
  [FLAGGED]: "flagged",
  [DEFUSED]: "defused mine",
  [EXPLODED]: "crater",
  [WATER]: "water",
  [CHEST]: "chest",
};

const PRIZES = { kit: "The chest held a kit.", hp: "The chest held a hit point.", xp: "The chest held XP." };

/** @type {Partial<Record<Op, string>>} */
const FOUND_NOTHING = {
  defuse: "Only a hidden or flagged cell can be defused. No kit was spent.",
  drop: "There is no safe ground to drop on near there. Drop is still ready.",
  insight: "The numbers near there prove nothing new. Insight is still ready.",
  sweep: "There is no certain move near there. Sweep is still ready.",
  shield: "Your shield is already up.",
};

/** @type {(code: number) => string} */
export const nameOf = (code) => CELL_NAMES[code] ?? (code <= MAX_NUMBER ? String(code) : "not loaded");

/** @type {(step: Point) => string} */
export const compassOf = ({ x, y }) =>
  [["north", "", "south"][y + 1], ["west", "", "east"][x + 1]].filter(Boolean).join("-");

/** @type {(step: Point) => string} Such as "2 north 1 east". */
export const wayOf = ({ x, y }) =>
  [y && `${Math.abs(y)} ${y < 0 ? "north" : "south"}`, x && `${Math.abs(x)} ${x < 0 ? "west" : "east"}`]
    .filter(Boolean)
    .join(" ") || "here";

/**
 * A cell and, for a number, what a player needs to work with it.
 * @type {(codeAt: CodeAt, cell: Point) => string}
 */
export function describeCell(codeAt, cell) {
  const code = codeAt(cell);
  if (code === 0 || code > MAX_NUMBER) return `${nameOf(code)}.`;
  const around = neighboursOf(cell).map(codeAt);
  return `${code}, with ${around.filter((near) => near === HIDDEN).length} hidden and ${around.filter(isMarkedMine).length} marked.`;
}

/** @type {(codeAt: CodeAt, cell: Point) => string} */
export const describeNeighbours = (codeAt, cell) =>
  neighboursOf(cell)
    .map((near, i) => `${compassOf(AROUND[i])} ${nameOf(codeAt(near))}.`)
    .join(" ");

/**
 * What a move's answer means, or "" where the board says it all.
 * @type {(op: Op, answer: Answer) => string}
 */
export function explain(op, { result, forced, shielded, prize, mines = [], cells = [] }) {
  switch (result) {
    case "exploded": {
      const cause = op === "chord" ? "A flag was wrong, and a mine went off." : "A mine!";
      return `${cause} ${shielded ? "Your shield took the blast." : "It leaves a crater, and it hurts."}`;
    }
    case "defused":
      return forced
        ? "A mine, but no number could have told you. A forced guess is free, so it is defused."
        : "That was a mine. Your kit defused it.";
    case "revealed":
      return op === "defuse" ? "That cell was safe. The kit is spent." : "";
    case "chest":
      return prize ? PRIZES[prize] : "";
    case "pulsed":
      return `The pulse found ${mines.length ? counted(mines.length, "mine") : "no mine"}.`;
    case "safe":
      return "The framed numbers prove that the ticked cell is safe.";
    case "mined":
      return "The framed numbers prove that the crossed cell is a mine.";
    case "swept":
      return `The sweep played ${counted(cells.length, "cell")}.`;
    case "shielded":
      return "Your shield is up. The next blast costs nothing.";
    default:
      return (result === "nothing" && FOUND_NOTHING[op]) || "";
  }
}

/**
 * The same where the shared world's rules differ, or "".
 * @type {(op: Op, answer: Answer) => string}
 */
export function explainShared(op, { result, cell, player }) {
  if (result === "wrong_flag") return "No mine there. A wrong flag opens its cell, and costs a hit point.";
  if (op === "reveal" && cell) return "You landed on safe ground. From now on, a dig can hit a mine.";
  if (result !== "nothing") return "";
  if (op === "flag") return "That cell is settled. Every flag here is true, and stays for good.";
  if (op === "defuse") return "Only a hidden cell can be defused here. No kit was spent.";
  if (op === "drop" && player?.ready_at.drop)
    return "Every hidden cell near there is a mine. Learning that used your Drop.";
  return op === "reveal" && !player?.landed ? "There is no safe ground to land on near there. Try elsewhere." : "";
}

/**
 * What keeps moves from being played, or "".
 * @type {(link: Link, outbox: { delay: Delay, longLimit: string, moves: { size: number } }) => string}
 */
export function describeLink(link, { delay, longLimit, moves: { size: waitingMoves } }) {
  if (link === "banned") return "You have been banned from this server.";
  const moves = waitingMoves === 1 ? "move" : `${waitingMoves} moves`;
  const next = waitingMoves ? `Your ${moves} will be sent again.` : "Reconnecting…";
  if (delay === "unsaved" || link === "unavailable") return `The server cannot save just now. ${next}`;
  if (link === "refused") return `The server refuses a live connection. Your network may have too many open. ${next}`;
  if (link === "lost") return `Connection lost. ${next}`;
  if (delay && longLimit) return `${longLimit} Your ${moves} will be sent then.`;
  return delay
    ? `The server is busy. Your ${moves} will be played ${waitingMoves === 1 ? "shortly" : "in order"}.`
    : "";
}

/** @type {(country: CountryRow) => string} Or "", with nothing to count. */
export function describeWorkLeft({ cleared, revealed, safe_cells: safe, expected_safe_cells: expected }) {
  if (cleared) return "";
  const left = (safe ?? expected ?? 0) - revealed;
  if (expected === undefined) return left > 0 ? `${formatCount(left)} to go` : "";
  return left > 0 ? `${roughly(left)} to go` : "nearly done";
}

/** @type {(seconds: number) => string} */
export function timeAgo(seconds) {
  const [minutes, hours, days] = [60, 3600, 86_400].map((unit) => Math.floor(seconds / unit));
  if (minutes < 1) return "just now";
  return `${days ? counted(days, "day") : hours ? `${hours} h` : `${minutes} min`} ago`;
}

/** @type {(names: string[]) => string} */
export function listCountries(names) {
  const shown = names.length > 3 ? [...names.slice(0, 2), `${names.length - 2} more`] : names;
  return new Intl.ListFormat("en-GB").format(shown);
}
