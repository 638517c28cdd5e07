// Who plays on the shared world, and where.

import { get } from "./api.js";

/** @typedef {{ cell: [number, number], name: string, played_at: number }} Sighting A player's latest move. */
/** @typedef {{ id: string, name: string, cleared_at: number, leader: string | null }} Clearing */
/** @typedef {{ places: Sighting[], cleared: Clearing[] }} Recent Both lists have the latest first. */
/** @typedef {{ id: string, name: string, xp: number }} Leader */
/** @typedef {{ id: string, season: number, started_at: number, ended_at: number | null, revealed: number }} Season */

/** @type {(worldId: string) => Promise<Recent>} */
export const fetchActivity = (worldId) => get(`/api/worlds/${worldId}/activity`);

/** @type {(worldId: string, period: string, country: string) => Promise<Leader[]>} With no country, overall. */
export const fetchLeaders = (worldId, period, country) =>
  get(`/api/worlds/${worldId}/leaderboard?${new URLSearchParams(country ? { period, country } : { period })}`);

/** @type {() => Promise<Season[]>} */
export const fetchSeasons = () => get("/api/seasons");
