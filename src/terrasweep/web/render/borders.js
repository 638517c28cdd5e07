/** @import { Frame, Piece } from "../core/frame.js" */
/** @import { ChunkStore } from "../state/chunks.js" */
/** @import { Context } from "./canvas.js" */
import { isLand } from "../core/codes.js";
import { CHUNK } from "../core/grid.js";
import { countryOf } from "../core/regions.js";
import { theme } from "./themes.js";

/**
 * Draws the edges between cells of two countries, over the close view.
 * @type {(context: Context, frame: Frame, chunks: ChunkStore, pieces: Piece[]) => void}
 */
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
    for (const index of chunk.borders) {
      const x = cells.left + (index % CHUNK);
      const y = cells.top + Math.floor(index / CHUNK);
      if (x < west || x > east || y < north || y > south || !isLand(chunk.codes[index])) continue;
      const country = countryOf(chunk.regions[index]);
      const [left, top, width, height] = frame.place({ left: x, top: y, right: x + 1, bottom: y + 1 });
      if (isAbroad(x - 1, y, country)) context.fillRect(left - inset, top - inset, line, height + line);
      if (isAbroad(x, y - 1, country)) context.fillRect(left - inset, top - inset, width + line, line);
    }
  }
}
