// Orders tiles from the worker in `tile-worker.js`.

/** @import { Summary } from "../../kit/net/wire.js" */
/** @import { Chunk } from "./codec.js" */
import { Orders } from "../../kit/orders.js";
import { theme } from "../../kit/paint/themes.js";

/** @typedef {{ picture: ImageBitmap, chunk: Chunk }} Kinds */
/** @typedef {{ colours: Uint8Array, address: string }} Territory The teams' colours, and where districts' numbers are. */
/** @typedef {{ world: Summary, relief: string | null, territory?: Territory }} Source A world as it now stands, and its relief's address. */
/** @typedef {Pick<Summary, "id" | "width" | "height" | "version">} World As much of one as the worker needs. */
/** @typedef {{ id: number, kind: keyof Kinds, key: number, world: World, relief: string | null, territory?: Territory, isDark: boolean }} Order */
/** @typedef {{ id: number, kind: "numbers", key: number, address: string }} NumbersOrder */

export const tileOrders = new Orders(new URL("./tile-worker.js", import.meta.url));

/**
 * @template {keyof Kinds} Kind
 * @param {Kind} kind
 * @returns {(source: Source, key: number, signal: AbortSignal) => Promise<Kinds[Kind]>}
 */
export function tileFetcher(kind) {
  return ({ world: { id, width, height, version }, relief, territory }, key, signal) =>
    tileOrders.give(
      { kind, key, world: { id, width, height, version }, relief, territory, isDark: theme.isDark },
      signal,
    );
}

/** @type {(address: string, key: number, signal: AbortSignal) => Promise<Uint16Array>} Each pixel's district, in a tile. */
export const fetchNumbers = (address, key, signal) => tileOrders.give({ kind: "numbers", key, address }, signal);
