// Fetches the labels pack and draws from it, off the page's thread: sheets for the far views, and stamps for the close.

/** @import { Grid, Rect } from "../../../kit/grid.js" */
/** @import { Print } from "./print.js" */
/** @import { Stamps } from "./stamps.js" */
import { CHUNK, tileKey, tileOf } from "../../../kit/grid.js";
import { RefusedError, request } from "../../../kit/net/api.js";
import { FINEST_LEVEL, levelsAt, stepOf } from "./levels.js";
import { decodeLines } from "./lines.js";
import { labelsOn } from "./names.js";
import { printSheet } from "./print.js";

/** @typedef {{ cells: Rect, grid: Grid, scale: number, pixelRatio: number, isDark: boolean }} SheetOrder */
/** @typedef {{ sheet: [SheetOrder, Print], stamps: [number, Stamps | null] }} Jobs What each takes and gives. */

const TILES_KEPT = 64;

/** @type {Map<string, Promise<any>>} By address. The least recently used comes first. */
const tiles = new Map();

/** @type {(address: string, folder: "lines" | "names", key: number) => Promise<any>} */
function tileOfPack(address, folder, key) {
  const { level, x, y } = tileOf(key);
  const path = `${address}${folder}/${level}/${x}/${y}.json.gz`;
  async function load() {
    const content = await (await request(path)).json();
    return folder === "lines" ? decodeLines(content, key) : content;
  }
  const tile = tiles.get(path) ?? load();
  tile.catch(() => tiles.delete(path));
  tiles.delete(path);
  tiles.set(path, tile);
  if (tiles.size > TILES_KEPT) tiles.delete([...tiles.keys()][0]);
  return tile;
}

/** @type {(address: string, level: number, cells: Rect) => Promise<ReturnType<typeof decodeLines>>} */
const linesAt = (address, level, { left, top }) =>
  tileOfPack(address, "lines", tileKey(level, (left / CHUNK) >> level, (top / CHUNK) >> level));

/** @type {(address: string, order: SheetOrder) => Promise<[Print, Transferable[]]>} */
async function sheet(address, order) {
  const [{ lines }, labels] = await Promise.all([
    linesAt(address, Math.min(...levelsAt(stepOf(order.scale / order.pixelRatio))), order.cells),
    labelsOn(order, (key) => tileOfPack(address, "names", key)),
  ]);
  const print = printSheet(order, lines, labels);
  return [print, [print.whole, print.lines, print.lettering].filter((picture) => picture !== null)];
}

/** @type {(address: string, key: number) => Promise<[Stamps | null, Transferable[]]>} */
async function stamps(address, key) {
  const [left, top] = [tileOf(key).x * CHUNK, tileOf(key).y * CHUNK];
  const chunk = { left, top, right: left + CHUNK, bottom: top + CHUNK };
  // Only the close view needs this module, so the first picture does not wait for it.
  const [{ stampsOf }, tile] = await Promise.all([import("./stamps.js"), linesAt(address, FINEST_LEVEL, chunk)]);
  const made = stampsOf(tile, chunk);
  return [made, made ? [made.places.buffer, made.dots.buffer] : []];
}

addEventListener("message", async ({ data: { id, job, address, order } }) => {
  try {
    const [result, transfer] = await (job === "sheet" ? sheet(address, order) : stamps(address, order));
    postMessage({ id, result }, { transfer });
  } catch (error) {
    if (!(error instanceof RefusedError)) console.warn(error);
    postMessage({ id, retryMs: error instanceof RefusedError ? error.retryMs : 0 });
  }
});
