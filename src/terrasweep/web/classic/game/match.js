// What the page expects of a game being played, whether instant or ranked.

/** @import { Point } from "../../kit/grid.js" */
/** @import { GameOp } from "../../kit/net/wire.js" */
/** @import { Choice } from "./settings.js" */
/** @import { Position, Receipt, Recording } from "./types.js" */

/**
 * @typedef {object} Ending
 * @property {string} key Tells this game from any other.
 * @property {number} seconds
 * @property {number} clicks
 * @property {string} link To its replay, until the receipt has a better one.
 * @property {Promise<Receipt>} receipt
 * @property {() => Promise<Recording>} recording
 */
/**
 * @typedef {object} Match One game being played, in either mode.
 * @property {Choice} choice
 * @property {Position} position
 * @property {number} seconds On the clock.
 * @property {Point[]} awaited Cells that were clicked, and have yet to open.
 * @property {boolean} isReady Whether it has what it needs from the server.
 * @property {string} warning What is wrong with it for now, or "".
 * @property {object | null} saved What would bring it back after a reload. Null if there is nothing to bring back.
 * @property {(op: GameOp, cell: Point) => void} play
 * @property {() => void} close
 */
/**
 * @typedef {object} MatchListener
 * @property {() => void} change
 * @property {(sentence: string) => void} refusal
 * @property {(ending: Ending) => void} end
 */

/** @type {MatchListener} For a match that has been left. */
export const NOBODY = { change() {}, refusal() {}, end() {} };
