// Requests to the server, their failures as sentences, and this browser's player.

/** @import { Player, Visitor } from "./wire.js" */
import { jittered } from "../timing.js";

/** The id of the shared world's current season. */
export const EARTH = "earth";

const UNREACHABLE = "The server cannot be reached.";
const READ_TRIES = 3;
const LONGEST_WAIT_MS = 5000;

const MOVE_ID_PREFIX = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
let movesMade = 0;

/** The server plays an id once, so a move can be sent again. */
export const newMoveId = () => `${MOVE_ID_PREFIX}-${movesMade++}`;

/** A request has failed. */
export class RefusedError extends Error {
  /**
   * @param {string} sentence
   * @param {number} status 0 without an answer.
   * @param {number} retryMs How long the server asks to be left alone, or 0.
   */
  constructor(sentence, status, retryMs) {
    super(sentence);
    this.status = status;
    this.retryMs = retryMs;
  }
}

/** The server is away or cannot save, which passes. A write that ends so may have been made all the same. */
export class UnreachableError extends RefusedError {}

/**
 * @param {unknown} error
 * @param {number} status
 * @returns {error is RefusedError}
 */
export const hasStatus = (error, status) => error instanceof RefusedError && error.status === status;

/**
 * Throws an error whose message is a sentence for the player.
 * @type {(path: string, options?: RequestInit) => Promise<Response>}
 */
export async function request(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new UnreachableError(UNREACHABLE, 0, 0);
  });
  if (response.ok) return response;
  const { status, headers } = response;
  const { error } = await response.json().catch(() => ({}));
  const retryMs = 1000 * Number(headers.get("Retry-After")) || 0;
  // Some proxies answer 404 while the server is away, which must not pass for a deleted planet.
  const isAway = (status >= 502 && status <= 504) || (status === 404 && error === undefined);
  if (isAway) throw new UnreachableError(error ?? UNREACHABLE, status, retryMs);
  throw new RefusedError(error ?? `The server answered with status ${status}.`, status, retryMs);
}

/**
 * Sends a request again for as long as `pauseAfter` gives a wait in milliseconds, and fails once it gives null.
 * @type {<T>(send: () => Promise<T>, pauseAfter: (error: unknown, failures: number) => number | null) => Promise<T>}
 */
export async function retrying(send, pauseAfter) {
  for (let failures = 1; ; failures++) {
    try {
      return await send();
    } catch (error) {
      const pauseMs = pauseAfter(error, failures);
      if (pauseMs === null) throw error;
      await new Promise((resume) => setTimeout(resume, pauseMs));
    }
  }
}

/** @type {(path: string) => Promise<any>} Reads JSON. It waits out a limit, if that is short. */
export const get = (path) =>
  retrying(
    async () => (await request(path)).json(),
    (error, failures) =>
      hasStatus(error, 429) && error.retryMs <= LONGEST_WAIT_MS && failures < READ_TRIES
        ? jittered(error.retryMs)
        : null,
  );

/** @type {(path: string, body: object, method?: string) => Promise<any>} */
export async function post(path, body, method = "POST") {
  const headers = { "Content-Type": "application/json" };
  return (await request(path, { method, headers, body: JSON.stringify(body) })).json();
}

/** @type {() => Promise<Visitor>} */
export const fetchVisitor = () => get("/page/visitor");

/**
 * Two tabs on a first visit would each make a player, and the second one's cookie would replace the first's.
 * @type {<T>(work: () => Promise<T>) => Promise<T>}
 */
export const oneTabAtATime = async (work) => navigator.locks?.request("terrasweep", work) ?? work();

/**
 * This browser's player, made if it has none.
 * @type {() => Promise<Player>}
 */
export async function ensurePlayer() {
  const { player: known } = await fetchVisitor();
  if (known) return known;
  await post("/api/players", {});
  const { player } = await fetchVisitor();
  if (!player) throw new Error("Allow cookies for this site: one keeps your player and your planets yours.");
  return player;
}

/** @type {(path: string, statusIfGone: number) => Promise<unknown>} What another tab or a lost try deleted is no failure. */
export const remove = (path, statusIfGone) =>
  request(path, { method: "DELETE" }).catch((error) => {
    if (error instanceof UnreachableError || !hasStatus(error, statusIfGone)) throw error;
  });

export const deletePlayer = () => remove("/api/players/me", 401);
