// Fetches the pack's lines and draws them, off the page's thread: as sheets for the far views, and stamps for the close.

/** @import { Rect } from "../../../kit/grid.js" */
/** @import { Stamps } from "./stamps.js" */
import { CHUNK, tileKey, tileOf } from "../../../kit/grid.js";
import { FINEST_LEVEL, fetchTile, levelsAt, stepOf } from "./levels.js";
import { decodeLines, drawLines } from "./lines.js";

/** @typedef {{ cells: Rect, scale: number, pixelRatio: number, isDark: boolean }} SheetOrder */
/** @typedef {{ sheet: [SheetOrder, ImageBitmap | null], stamps: [number, Stamps | null] }} Jobs What each takes and gives. */

const TILES_KEPT = 24;

/** @type {Map<number, Promise<ReturnType<typeof decodeLines>>>} The least recently used comes first. */
const tiles = new Map();

/** @type {(address: string, level: number, x: number, y: number) => Promise<ReturnType<typeof decodeLines>>} */
function tileAt(address, level, x, y) {
  const key = tileKey(level, (x / CHUNK) >> level, (y / CHUNK) >> level);
  const tile = tiles.get(key) ?? fetchTile(address, "lines", key).then((content) => decodeLines(content, key));
  tile.catch(() => tiles.delete(key));
  tiles.delete(key);
  tiles.set(key, tile);
  if (tiles.size > TILES_KEPT) tiles.delete([...tiles.keys()][0]);
  return tile;
}

/** @type {(address: string, order: SheetOrder) => Promise<ImageBitmap | null>} */
async function sheet(address, order) {
  const level = Math.min(...levelsAt(stepOf(order.scale / order.pixelRatio)));
  return drawLines((await tileAt(address, level, order.cells.left, order.cells.top)).lines, order);
}

/** @type {(address: string, key: number) => Promise<Stamps | null>} */
async function stamps(address, key) {
  const [left, top] = [tileOf(key).x * CHUNK, tileOf(key).y * CHUNK];
  // Only the close view needs this module, so the first picture does not wait for it.
  const [{ stampsOf }, tile] = await Promise.all([import("./stamps.js"), tileAt(address, FINEST_LEVEL, left, top)]);
  return stampsOf(tile, { left, top, right: left + CHUNK, bottom: top + CHUNK });
}

addEventListener("message", async ({ data: { id, job, address, order } }) => {
  try {
    const result = await (job === "sheet" ? sheet(address, order) : stamps(address, order));
    postMessage(
      { id, done: { result } },
      { transfer: result ? ["places" in result ? result.places.buffer : result] : [] },
    );
  } catch (error) {
    postMessage({ id, retryMs: /** @type {{ retryMs?: number }} */ (error).retryMs });
  }
});
