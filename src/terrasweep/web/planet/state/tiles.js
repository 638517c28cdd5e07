// Orders tiles from the worker in `tile-worker.js`.

/** @import { Summary } from "../../kit/net/wire.js" */
/** @import { Chunk } from "./codec.js" */
import { Orders } from "../../kit/orders.js";
import { theme } from "../../kit/paint/themes.js";

/** @typedef {{ picture: ImageBitmap, chunk: Chunk }} Kinds */
/** @typedef {{ world: Summary, relief: string | null }} Source A world as it now stands, and its relief's address. */
/** @typedef {Source & { id: number, kind: keyof Kinds, key: number, isDark: boolean }} Order */

export const tileOrders = new Orders(new URL("./tile-worker.js", import.meta.url));

/**
 * @template {keyof Kinds} Kind
 * @param {Kind} kind
 * @returns {(source: Source, key: number, signal: AbortSignal) => Promise<Kinds[Kind]>}
 */
export function tileFetcher(kind) {
  return (source, key, signal) => tileOrders.give({ ...source, kind, key, isDark: theme.isDark }, signal);
}
