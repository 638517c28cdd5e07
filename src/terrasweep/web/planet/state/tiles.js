// Orders tiles from the worker in `tile-worker.js`.

/** @import { Summary } from "../../kit/net/wire.js" */
/** @import { Chunk } from "./codec.js" */
import { theme } from "../../kit/paint/themes.js";

/** @typedef {{ picture: ImageBitmap, chunk: Chunk }} Kinds */
/** @typedef {{ world: Summary, relief: string | null }} Source A world as it now stands, and its relief's address. */
/** @typedef {Source & { id: number, kind: keyof Kinds, key: number, isDark: boolean }} Order */
/** @typedef {{ id: number, tile: Kinds[keyof Kinds] | null, retryMs?: number }} Delivery Without a tile, it failed. */

/** @type {Worker | null} */
let worker = null;
/** @type {Map<number, (delivery: { tile: any, retryMs?: number }) => void>} */
const waiting = new Map();
let ordersMade = 0;

function startWorker() {
  const started = new Worker(new URL("./tile-worker.js", import.meta.url), { type: "module" });
  started.onmessage = (/** @type {MessageEvent<Delivery>} */ { data }) => {
    waiting.get(data.id)?.(data);
    waiting.delete(data.id);
  };
  // Its script may not have loaded. The orders fail, and their retries start another.
  started.onerror = () => {
    started.terminate();
    worker = null;
    for (const deliver of waiting.values()) deliver({ tile: null });
    waiting.clear();
  };
  return started;
}

/** Returns the worker, which is started if there is none. */
export function ensureWorker() {
  worker ??= startWorker();
  return worker;
}

/**
 * @template {keyof Kinds} Kind
 * @param {Kind} kind
 * @returns {(source: Source, key: number, signal: AbortSignal) => Promise<Kinds[Kind]>}
 */
export function tileFetcher(kind) {
  return (source, key, signal) =>
    new Promise((resolve, reject) => {
      const id = ordersMade++;
      waiting.set(id, ({ tile, retryMs }) =>
        tile ? resolve(tile) : reject(Object.assign(new Error("The tile did not arrive."), { retryMs })),
      );
      signal.onabort = () => worker?.postMessage({ cancel: id });
      ensureWorker().postMessage({ ...source, id, kind, key, isDark: theme.isDark });
    });
}
