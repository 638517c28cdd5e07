// Sends the two messages that an instant game's record hangs on.

import { hasStatus, request, UnreachableError } from "../net/api.js";

/** Together within the 2 s by which a log may disagree with the server's clock. */
const PAUSES_MS = [100, 300, 600, 600];
const TIMEOUT_MS = 30_000;
/** Browsers carry at most 64 KiB past the closing of a page. */
const MOST_KEPT_ALIVE = 60_000;

/**
 * Posts what the server takes only once. It outlives the page, and is sent again after a passing failure.
 * @type {(path: string, message: object) => Promise<void>}
 */
export async function deliver(path, message) {
  const body = JSON.stringify(message);
  const headers = { "Content-Type": "application/json" };
  const options = { method: "POST", headers, body, keepalive: body.length <= MOST_KEPT_ALIVE };
  let mayHaveArrived = false;
  for (let tries = 0; ; tries++) {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    try {
      await request(path, { ...options, signal });
      return;
    } catch (error) {
      // Only the answer was lost.
      if (mayHaveArrived && hasStatus(error, 409)) return;
      const isInDoubt = error instanceof UnreachableError;
      if (!(isInDoubt || hasStatus(error, 429)) || signal.aborted || tries === PAUSES_MS.length) throw error;
      mayHaveArrived ||= isInDoubt;
      await new Promise((resume) => setTimeout(resume, PAUSES_MS[tries]));
    }
  }
}
