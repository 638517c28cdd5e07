// Fetches, decodes and colours tiles off the page's thread, where starting one fetch costs as much as painting a frame.

/** @import { Reply } from "../../kit/orders.js" */
/** @import { Ground } from "./relief.js" */
/** @import { Order } from "./tiles.js" */
import { CHUNK, tileOf } from "../../kit/grid.js";
import { hasStatus, request, UnreachableError } from "../../kit/net/api.js";
import { jittered } from "../../kit/timing.js";
import { decodeClose, inflate } from "./codec.js";
import { pictureOf, plainGround, tintsOf, withSpecksGrown } from "./grounds.js";
import { inksFor } from "./inks.js";
import { decodePicture, groundOf } from "./relief.js";

/** From this level a first dig is a pixel or two. */
const FIRST_FAR_LEVEL = 2;

/** @type {Map<number, AbortController>} */
const running = new Map();

/** @type {(reply: Reply, transfer?: Transferable[]) => void} */
const deliver = (reply, transfer) => postMessage(reply, { transfer });

/** @type {(path: string, signal: AbortSignal) => Promise<ArrayBuffer>} */
const bytesAt = async (path, signal) => (await request(path, { signal })).arrayBuffer();

/**
 * Null on a map with no relief, and also once an upgrade of the server has replaced the page's.
 * @type {(order: Order) => Promise<Ground | null>}
 */
async function reliefOf({ relief, world, key }) {
  try {
    return relief ? await groundOf(relief, world, key) : null;
  } catch (error) {
    if (hasStatus(error, 404) && !(error instanceof UnreachableError)) return null;
    throw error;
  }
}

/** @type {(order: Order, signal: AbortSignal) => Promise<void>} */
async function fillChunk(order, signal) {
  const { x, y } = tileOf(order.key);
  const [cells, ground] = await Promise.all([
    bytesAt(`/tiles/${order.world.id}/close/${x}/${y}.bin`, signal).then(decodeClose),
    reliefOf(order),
  ]);
  const chunk = { ...cells, tints: tintsOf(cells, ground) };
  deliver({ id: order.id, result: chunk }, [chunk.codes.buffer, chunk.regions.buffer, chunk.tints.buffer]);
}

/** @type {(order: Order, signal: AbortSignal) => Promise<void>} */
async function fillPicture(order, signal) {
  const { id, world, key, isDark } = order;
  const { level, x, y } = tileOf(key);
  const plain = `/tiles/${world.id}/${level ? `overview/${level}` : "mid"}/${x}/${y}.png`;
  const [ground, progress] = await Promise.all([
    reliefOf(order).then((relief) => relief ?? request(plain, { signal }).then(decodePicture).then(plainGround)),
    world.version ? bytesAt(`/page/worlds/${world.id}/progress/${level}/${x}/${y}.bin`, signal) : null,
  ]);
  const marks = progress?.byteLength ? new Uint8Array(await inflate(progress)) : null;
  const pixels = new Uint8ClampedArray(
    pictureOf(ground, marks && level >= FIRST_FAR_LEVEL ? withSpecksGrown(marks) : marks, inksFor(isDark)).buffer,
  );
  // A tile is cut short at the planet's edge, so that smoothing draws in nothing from beyond it.
  const width = Math.min(CHUNK, Math.ceil(world.width / 2 ** level) - x * CHUNK);
  const height = Math.min(CHUNK, Math.ceil(world.height / 2 ** level) - y * CHUNK);
  const picture = await createImageBitmap(new ImageData(pixels, CHUNK), 0, 0, width, height);
  deliver({ id, result: picture }, [picture]);
}

addEventListener("message", async (/** @type {MessageEvent<Order | { cancel: number }>} */ { data }) => {
  if ("cancel" in data) return running.get(data.cancel)?.abort();
  const controller = new AbortController();
  running.set(data.id, controller);
  const fill = data.kind === "chunk" ? fillChunk : fillPicture;
  await fill(data, controller.signal).catch((error) => {
    if (error.retryMs) return deliver({ id: data.id, retryMs: jittered(error.retryMs) });
    if (!controller.signal.aborted && !(error instanceof UnreachableError)) console.warn(error);
    deliver({ id: data.id });
  });
  running.delete(data.id);
});
