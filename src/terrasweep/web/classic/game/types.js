// The shapes that the classic page's parts hand each other.

/** @typedef {{ width: number, height: number, mines: number }} Size */
/** @typedef {import("../rules/board.js").Settings} Settings */
/** @typedef {"ranked" | "instant"} Mode */
/** @typedef {import("../rules/board.js").Status} Status */
/** @typedef {import("../rules/board.js").Op} Op */
/** @typedef {[op: Op, x: number, y: number, ms: number]} Action */
/**
 * @typedef {object} Position A board at one moment. Cells are indexed `y * width + x`.
 * @property {Settings} settings
 * @property {Status} status
 * @property {Uint8Array} codes
 * @property {Uint8Array | null} mines 1 for a mine. They may be unknown until the end.
 */
/**
 * @typedef {object} Recording A finished game.
 * @property {Settings} settings
 * @property {Uint8Array} mines
 * @property {Action[]} actions
 */
/**
 * @typedef {object} Receipt What became of a finished game.
 * @property {string} link To its replay.
 * @property {string} problem Why the server does not have it, or "".
 * @property {import("../api.js").Game} [game] As the server has scored it.
 */

export {};
