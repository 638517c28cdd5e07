// The routes of the daily place and of district races.

/** @import { ClassicGame, Daily, DistrictRace, RaceResult } from "../../kit/net/wire.js" */
import { get, post } from "../../kit/net/api.js";
import { asPlayer } from "../api.js";

/** @type {() => Promise<Daily>} */
export const fetchDaily = () => get("/api/daily");

/** @type {() => Promise<ClassicGame>} */
export const beginDaily = () => asPlayer(() => post("/api/daily", {}));

/** @type {(district: string) => Promise<DistrictRace>} */
export const fetchDistrictRace = (district) => get(`/api/races/${encodeURIComponent(district)}`);

/** @type {(district: number) => Promise<ClassicGame>} */
export const beginRace = (district) => asPlayer(() => post("/api/races", { district }));

/** @type {(id: string) => Promise<ClassicGame>} */
export const fetchGame = (id) => get(`/api/games/${encodeURIComponent(id)}`);

/** @type {(id: string) => Promise<RaceResult>} */
export const fetchResult = (id) => get(`/api/games/${encodeURIComponent(id)}/result`);
