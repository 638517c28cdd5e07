// The classic game's routes.

/** @import { Point } from "../kit/grid.js" */
/** @import { ClassicGame, GameMove, Log, Mode, Player, Record as BestWin, Replay, Rules, Setup, Ticket } from "../kit/net/wire.js" */
import {
  ensurePlayer,
  fetchVisitor,
  get,
  hasStatus,
  oneTabAtATime,
  post,
  RefusedError,
  request,
  retrying,
  UnreachableError,
} from "../kit/net/api.js";
import { jittered } from "../kit/timing.js";
import { sayFarewell } from "../kit/ui/farewell.js";
import { settingsOf } from "./game/settings.js";

/** Together within the 2 s for which the server takes a log's own time. */
const QUICK_PAUSES_MS = [100, 300, 600, 600];
const LATER_PAUSE_MS = 1500;
const ASK_AGAIN_MS = 2000;
const DELIVERY_TIMEOUT_MS = 30_000;
/** Browsers carry at most 64 KiB past the closing of a page. */
const MOST_KEPT_ALIVE = 60_000;

/** @type {() => Promise<Rules>} */
export const fetchRules = () => get("/page/classic-rules");

/**
 * Asks until the server answers or refuses for good, so that no word of a failure outlasts it.
 * @template T
 * @param {() => Promise<T>} ask
 * @param {(error: RefusedError) => void} [onDelay] Told of each failure that may pass.
 * @param {() => boolean} [isWanted] Once it is not, the last failure is thrown.
 */
export const keepAsking = (ask, onDelay = () => {}, isWanted = () => true) =>
  retrying(ask, (error) => {
    if (!(error instanceof RefusedError && isWanted())) return null;
    if (!(error instanceof UnreachableError || error.status === 429 || error.status >= 500)) return null;
    onDelay(error);
    return jittered(Math.max(error.retryMs, ASK_AGAIN_MS));
  });

let hasSignedIn = false;
/** @type {Promise<Player> | null} Shared by all who ask at once, as each would make a player. */
let firstSignIn = null;

function signInFirst() {
  firstSignIn ??= oneTabAtATime(ensurePlayer).finally(() => {
    firstSignIn = null;
  });
  return firstSignIn;
}

/** The visitor's player, made if this page has had none. It never makes another in place of one that is gone. */
export async function signIn() {
  const player = hasSignedIn ? (await fetchVisitor()).player : await signInFirst();
  hasSignedIn = true;
  if (player) return player;
  sayFarewell("cookie");
  throw new Error("Your player is gone.");
}

/** @type {<T>(send: () => Promise<T>) => Promise<T>} Signing in may have failed as the page opened. */
export async function asPlayer(send) {
  try {
    return await send();
  } catch (error) {
    if (!hasStatus(error, 401)) throw error;
    await signIn();
    return send();
  }
}

/** @type {(path: string, settings: Setup) => Promise<any>} */
const create = (path, settings) => asPlayer(() => post(path, settingsOf(settings)));

/** @type {(settings: Setup) => Promise<ClassicGame>} */
export const createRankedGame = (settings) => create("/api/games", settings);

/** @type {(settings: Setup) => Promise<Ticket>} */
export const fetchTicket = (settings) => create("/page/instant-games", settings);

/** @type {(id: string, move: GameMove) => Promise<ClassicGame>} */
export const sendMove = (id, move) => asPlayer(() => post(`/api/games/${id}/moves`, move));

/**
 * Posts what the server can be sent twice. It outlives the page, and is sent again after a passing failure.
 * With `onDelay` it never gives up, and tells of each failure once a quick delivery has failed.
 * @type {(path: string, message: object, onDelay?: (error: Error) => void) => Promise<any>}
 */
function deliver(path, message, onDelay) {
  const body = JSON.stringify(message);
  const headers = { "Content-Type": "application/json" };
  const options = { method: "POST", headers, body, keepalive: body.length <= MOST_KEPT_ALIVE };
  /** @type {AbortSignal} */
  let signal;
  async function send() {
    signal = AbortSignal.timeout(DELIVERY_TIMEOUT_MS);
    return (await request(path, { ...options, signal })).json().catch(() => ({}));
  }
  return retrying(send, (error, failures) => {
    if (!(error instanceof UnreachableError || hasStatus(error, 429) || hasStatus(error, 500))) return null;
    if (!signal.aborted && failures <= QUICK_PAUSES_MS.length) return QUICK_PAUSES_MS[failures - 1];
    onDelay?.(error);
    return onDelay ? jittered(Math.max(error.retryMs, LATER_PAUSE_MS)) : null;
  });
}

/** @type {(id: string, cell: Point) => Promise<unknown>} A 409 says that an earlier try arrived. */
export const reportStart = (id, { x, y }) =>
  asPlayer(() => deliver(`/page/instant-games/${id}/start`, { x, y })).catch((error) => {
    if (!hasStatus(error, 409)) throw error;
  });

/**
 * Returns the game as the server has scored it. With `onDelay`, the log is sent until it is taken.
 * @type {(id: string, log: Log, onDelay?: (error: Error) => void) => Promise<ClassicGame>}
 */
export const submitLog = (id, log, onDelay) => asPlayer(() => deliver(`/page/instant-games/${id}/log`, log, onDelay));

/** @type {(id: string) => Promise<Replay>} */
export const fetchReplay = (id) => get(`/page/games/${encodeURIComponent(id)}/replay`);

/** @type {(settings: Setup, mode: Mode) => Promise<BestWin[]>} */
export const fetchLeaders = ({ width, height, mines, no_guess }, mode) =>
  get(`/api/leaderboard?width=${width}&height=${height}&mines=${mines}&no_guess=${no_guess}&mode=${mode}`);
