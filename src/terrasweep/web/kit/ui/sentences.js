// What both games say about cells, and about moves that wait.

/** @import { Point } from "../grid.js" */
/** @import { Delay } from "../net/outbox.js" */
import { CHEST, DEFUSED, EXPLODED, FLAGGED, HIDDEN, isMarkedMine, MAX_NUMBER, WATER } from "../codes.js";
import { neighboursOf } from "../grid.js";

/** @typedef {"connecting" | "live" | "lost" | "unavailable" | "refused" | "banned"} Link The state of a connection. */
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

/** @type {(code: number) => string} */
export const nameOf = (code) => CELL_NAMES[code] ?? (code <= MAX_NUMBER ? String(code) : "not loaded");

/** @type {(step: Point) => string} */
export const compassOf = ({ x, y }) =>
  [["north", "", "south"][y + 1], ["west", "", "east"][x + 1]].filter(Boolean).join("-");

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

/**
 * What keeps moves from being played, or "".
 * @type {(link: Link, outbox: { delay: Delay, longLimit: string, moves: { size: number } }) => string}
 */
export function describeLink(link, { delay, longLimit, moves: { size: waitingMoves } }) {
  if (link === "banned") return "You have been banned from this server.";
  const moves = waitingMoves === 1 ? "move" : `${waitingMoves} moves`;
  const next = waitingMoves ? `Your ${moves} will be sent again.` : "Reconnecting…";
  if (link === "lost") return `Connection lost. ${next}`;
  if (link === "refused") return `The server refuses a live connection. Your network may have too many open. ${next}`;
  if (link === "connecting") return waitingMoves ? `Your ${moves} will be sent once the page has connected.` : "";
  if (delay === "unsaved" || link === "unavailable") return `The server cannot save just now. ${next}`;
  if (delay && longLimit) return `${longLimit} Your ${moves} will be sent then.`;
  return delay
    ? `The server is busy. Your ${moves} will be played ${waitingMoves === 1 ? "shortly" : "in order"}.`
    : "";
}
