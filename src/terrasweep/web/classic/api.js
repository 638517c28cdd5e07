// The classic game's routes.

/** @import { Point } from "../kit/grid.js" */
/** @import { ClassicGame, GameMove, Log, Mode, Record as BestWin, Replay, Rules, Setup, Ticket } from "../kit/net/wire.js" */
import { ensurePlayer, fetchVisitor, get, hasStatus, oneTabAtATime, post } from "../kit/net/api.js";
import { sayFarewell } from "../kit/ui/farewell.js";
import { deliver } from "./deliver.js";
import { settingsOf } from "./game/settings.js";

/** @type {() => Promise<Rules>} */
export const fetchRules = () => get("/page/classic-rules");

let hasSignedIn = false;

/** The visitor's player, made if this page has had none. It never makes another in place of one that is gone. */
export async function signIn() {
  const player = hasSignedIn ? (await fetchVisitor()).player : await oneTabAtATime(ensurePlayer);
  hasSignedIn = true;
  if (player) return player;
  sayFarewell("cookie");
  throw new Error("Your player is gone.");
}

/** @type {<T>(send: () => Promise<T>) => Promise<T>} Signing in may have failed as the page opened. */
async function asPlayer(send) {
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
