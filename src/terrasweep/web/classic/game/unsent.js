// Instant wins that the server has yet to take. The browser keeps each until it has, past a new game or a closed tab.

/** @import { Action, ClassicGame } from "../../kit/net/wire.js" */
/** @import { Choice } from "./settings.js" */
import { StoredValue } from "../../kit/storage.js";
import { submitLog } from "../api.js";

/** @typedef {{ id: string, key: string, choice: Choice, actions: Action[] }} UnsentWin The key is its ending's. */

/** @type {StoredValue<UnsentWin[]>} */
const kept = new StoredValue("localStorage", "classic/unsent");

/** @returns {UnsentWin[]} */
export function unsentWins() {
  const wins = kept.read();
  return Array.isArray(wins) ? wins.filter((win) => win?.id && win.choice && win.actions?.length) : [];
}

/**
 * Sends a win until the server takes or refuses it, and returns the game as scored.
 * @param {UnsentWin} win
 * @param {(error: Error) => void} onDelay
 * @param {Promise<unknown>} [started] The report of its first cell, which must arrive first.
 * @returns {Promise<ClassicGame>}
 */
export async function sendWin(win, onDelay, started) {
  const others = () => unsentWins().filter(({ id }) => id !== win.id);
  kept.write([...others(), win]);
  try {
    await started;
    return await submitLog(win.id, { status: "won", actions: win.actions }, onDelay);
  } finally {
    kept.write(others());
  }
}
