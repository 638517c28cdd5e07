// The classic game's routes.

/** @import { Point } from "../core/grid.js" */
/** @import { Action, Mode, Op, Settings, Size, Status } from "./game/types.js" */
import { ensurePlayer, get, hasStatus, oneTabAtATime, post } from "../net/api.js";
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
 */
/** @typedef {Required<Settings> & Progress} Game */
/** @typedef {{ id: string, seed: string }} Ticket The right to play one instant game. */
/** @typedef {{ name: string, seconds: number, game: string, player_id: string, bbbv: number, clicks: number }} Leader */

/** @type {() => Promise<Rules>} */
export const fetchRules = () => get("/page/classic-rules");

export const signIn = () => oneTabAtATime(ensurePlayer);

/** @type {(path: string, settings: Settings) => Promise<any>} The visitor may have lost their cookie since signing in. */
async function create(path, settings) {
  try {
    return await post(path, settingsOf(settings));
  } catch (error) {
    if (!hasStatus(error, 401)) throw error;
    await signIn();
    return post(path, settingsOf(settings));
  }
}

/** @type {(settings: Settings) => Promise<Game>} */
export const createRankedGame = (settings) => create("/api/games", settings);

/** @type {(settings: Settings) => Promise<Ticket>} */
export const fetchTicket = (settings) => create("/page/instant-games", settings);

/** @type {(id: string, move: Point & { op: Op }) => Promise<Game>} */
export const sendMove = (id, move) => post(`/api/games/${id}/moves`, move);

/** @type {(id: string, cell: Point) => Promise<void>} */
export const reportStart = (id, { x, y }) => deliver(`/page/instant-games/${id}/start`, { x, y });

/** @type {(id: string, status: Status, actions: Action[]) => Promise<void>} */
export const submitLog = (id, status, actions) => deliver(`/page/instant-games/${id}/log`, { status, actions });

/** @type {(id: string) => Promise<{ game: Game, name: string, actions: Action[] }>} */
export const fetchReplay = (id) => get(`/page/games/${encodeURIComponent(id)}/replay`);

/** @type {(settings: Settings, mode: Mode) => Promise<Leader[]>} */
export const fetchLeaders = ({ width, height, mines, no_guess }, mode) =>
  get(`/api/leaderboard?width=${width}&height=${height}&mines=${mines}&no_guess=${no_guess}&mode=${mode}`);
