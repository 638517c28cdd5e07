// The routes that make, describe and delete a planet.

/** @import { Point } from "../../kit/grid.js" */
import { fromPair } from "../../kit/grid.js";
import { ensurePlayer, get, post, remove } from "../../kit/net/api.js";

/**
 * @typedef {object} World
 * @property {string} id
 * @property {number} width
 * @property {number} height
 * @property {number} land_cells
 * @property {number | null} seed Null on the shared world, whose mines are secret.
 * @property {number | null} season Null on all but the shared world.
 * @property {number | null} density Null when it follows the terrain.
 * @property {number} version
 * @property {number} mines In a season, only what is to be expected.
 * @property {number} revealed
 * @property {number} flagged
 * @property {number} defused
 * @property {number} exploded
 * @property {boolean} flooding
 */
/** @typedef {{ seed?: number, density?: number }} Recipe */
/** @typedef {{ level: number, shared_level: number, cooldown_seconds: number, radius: number, shows_seconds: number }} Skill */
/**
 * @typedef {object} Balance
 * @property {number} hit_points
 * @property {number} down_seconds
 * @property {number} long_press_ms
 * @property {{ least_cells: number, most_cells: number, most_pieces: number }} first_country
 * @property {{ id: string, name: string, density: number, pay: number }[]} terrains
 * @property {Record<string, Skill>} skills In the order of their keys.
 */
/**
 * @typedef {object} CountryRow
 * @property {string} id
 * @property {string} name
 * @property {number} land_cells
 * @property {number} revealed
 * @property {boolean} cleared
 * @property {number} [safe_cells]
 * @property {number} [expected_safe_cells] In its place, in a season.
 */
/**
 * @typedef {object} Outline
 * @property {string} id
 * @property {number} pieces
 * @property {[number, number, number, number]} box Of the largest piece: `x`, `y`, `w` and `h`.
 * @property {[number, number]} heart A cell well inside that piece.
 */

/** @type {() => Promise<Balance>} */
export const fetchBalance = () => get("/page/balance");

/** @type {(id: string) => Promise<World>} */
export const fetchWorld = (id) => get(`/api/worlds/${encodeURIComponent(id)}`);

/** @type {(worldId: string) => Promise<CountryRow[]>} */
export const fetchCountries = (worldId) => get(`/api/worlds/${worldId}/countries`);

/** @type {(worldId: string) => Promise<Outline[]>} */
export const fetchAtlas = (worldId) => get(`/page/worlds/${worldId}/atlas`);

/** @type {(worldId: string) => Promise<[x: number, y: number, w: number, h: number]>} */
export const fetchLandBox = (worldId) => get(`/page/worlds/${worldId}/land-box`);

/** @type {(worldId: string, cell: Point) => Promise<number | null>} Null for water. */
export const fetchRegion = async (worldId, { x, y }) =>
  (await get(`/page/worlds/${worldId}/place?x=${x}&y=${y}`)).region;

/** @type {(worldId: string, countryId: string, near: Point) => Promise<{ cells: Point[], more: boolean }>} */
export async function fetchLeftovers(worldId, countryId, { x, y }) {
  const { cells, more } = await get(`/page/worlds/${worldId}/leftovers/${encodeURIComponent(countryId)}?x=${x}&y=${y}`);
  return { cells: cells.map(fromPair), more };
}

/** @type {(recipe: Recipe) => Promise<World>} */
export async function createWorld(recipe) {
  await ensurePlayer();
  return post("/api/worlds", recipe);
}

/** @param {string} id */
export const deleteWorld = (id) => remove(`/api/worlds/${id}`, 404);
