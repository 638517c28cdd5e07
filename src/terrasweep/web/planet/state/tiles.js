// Orders tiles from the worker in `tile-worker.js`.

/** @import { Summary } from "../../kit/net/wire.js" */
/** @import { Chunk } from "./codec.js" */
import { Orders } from "../../kit/orders.js";
import { theme } from "../../kit/paint/themes.js";

/** @typedef {{ picture: ImageBitmap, chunk: Chunk }} Kinds */
/** @typedef {{ world: Summary, relief: string | null }} Source A world as it now stands, and its relief's address. */
/** @typedef {Pick<Summary, "id" | "width" | "height" | "version">} World As much of one as the worker needs. */
/** @typedef {{ id: number, kind: keyof Kinds, key: number, world: World, relief: string | null, isDark: boolean }} Order */
/** @typedef {{ id: number, kind: "numbers", key: number, address: string }} NumbersOrder */

export const tileOrders = new Orders(new URL("./tile-worker.js", import.meta.url));

/**
 * @template {keyof Kinds} Kind
 * @param {Kind} kind
 * @returns {(source: Source, key: number, signal: AbortSignal) => Promise<Kinds[Kind]>}
 */
export function tileFetcher(kind) {
  return ({ world: { id, width, height, version }, relief }, key, signal) =>
    tileOrders.give({ kind, key, world: { id, width, height, version }, relief, isDark: theme.isDark }, signal);
}

/** @type {(address: string, key: number, signal: AbortSignal) => Promise<Uint16Array>} Each cell's district, in a chunk. */
export const fetchNumbers = (address, key, signal) => tileOrders.give({ kind: "numbers", key, address }, signal);
