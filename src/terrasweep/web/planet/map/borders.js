// Draws the edges between cells of two countries into the close view's cells, as they are composed.

/** @import { Band } from "../../kit/paint/close.js" */
/** @import { Frame } from "../../kit/paint/frame.js" */
/** @import { ChunkStore } from "../state/chunks.js" */
import { isLand } from "../../kit/codes.js";
import { CHUNK, tileKey, withinSides, wrap } from "../../kit/grid.js";
import { OPAQUE, pixelOf } from "../../kit/paint/pixels.js";
import { theme } from "../../kit/paint/themes.js";
import { countryOf } from "../state/regions.js";

/** @type {(band: Band, frame: Frame, chunks: ChunkStore) => void} */
export function paintBorders(band, frame, chunks) {
  // A line reaches a little way into the cells around its own.
  const west = withinSides(frame.cellOf(band.rect.left) - 1, frame.grid);
  const east = withinSides(frame.cellOf(band.rect.right) + 2, frame.grid) - 1;
  const north = Math.max(frame.cellOf(band.rect.top) - 1, 0);
  const south = frame.cellOf(band.rect.bottom) + 1;
  for (let top = north - (north % CHUNK); top <= south; top += CHUNK) {
    for (let left = west - wrap(west, CHUNK); left <= east; left += CHUNK) {
      const borders = chunks.get(tileKey(0, wrap(left, frame.grid.width) / CHUNK, top / CHUNK))?.borders;
      if (!borders) continue;
      const end = (south + 1 - top) * CHUNK;
      for (let i = firstFrom(borders, (north - top) * CHUNK); i < borders.length && borders[i] < end; i++) {
        const x = left + (borders[i] % CHUNK);
        if (x >= west && x <= east) paintSides(band, frame, chunks, x, top + Math.floor(borders[i] / CHUNK));
      }
    }
  }
}

/** @type {(band: Band, frame: Frame, chunks: ChunkStore, x: number, y: number) => void} A cell's west and north. */
function paintSides(band, frame, chunks, x, y) {
  if (!isLand(chunks.codeAt(x, y))) return;
  const country = countryOf(chunks.regionAt(x, y));
  const line = Math.max(2, Math.round(frame.scale / 9));
  const inset = Math.ceil(line / 2);
  const left = frame.edge(x) - inset;
  const top = frame.edge(y) - inset;
  if (isAbroad(chunks, x - 1, y, country)) fill(band, left, top, left + line, frame.edge(y + 1) - inset + line);
  if (isAbroad(chunks, x, y - 1, country)) fill(band, left, top, frame.edge(x + 1) - inset + line, top + line);
}

/** @type {(chunks: ChunkStore, x: number, y: number, country: number) => boolean} */
function isAbroad(chunks, x, y, country) {
  const other = countryOf(chunks.regionAt(x, y));
  return other !== country && other !== 0 && isLand(chunks.codeAt(x, y));
}

/** @type {(band: Band, left: number, top: number, right: number, bottom: number) => void} */
function fill({ pixels, stride, rect }, left, top, right, bottom) {
  const colour = pixelOf(theme.border) | OPAQUE;
  const first = Math.max(left, rect.left) - rect.left;
  const end = Math.min(right, rect.right) - rect.left;
  for (let y = Math.max(top, rect.top); y < Math.min(bottom, rect.bottom); y++) {
    const row = (y - rect.top) * stride;
    for (let at = row + first; at < row + end; at++) pixels[at] = colour;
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
