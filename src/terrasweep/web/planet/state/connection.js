// All that a `Planet` needs of the browser: its socket, its requests, and word of other tabs.

/** @import { Answered, Crowd, Heartbeat, Hello, PlayerChanged, Refused, Renamed, Tick, Watching } from "../../kit/net/wire.js" */
/** @import { Patch } from "./codec.js" */
import { fetchVisitor } from "../../kit/net/api.js";
import { Socket } from "../../kit/net/socket.js";
import { fetchCountries, fetchCrews, fetchWorld } from "./api.js";
import { decodePatches } from "./codec.js";
import { districtRoutes } from "./districts.js";
import { tileFetcher } from "./tiles.js";

/**
 * @typedef {Hello | Tick | PlayerChanged | Renamed | Answered | Refused | Watching | Crowd | Heartbeat
 *   | { type: "patches", patches: Patch[] } | { type: "lost" }} LiveEvent What the socket brings, or its loss.
 */

/** The server is never silent for more than 15 s. */
const SILENCE_MS = 35_000;

/** @typedef {ReturnType<typeof connectionTo>} Connection A test passes its own. */

/** @param {string} worldId */
export const connectionTo = (worldId) => ({
  /** @type {(hear: (event: LiveEvent) => void) => Pick<Socket, "send" | "close">} */
  openSocket: (hear) =>
    new Socket(`/api/worlds/${worldId}/live`, SILENCE_MS, {
      receive: (data) =>
        hear(typeof data === "string" ? JSON.parse(data) : { type: "patches", patches: decodePatches(data) }),
      lose: () => hear({ type: "lost" }),
    }),
  fetchChunk: tileFetcher("chunk"),
  fetchPicture: tileFetcher("picture"),
  districts: districtRoutes(worldId),
  fetchCountries: () => fetchCountries(worldId),
  fetchCrews: () => fetchCrews(worldId),
  fetchWorld: (id = worldId) => fetchWorld(id),
  fetchVisitor,
  /** @type {(listener: () => void) => void} Calls it when another tab changes what the browser keeps. */
  onStoredElsewhere: (listener) => addEventListener("storage", listener),
});
