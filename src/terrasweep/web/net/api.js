/** @import { Point } from "../core/grid.js" */
import { fromPair } from "../core/grid.js";

/**
 * @typedef {object} World
 * @property {string} id
 * @property {number} width
 * @property {number} height
 * @property {number} land_cells
 * @property {number} seed
 * @property {number | null} density Null when it follows the terrain.
 * @property {number} version
 * @property {number} mines
 * @property {number} revealed
 * @property {number} flagged
 * @property {number} defused
 * @property {number} exploded
 * @property {boolean} flooding
 */
/** @typedef {{ id: string, seed: number, density: number | null, revealed: number, played_at: number }} Listing */
/** @typedef {{ player: { id: string, name: string } | null, planets: Listing[] }} Visitor */
/** @typedef {{ seed?: number, density?: number }} Recipe */
/** @typedef {{ level: number, cooldown_seconds: number, radius: number, shows_seconds: number }} Skill */
/**
 * @typedef {object} Balance
 * @property {number} hit_points
 * @property {number} down_seconds
 * @property {number} long_press_ms
 * @property {{ least_cells: number, most_cells: number, most_pieces: number }} first_country
 * @property {{ id: string, name: string, density: number, pay: number }[]} terrains
 * @property {Record<string, Skill>} skills In the order in which they unlock.
 */
/**
 * @typedef {object} CountryRow
 * @property {string} id
 * @property {string} name
 * @property {number} land_cells
 * @property {number} revealed
 * @property {boolean} cleared
 * @property {number} [safe_cells]
 */
/**
 * @typedef {object} Outline
 * @property {string} id
 * @property {number} pieces
 * @property {[number, number, number, number]} box Of the largest piece: `x`, `y`, `w` and `h`.
 * @property {[number, number]} heart A cell well inside that piece.
 */

export class UnreachableError extends Error {}
export class NotFoundError extends Error {}

/**
 * Throws an error whose message is a sentence for the player.
 * @type {(path: string, options?: RequestInit) => Promise<Response>}
 */
export async function request(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new UnreachableError("The server cannot be reached.");
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({}));
  const Kind = response.status === 404 ? NotFoundError : Error;
  throw new Kind(answer.error ?? `The server answered with status ${response.status}.`);
}

/** @type {(path: string, body: object) => Promise<any>} */
async function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  return (await request(path, { method: "POST", headers, body: JSON.stringify(body) })).json();
}

/** @type {(path: string) => Promise<any>} */
const get = async (path) => (await request(path)).json();

/** @type {() => Promise<Visitor>} */
export const fetchVisitor = () => get("/page/visitor");

/** @type {() => Promise<Balance>} */
export const fetchBalance = () => get("/page/balance");

/** @type {(id: string) => Promise<World>} */
export const fetchWorld = (id) => get(`/api/worlds/${encodeURIComponent(id)}`);

/** @type {(worldId: string) => Promise<CountryRow[]>} */
export const fetchCountries = (worldId) => get(`/api/worlds/${worldId}/countries`);

/** @type {(worldId: string) => Promise<Outline[]>} */
export const fetchAtlas = (worldId) => get(`/page/worlds/${worldId}/atlas`);

/** @type {(worldId: string, cell: Point) => Promise<number | null>} Null for water. */
export const fetchRegion = async (worldId, { x, y }) =>
  (await get(`/page/worlds/${worldId}/place?x=${x}&y=${y}`)).region;

/** @type {(worldId: string, countryId: string, near: Point) => Promise<{ cells: Point[], more: boolean }>} */
export async function fetchLeftovers(worldId, countryId, { x, y }) {
  const { cells, more } = await get(`/page/worlds/${worldId}/leftovers/${encodeURIComponent(countryId)}?x=${x}&y=${y}`);
  return { cells: cells.map(fromPair), more };
}

/**
 * Makes a planet, and first a player if this browser has none.
 * @type {(recipe: Recipe) => Promise<World>}
 */
export async function createWorld(recipe) {
  if (!(await fetchVisitor()).player) {
    await post("/api/players", {});
    if (!(await fetchVisitor()).player) throw new Error("Allow cookies for this site: one keeps your planets yours.");
  }
  return post("/api/worlds", recipe);
}
