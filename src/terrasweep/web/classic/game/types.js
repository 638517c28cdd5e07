// The shapes that the classic page's parts hand each other.

/** @import { Action, ClassicGame, Setup, Status } from "../../kit/net/wire.js" */

/** @typedef {{ width: number, height: number, mines: number }} Size */
/**
 * @typedef {object} Position A board at one moment. Cells are indexed `y * width + x`.
 * @property {Setup} settings
 * @property {Status} status
 * @property {Uint8Array} codes
 * @property {Uint8Array | null} mines 1 for a mine. They may be unknown until the end.
 */
/**
 * @typedef {object} Recording A finished game.
 * @property {Setup} settings
 * @property {Uint8Array} mines
 * @property {Action[]} actions
 * @property {{ water: Uint8Array, opening: [number, number] }} [race] The shape that a race has, and its first cell.
 */
/**
 * @typedef {object} Receipt What became of a finished game.
 * @property {string} link To its replay.
 * @property {string} problem Why the server does not have it, or "".
 * @property {Pick<ClassicGame, "scored" | "seconds" | "race">} [game] As the server has scored it.
 */

export {};
