// The routes that make, describe and delete a planet.

/** @import { Point } from "../../kit/grid.js" */
/** @import { Balance, CountryRow, CrewPage, GeographyAddresses, NewWorld, Outline, Summary } from "../../kit/net/wire.js" */
import { ensurePlayer, get, post, remove } from "../../kit/net/api.js";

/** @type {() => Promise<Balance>} */
export const fetchBalance = () => get("/page/balance");

/** @type {(id: string) => Promise<Summary>} */
export const fetchWorld = (id) => get(`/api/worlds/${encodeURIComponent(id)}`);

/** @type {(worldId: string) => Promise<CountryRow[]>} */
export const fetchCountries = (worldId) => get(`/api/worlds/${worldId}/countries`);

/** @type {(worldId: string) => Promise<CrewPage>} */
export const fetchCrews = (worldId) => get(`/page/worlds/${worldId}/crews`);

/** @type {(worldId: string) => Promise<Outline[]>} */
export const fetchAtlas = (worldId) => get(`/page/worlds/${worldId}/atlas`);

/** @type {(worldId: string) => Promise<GeographyAddresses>} */
export const fetchGeography = (worldId) => get(`/page/worlds/${worldId}/geography`);

/** @type {(worldId: string) => Promise<[x: number, y: number, w: number, h: number]>} */
export const fetchLandBox = (worldId) => get(`/page/worlds/${worldId}/land-box`);

/** @type {(worldId: string, cell: Point) => Promise<number | null>} Null for water. */
export const fetchRegion = async (worldId, { x, y }) =>
  (await get(`/page/worlds/${worldId}/place?x=${x}&y=${y}`)).region;

/** @type {(recipe: NewWorld) => Promise<Summary>} */
export async function createWorld(recipe) {
  await ensurePlayer();
  return post("/api/worlds", recipe);
}

/** @param {string} id */
export const deleteWorld = (id) => remove(`/api/worlds/${id}`, 404);

/** @type {(worldId: string, playerId: string) => Promise<unknown>} `me` leaves. */
export const removeGuest = (worldId, playerId) => remove(`/api/worlds/${worldId}/people/${playerId}`, 404);
