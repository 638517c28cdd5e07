// A socket that connects again by itself until it is closed.

import { jittered } from "../timing.js";

const FIRST_RETRY_MS = 150;
const LONGEST_RETRY_MS = 2400;
const GREETING_MS = 35_000;
const ANSWER_MS = 6000;

/**
 * @typedef {object} SocketListener
 * @property {(data: string | ArrayBuffer) => void} receive
 * @property {() => void} lose The connection has dropped, or could not be made.
 */

export class Socket {
  /** @type {WebSocket | null} */
  #socket = null;
  #retryMs = FIRST_RETRY_MS;
  /** Gives up on a silent socket, or tries a new one. */
  #timer = 0;
  /** When to give up. A message only moves this, as a new timer for each would slow a flood's frames. */
  #deadline = 0;
  #awaitsAnswer = false;
  /** A server that let one socket's wait run out may only be slow, so the next socket gives it longer. */
  #answerMs = ANSWER_MS;
  #closing = new AbortController();

  /**
   * @param {string} path
   * @param {number} silenceMs After this long without a message, it counts as dropped. At least `GREETING_MS`.
   * @param {SocketListener} listener
   */
  constructor(path, silenceMs, listener) {
    this.url = location.origin.replace(/^http/, "ws") + path;
    this.silenceMs = silenceMs;
    this.listener = listener;
    const { signal } = this.#closing;
    addEventListener("offline", () => this.#lose(), { signal });
    addEventListener("online", () => this.#socket || this.#connect(), { signal });
    this.#connect();
  }

  /**
   * @param {object} message Dropped if the socket is not open.
   * @param {boolean} needsAnswer
   */
  send(message, needsAnswer) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    this.#socket.send(JSON.stringify(message));
    if (needsAnswer && !this.#awaitsAnswer) {
      this.#awaitsAnswer = true;
      this.#expectWithin(this.#answerMs);
    }
  }

  close() {
    this.#closing.abort();
    clearTimeout(this.#timer);
    this.#hangUp();
  }

  #connect() {
    const socket = new WebSocket(this.url);
    this.#socket = socket;
    socket.binaryType = "arraybuffer";
    socket.onclose = () => this.#lose();
    socket.onmessage = ({ data }) => {
      this.#retryMs = FIRST_RETRY_MS;
      if (this.#awaitsAnswer) this.#answerMs = ANSWER_MS;
      this.#awaitsAnswer = false;
      this.#deadline = performance.now() + this.silenceMs;
      this.listener.receive(data);
    };
    this.#expectWithin(GREETING_MS);
  }

  /** @param {number} milliseconds */
  #expectWithin(milliseconds) {
    this.#deadline = performance.now() + milliseconds;
    this.#after(milliseconds, () => {
      const left = this.#deadline - performance.now();
      if (left > 0) return this.#expectWithin(left);
      if (this.#awaitsAnswer) this.#answerMs = GREETING_MS;
      this.#lose();
    });
  }

  #hangUp() {
    if (!this.#socket) return;
    this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
    [this.#socket, this.#awaitsAnswer] = [null, false];
  }

  #lose() {
    if (!this.#socket) return;
    this.#hangUp();
    this.#after(jittered(this.#retryMs), () => this.#connect());
    this.#retryMs = Math.min(this.#retryMs * 2, LONGEST_RETRY_MS);
    this.listener.lose();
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
