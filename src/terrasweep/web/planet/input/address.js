// The address bar names the planet and follows the camera, so a reload or a link comes back to the same view.

/** @import { NewWorld, Summary } from "../../kit/net/wire.js" */
/** @import { Camera } from "../map/camera.js" */
import { decimalsOf } from "../../kit/grid.js";
import { EARTH, fetchVisitor } from "../../kit/net/api.js";
import { StoredValue } from "../../kit/storage.js";
import { atStartAndRest } from "../../kit/timing.js";
import { createWorld, fetchWorld } from "../state/api.js";

/** A change of address costs as much as a frame, and browsers refuse more than about ten a second. */
const REST_MS = 150;

/**
 * `earth` is always the current season, so its address can also name the one that a link was made in.
 * @type {(worldId: string, season?: number | null) => string}
 */
export const addressOf = (worldId, season) =>
  `/?world=${encodeURIComponent(worldId)}${worldId === EARTH && season ? `&season=${season}` : ""}`;

/**
 * A chat never sees a link's fragment, so `at` repeats it, roughly, for the preview. The page itself obeys the fragment.
 * @type {(worldId: string, camera: Camera, season?: number | null) => string}
 */
export function linkToView(worldId, camera, season) {
  const [zoom, lat, lon] = camera.fragment.split("/").map(Number);
  const decimals = decimalsOf(camera.grid);
  const at = [zoom.toPrecision(2), lat.toFixed(decimals), lon.toFixed(decimals)].map(Number).join("/");
  return `${addressOf(worldId, season)}${camera.zoom > camera.allLand.zoom ? `&at=${at}` : ""}#${camera.fragment}`;
}

/**
 * Reads a seed and a density as a person typed them. A blank one is left to the server.
 * @type {(fields: { get(name: string): unknown }) => NewWorld}
 */
export function readRecipe(fields) {
  const [seed, density] = ["seed", "density"].map((name) => String(fields.get(name) ?? "").trim());
  if (seed && !(/^\d+$/.test(seed) && Number(seed) < 2 ** 32)) {
    throw new Error("The seed must be a whole number from 0 to 4294967295.");
  }
  const share = Number(density.replace(",", "."));
  if (!(share >= 0 && share <= 0.9)) throw new Error("The density must be a number from 0 to 0.9.");
  return { seed: seed ? Number(seed) : undefined, density: density ? share : undefined };
}

/**
 * The world that a query asks for: by id, or the player's latest that fits, or else a new one.
 * @type {(query: URLSearchParams) => Promise<Summary>}
 */
export async function openWorld(query) {
  const id = query.get("world");
  if (id) return fetchWorld(id);
  const { seed, density } = readRecipe(query);
  const { planets } = await fetchVisitor();
  const own = planets.find(
    (planet) => planet.seed === (seed ?? planet.seed) && planet.density === (density ?? planet.density),
  );
  return own ? fetchWorld(own.id) : createWorld({ seed, density });
}

/**
 * Moves the camera to the fragment, now and whenever someone edits it, and writes it as the camera sets off and rests.
 * @type {(worldId: string, camera: Camera, season?: number | null) => void}
 */
export function bindAddress(worldId, camera, season) {
  const [address, query] = [addressOf(worldId, season), new URLSearchParams(location.search)];
  // Some chats drop a link's fragment.
  if (!location.hash && query.has("at")) history.replaceState(null, "", `#${query.get("at")}`);
  let written = location.hash;
  /** @type {StoredValue<{ address: string, fragment: string }>} The address can be a moment behind the camera. */
  const lastView = new StoredValue("sessionStorage", "view");
  const left = lastView.handOver(() => ({ address: `${address}${written}`, fragment: camera.fragment }));
  query.delete("at");
  camera.follow(left?.address === `/?${query}${written}` ? left.fragment : written);
  addEventListener("hashchange", () => {
    written = location.hash;
    camera.follow(written);
  });
  const write = atStartAndRest(() => {
    // An edit that has not been followed yet must not be overwritten.
    if (location.hash !== written) return;
    history.replaceState(null, "", linkToView(worldId, camera, season));
    written = location.hash;
  }, REST_MS);
  camera.moved.on(write);
}
