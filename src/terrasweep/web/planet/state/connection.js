// All that a `Planet` needs of the browser: its socket, its requests, and a place for moves over a reload.

/** @import { Standing } from "./player.js" */
/** @import { CountryRow, World } from "./api.js" */
/** @import { Patch } from "./codec.js" */
/** @import { Move } from "./planet.js" */
import { fetchVisitor } from "../../kit/net/api.js";
import { Socket } from "../../kit/net/socket.js";
import { StoredValue } from "../../kit/storage.js";
import { fetchCountries, fetchWorld } from "./api.js";
import { decodePatches } from "./codec.js";
import { tileFetcher } from "./tiles.js";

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

/** @typedef {ReturnType<typeof connectionTo>} Connection A test passes its own. */

/** @param {string} worldId */
export const connectionTo = (worldId) => ({
  /** @type {(hear: (event: LiveEvent) => void) => Pick<Socket, "send" | "close">} */
  openSocket: (hear) =>
    new Socket(`/api/worlds/${worldId}/live`, SILENCE_MS, {
      receive: (data) =>
        hear(typeof data === "string" ? JSON.parse(data) : { type: "patches", patches: decodePatches(data) }),
      lose: () => hear({ type: "lost" }),
    }),
  fetchChunk: tileFetcher("chunk", worldId),
  fetchPicture: tileFetcher("picture", worldId),
  fetchCountries: () => fetchCountries(worldId),
  fetchWorld: () => fetchWorld(worldId),
  fetchVisitor,
  /**
   * Returns the moves that the last page left unanswered, and leaves the next page this one's.
   * @type {(storageName: string, unanswered: () => [string, Move][]) => [string, Move][] | null}
   */
  handOverMoves: (storageName, unanswered) =>
    new StoredValue("sessionStorage", `moves/${storageName}`).handOver(unanswered),
});
