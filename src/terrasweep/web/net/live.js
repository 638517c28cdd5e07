/** @import { Standing } from "../state/player.js" */
/** @import { CountryRow, World } from "./api.js" */
/** @import { Patch } from "./codec.js" */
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
/** @typedef {{ type: "error", id: string | null, error: string, retry_after: number | null }} Refusal */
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

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 4000;
/** The server is never silent for more than 15 s. */
const SILENCE_MS = 35_000;
const ANSWER_MS = 6000;

/** A world's socket, which connects again by itself until it is closed. */
export class Live {
  /** @type {WebSocket | null} */
  #socket = null;
  #retryMs = FIRST_RETRY_MS;
  /** Gives up on a silent socket, or tries a new one. */
  #timer = 0;
  #awaitsAnswer = false;
  #isClosed = false;

  /**
   * @param {string} worldId
   * @param {(event: LiveEvent) => void} onEvent
   */
  constructor(worldId, onEvent) {
    this.url = `${location.origin.replace(/^http/, "ws")}/api/worlds/${worldId}/live`;
    this.onEvent = onEvent;
    addEventListener("offline", () => this.#lose());
    addEventListener("online", () => this.#socket || this.#connect());
    this.#connect();
  }

  /** @param {{ type: "move" | "watch" | "cursor" } & Record<string, unknown>} message Dropped if the socket is not open. */
  send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    this.#socket.send(JSON.stringify(message));
    if (message.type === "move" && !this.#awaitsAnswer) {
      this.#awaitsAnswer = true;
      this.#after(ANSWER_MS, () => this.#lose());
    }
  }

  close() {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    this.#hangUp();
  }

  #connect() {
    if (this.#isClosed) return;
    const socket = new WebSocket(this.url);
    this.#socket = socket;
    socket.binaryType = "arraybuffer";
    socket.onclose = () => this.#lose();
    socket.onmessage = ({ data }) => {
      this.#retryMs = FIRST_RETRY_MS;
      this.#awaitsAnswer = false;
      this.#after(SILENCE_MS, () => this.#lose());
      this.onEvent(typeof data === "string" ? JSON.parse(data) : { type: "patches", patches: decodePatches(data) });
    };
    this.#after(SILENCE_MS, () => this.#lose());
  }

  #hangUp() {
    if (!this.#socket) return;
    this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
    this.#socket = null;
  }

  #lose() {
    if (!this.#socket) return;
    this.#hangUp();
    // With jitter, so that a restarted server does not meet all its pages at once.
    this.#after(this.#retryMs * (0.5 + Math.random() / 2), () => this.#connect());
    this.#retryMs = Math.min(this.#retryMs * 2, LONGEST_RETRY_MS);
    this.onEvent({ type: "lost" });
  }

  /**
   * @param {number} milliseconds
   * @param {() => void} work
   */
  #after(milliseconds, work) {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(work, milliseconds);
  }
}
