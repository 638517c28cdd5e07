// Who plays on the shared world, and where.

import { get } from "../../kit/net/api.js";

/** @typedef {{ cell: [number, number], player_id: string, name: string, played_at: number }} Sighting A player's latest move. */
/** @typedef {{ id: string, name: string, cleared_at: number, leader: string | null, leader_id: string | null }} Clearing */
/** @typedef {{ places: Sighting[], cleared: Clearing[] }} Recent Both lists have the latest first. */
/** @typedef {{ id: string, name: string, xp: number }} Leader */
/** @typedef {{ rank: number | null, xp: number, players: number }} Rank Null for a player with no XP there. */
/** @typedef {{ id: string, season: number, started_at: number, ended_at: number | null, revealed: number }} Season */

/** @type {(worldId: string) => Promise<Recent>} */
export const fetchActivity = (worldId) => get(`/api/worlds/${worldId}/activity`);

/** @type {(period: string, country: string) => URLSearchParams} With no country, overall. */
const boardOf = (period, country) => new URLSearchParams(country ? { period, country } : { period });

/** @type {(worldId: string, period: string, country: string) => Promise<Leader[]>} */
export const fetchLeaders = (worldId, period, country) =>
  get(`/api/worlds/${worldId}/leaderboard?${boardOf(period, country)}`);

/** @type {(worldId: string, period: string, country: string) => Promise<Rank>} The visitor's own. */
export const fetchRank = (worldId, period, country) => get(`/api/worlds/${worldId}/rank?${boardOf(period, country)}`);

/** @type {() => Promise<Season[]>} */
export const fetchSeasons = () => get("/api/seasons");
