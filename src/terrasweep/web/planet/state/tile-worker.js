// Fetches, decodes and colours tiles off the page's thread, where starting one fetch costs as much as painting a frame.

/** @import { Reply } from "../../kit/orders.js" */
/** @import { NumbersOrder, Order } from "./tiles.js" */
import { CHUNK, tileOf } from "../../kit/grid.js";
import { request, UnreachableError } from "../../kit/net/api.js";
import { jittered } from "../../kit/timing.js";
import { decodeClose, inflate, unrolled } from "./codec.js";
import { markTerritory, pictureOf, plainGround, tintsOf, withSpecksGrown } from "./grounds.js";
import { GILDED, inksFor } from "./inks.js";
import { decodePicture, reliefOf } from "./relief.js";

/** From this level a first dig is a pixel or two. */
const FIRST_FAR_LEVEL = 2;

/** @type {Map<number, AbortController>} */
const running = new Map();

/** @type {(reply: Reply, transfer?: Transferable[]) => void} */
const deliver = (reply, transfer) => postMessage(reply, { transfer });

/** @type {(path: string, signal: AbortSignal) => Promise<ArrayBuffer>} */
const bytesAt = async (path, signal) => (await request(path, { signal })).arrayBuffer();

/** @type {(address: string, key: number, signal: AbortSignal) => Promise<Uint16Array>} */
async function numbersAt(address, key, signal) {
  const { level, x, y } = tileOf(key);
  return unrolled(new Uint16Array(await bytesAt(`${address}${level ? `${level}/` : ""}${x}/${y}.bin`, signal)));
}

/** @type {(order: NumbersOrder, signal: AbortSignal) => Promise<void>} */
async function fillNumbers({ id, key, address }, signal) {
  const numbers = await numbersAt(address, key, signal);
  deliver({ id, result: numbers }, [numbers.buffer]);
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
  const { id, world, key, territory, isDark } = order;
  const { level, x, y } = tileOf(key);
  const plain = `/tiles/${world.id}/${level ? `overview/${level}` : "mid"}/${x}/${y}.png`;
  const [ground, progress] = await Promise.all([
    reliefOf(order).then((relief) => relief ?? request(plain, { signal }).then(decodePicture).then(plainGround)),
    world.version ? bytesAt(`/page/worlds/${world.id}/progress/${level}/${x}/${y}.bin`, signal) : null,
  ]);
  const marks = progress?.byteLength ? new Uint8Array(await inflate(progress)) : null;
  if (territory && marks?.some((mark) => mark >= GILDED)) {
    markTerritory(marks, await numbersAt(territory.address, key, signal), territory.colours, level);
  }
  const pixels = new Uint8ClampedArray(
    pictureOf(ground, marks && level >= FIRST_FAR_LEVEL ? withSpecksGrown(marks) : marks, inksFor(isDark)).buffer,
  );
  // A tile is cut short at the planet's edge, so that smoothing draws in nothing from beyond it.
  const width = Math.min(CHUNK, Math.ceil(world.width / 2 ** level) - x * CHUNK);
  const height = Math.min(CHUNK, Math.ceil(world.height / 2 ** level) - y * CHUNK);
  const picture = await createImageBitmap(new ImageData(pixels, CHUNK), 0, 0, width, height);
  deliver({ id, result: picture }, [picture]);
}

/** @type {(order: Order | NumbersOrder, signal: AbortSignal) => Promise<void>} */
function fill(order, signal) {
  if (order.kind === "numbers") return fillNumbers(order, signal);
  return order.kind === "chunk" ? fillChunk(order, signal) : fillPicture(order, signal);
}

addEventListener("message", async (/** @type {MessageEvent<Order | NumbersOrder | { cancel: number }>} */ { data }) => {
  if ("cancel" in data) return running.get(data.cancel)?.abort();
  const controller = new AbortController();
  running.set(data.id, controller);
  await fill(data, controller.signal).catch((error) => {
    if (error.retryMs) return deliver({ id: data.id, retryMs: jittered(error.retryMs) });
    if (!controller.signal.aborted && !(error instanceof UnreachableError)) console.warn(error);
    deliver({ id: data.id });
  });
  running.delete(data.id);
});
