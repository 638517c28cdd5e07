// Draws the edges between cells of two countries, over the close view.

/** @import { Context } from "../../kit/paint/canvas.js" */
/** @import { Frame, Piece } from "../../kit/paint/frame.js" */
/** @import { ChunkStore } from "../state/chunks.js" */
import { isLand } from "../../kit/codes.js";
import { CHUNK } from "../../kit/grid.js";
import { theme } from "../../kit/paint/themes.js";
import { countryOf } from "../state/regions.js";

/** @type {(context: Context, frame: Frame, chunks: ChunkStore, pieces: Piece[]) => void} */
export function paintBorders(context, frame, chunks, pieces) {
  const line = Math.max(2, Math.round(frame.scale / 9));
  const inset = Math.ceil(line / 2);
  const [west, east] = [frame.cellOf(frame.left) - 1, frame.cellOf(frame.right) + 1];
  const [north, south] = [frame.cellOf(frame.top) - 1, frame.cellOf(frame.bottom) + 1];
  /** @type {(x: number, y: number, country: number) => boolean} */
  function isAbroad(x, y, country) {
    const other = countryOf(chunks.regionAt(x, y));
    return other !== country && other !== 0 && isLand(chunks.codeAt(x, y));
  }

  context.fillStyle = theme.border;
  for (const { key, cells } of pieces) {
    const chunk = chunks.get(key);
    if (!chunk) continue;
    const { borders } = chunk;
    const end = (south + 1 - cells.top) * CHUNK;
    for (let i = firstFrom(borders, (north - cells.top) * CHUNK); i < borders.length && borders[i] < end; i++) {
      const index = borders[i];
      const x = cells.left + (index % CHUNK);
      const y = cells.top + Math.floor(index / CHUNK);
      if (x < west || x > east || !isLand(chunk.codes[index])) continue;
      const country = countryOf(chunk.regions[index]);
      const left = frame.edge(x) - frame.left - inset;
      const top = frame.edge(y) - frame.top - inset;
      if (isAbroad(x - 1, y, country)) context.fillRect(left, top, line, frame.edge(y + 1) - frame.edge(y) + line);
      if (isAbroad(x, y - 1, country)) context.fillRect(left, top, frame.edge(x + 1) - frame.edge(x) + line, line);
    }
  }
}

/** @type {(sorted: Uint16Array, least: number) => number} Where the values of at least `least` begin. */
function firstFrom(sorted, least) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < least) low = middle + 1;
    else high = middle;
  }
  return low;
}
