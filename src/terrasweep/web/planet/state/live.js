/** @import { Standing } from "./player.js" */
/** @import { CountryRow, World } from "./api.js" */
/** @import { Patch } from "./codec.js" */

import { Socket } from "../../kit/net/socket.js";
import { decodePatches } from "./codec.js";

/**
 * @typedef {object} Answer What came of a move. All but `result` is there only where it applies.
 * @property {string} result
 * @property {Standing} [player]
 * @property {[number, number]} [cell] Where a drop or a first dig landed, or what an insight found.
 * @property {[number, number][]} [cells] A blast's craters, or what a sweep played.
 * @property {[number, number][]} [mines] What a pulse found.
 * @property {[number, number][]} [proof] The numbers behind an insight.
 * @property {boolean} [shielded]
 * @property {boolean} [forced]
 * @property {"kit" | "hp" | "xp"} [prize]
 */
/**
 * @typedef {object} Hello
 * @property {"hello"} type
 * @property {World} world
 * @property {boolean} can_play
 * @property {Standing | null} player
 * @property {string | null} player_id
 * @property {number} online
 * @property {number} now
 */
/**
 * @typedef {object} Tick
 * @property {"tick"} type
 * @property {World} world
 * @property {[number, number][]} changed Tiles of `level`.
 * @property {number} level
 * @property {CountryRow[]} countries
 * @property {number} online
 */
/** @typedef {[playerId: string, name: string, x: number, y: number, what: string]} Mark */
/** @typedef {{ type: "error", id: string | null, status: number, error: string, retry_after: number | null }} Refusal */
/**
 * @typedef {Hello
 *   | Tick
 *   | { type: "player", player: Standing }
 *   | { type: "answer", id: string } & Answer
 *   | Refusal
 *   | { type: "watching", chunks: [x: number, y: number, version: number][] }
 *   | { type: "crowd", marks: Mark[] }
 *   | { type: "heartbeat" }
 *   | { type: "patches", patches: Patch[] }
 *   | { type: "lost" }} LiveEvent
 */

/** The server is never silent for more than 15 s. */
const SILENCE_MS = 35_000;

/** A world's socket. */
export class Live {
  #socket;

  /**
   * @param {string} worldId
   * @param {(event: LiveEvent) => void} onEvent
   */
  constructor(worldId, onEvent) {
    this.#socket = new Socket(`/api/worlds/${worldId}/live`, SILENCE_MS, {
      receive: (data) =>
        onEvent(typeof data === "string" ? JSON.parse(data) : { type: "patches", patches: decodePatches(data) }),
      lose: () => onEvent({ type: "lost" }),
    });
  }

  /** @param {{ type: "move" | "watch" | "cursor" } & Record<string, unknown>} message Dropped if the socket is not open. */
  send(message) {
    this.#socket.send(message, message.type === "move");
  }

  close() {
    this.#socket.close();
  }
}
