// The classic game's routes.

/** @import { Point } from "../kit/grid.js" */
/** @import { Action, Mode, Op, Settings, Size, Status } from "./game/types.js" */
import { ensurePlayer, fetchVisitor, get, hasStatus, oneTabAtATime, post } from "../kit/net/api.js";
import { sayFarewell } from "../kit/ui/farewell.js";
import { deliver } from "./deliver.js";
import { settingsOf } from "./game/settings.js";

/**
 * @typedef {object} Rules
 * @property {(Size & { name: string, least_bbbv: number })[]} presets
 * @property {number} least_bbbv For other sizes.
 * @property {number} least_side
 * @property {number} most_side
 * @property {number} most_actions
 * @property {number} score_start
 * @property {number} score_a_mine
 * @property {number} score_a_second
 */
/**
 * @typedef {object} Progress `elapsed` is there while a game is played, and the fields after it once it is over.
 * @property {string} id
 * @property {Mode} mode
 * @property {Status} status
 * @property {number[][]} cells
 * @property {number} [elapsed]
 * @property {[number, number][]} [mine_cells]
 * @property {number} [clicks]
 * @property {number} [seconds]
 * @property {boolean} [scored]
 */
/** @typedef {Required<Settings> & Progress} Game */
/** @typedef {{ id: string, seed: string }} Ticket The right to play one instant game. */
/** @typedef {{ name: string, seconds: number, game: string, player_id: string, bbbv: number, clicks: number }} Leader */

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

/** @type {(path: string, settings: Settings) => Promise<any>} */
const create = (path, settings) => asPlayer(() => post(path, settingsOf(settings)));

/** @type {(settings: Settings) => Promise<Game>} */
export const createRankedGame = (settings) => create("/api/games", settings);

/** @type {(settings: Settings) => Promise<Ticket>} */
export const fetchTicket = (settings) => create("/page/instant-games", settings);

/** @type {(id: string, move: Point & { op: Op }) => Promise<Game>} */
export const sendMove = (id, move) => asPlayer(() => post(`/api/games/${id}/moves`, move));

/** @type {(id: string, cell: Point) => Promise<unknown>} A 409 says that an earlier try arrived. */
export const reportStart = (id, { x, y }) =>
  asPlayer(() => deliver(`/page/instant-games/${id}/start`, { x, y })).catch((error) => {
    if (!hasStatus(error, 409)) throw error;
  });

/**
 * Returns the game as the server has scored it. With `onDelay`, the log is sent until it is taken.
 * @type {(id: string, log: { status: Status, actions: Action[] }, onDelay?: (error: Error) => void) => Promise<Game>}
 */
export const submitLog = (id, log, onDelay) => asPlayer(() => deliver(`/page/instant-games/${id}/log`, log, onDelay));

/** @type {(id: string) => Promise<{ game: Game, name: string, actions: Action[] }>} */
export const fetchReplay = (id) => get(`/page/games/${encodeURIComponent(id)}/replay`);

/** @type {(settings: Settings, mode: Mode) => Promise<Leader[]>} */
export const fetchLeaders = ({ width, height, mines, no_guess }, mode) =>
  get(`/api/leaderboard?width=${width}&height=${height}&mines=${mines}&no_guess=${no_guess}&mode=${mode}`);
