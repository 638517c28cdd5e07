// Fetches and decodes tiles off the page's thread, where starting one fetch costs as much as painting a frame.

/** @import { Order, Delivery } from "./tiles.js" */
import { tileOf } from "../../kit/grid.js";
import { request, UnreachableError } from "../../kit/net/api.js";
import { jittered } from "../../kit/timing.js";
import { decodeClose } from "./codec.js";

/** @type {Map<number, AbortController>} */
const running = new Map();

/** @type {(delivery: Delivery, transfer?: Transferable[]) => void} */
const deliver = (delivery, transfer) => postMessage(delivery, { transfer });

/** @type {(order: Order, signal: AbortSignal) => Promise<void>} */
async function fill({ id, kind, worldId, key }, signal) {
  const { level, x, y } = tileOf(key);
  if (kind === "chunk") {
    const response = await request(`/tiles/${worldId}/close/${x}/${y}.bin`, { signal });
    const chunk = await decodeClose(await response.arrayBuffer());
    return deliver({ id, tile: chunk }, [chunk.codes.buffer, chunk.regions.buffer]);
  }
  const response = await request(`/tiles/${worldId}/${level ? `overview/${level}` : "mid"}/${x}/${y}.png`, { signal });
  const picture = await createImageBitmap(await response.blob());
  deliver({ id, tile: picture }, [picture]);
}

addEventListener("message", async (/** @type {MessageEvent<Order | { cancel: number }>} */ { data }) => {
  if ("cancel" in data) return running.get(data.cancel)?.abort();
  const controller = new AbortController();
  running.set(data.id, controller);
  await fill(data, controller.signal).catch((error) => {
    if (error.retryMs) return deliver({ id: data.id, tile: null, retryMs: jittered(error.retryMs) });
    if (!controller.signal.aborted && !(error instanceof UnreachableError)) console.warn(error);
    deliver({ id: data.id, tile: null });
  });
  running.delete(data.id);
});
