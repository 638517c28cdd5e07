// Sends the two messages that an instant game's record hangs on.

import { hasStatus, request, UnreachableError } from "../kit/net/api.js";
import { jittered } from "../kit/timing.js";

/** Together within the 2 s for which the server takes a log's own time. */
const QUICK_PAUSES_MS = [100, 300, 600, 600];
const LATER_PAUSE_MS = 1500;
const TIMEOUT_MS = 30_000;
/** Browsers carry at most 64 KiB past the closing of a page. */
const MOST_KEPT_ALIVE = 60_000;

/**
 * Posts what the server can be sent twice. It outlives the page, and is sent again after a passing failure.
 * @param {string} path
 * @param {object} message
 * @param {(error: Error) => void} [onDelay] With this it never gives up, and tells once a quick delivery has failed.
 * @returns {Promise<any>} The answer.
 */
export async function deliver(path, message, onDelay) {
  const body = JSON.stringify(message);
  const headers = { "Content-Type": "application/json" };
  const options = { method: "POST", headers, body, keepalive: body.length <= MOST_KEPT_ALIVE };
  for (let tries = 0; ; tries++) {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    try {
      return await (await request(path, { ...options, signal })).json().catch(() => ({}));
    } catch (error) {
      if (!(error instanceof UnreachableError || hasStatus(error, 429))) throw error;
      const isLate = signal.aborted || tries >= QUICK_PAUSES_MS.length;
      if (isLate && !onDelay) throw error;
      if (isLate) onDelay?.(error);
      const pauseMs = isLate ? jittered(Math.max(error.retryMs, LATER_PAUSE_MS)) : QUICK_PAUSES_MS[tries];
      await new Promise((resume) => setTimeout(resume, pauseMs));
    }
  }
}
