// The geometry of cells: points, neighbours, rectangles, and the tiles of a grid.
// The planet's grid wraps from east to west. One with a `placement` is fitted to some land, and ends at its sides.

/** @import { Placement } from "./net/wire.js" */
/** @typedef {{ width: number, height: number }} Size */
/** @typedef {Size & { placement?: Placement }} Grid */
/** @typedef {{ x: number, y: number }} Point */
/** @typedef {{ left: number, top: number, right: number, bottom: number }} Rect Right and bottom are excluded. */

export const BLOCK = 8;
export const CHUNK = 256;
export const BLOCKS_ACROSS_CHUNK = CHUNK / BLOCK;

/** The steps from a cell to its eight neighbours. */
export const AROUND = [-1, 0, 1].flatMap((y) => [-1, 0, 1].map((x) => ({ x, y }))).filter(({ x, y }) => x || y);

/** @type {(cell: Point) => Point[]} In the order of `AROUND`. Columns are not wrapped. */
export const neighboursOf = (cell) => AROUND.map(({ x, y }) => ({ x: cell.x + x, y: cell.y + y }));

/** @type {(a: Point | null | undefined, b: Point | null | undefined) => boolean} */
export const isSameCell = (a, b) => a?.x === b?.x && a?.y === b?.y;

/** @type {(pair: [number, number]) => Point} */
export const fromPair = ([x, y]) => ({ x, y });

/** @type {(value: number, period: number) => number} */
export const wrap = (value, period) => (value >= 0 && value < period ? value : ((value % period) + period) % period);

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/**
 * The shorter way round from one column to another.
 * @type {(from: number, to: number, grid: Grid) => number}
 */
export const eastward = (from, to, { width, placement }) =>
  placement ? to - from : wrap(to - from + width / 2, width) - width / 2;

/** @type {(column: number, grid: Grid) => number} Holds a column's edge within the sides of a fitted grid. */
export const withinSides = (column, { width, placement }) => (placement ? clamp(column, 0, width) : column);

/**
 * The columns at which the grid starts, for each time that it shows between two.
 * @type {(west: number, east: number, grid: Grid) => number[]}
 */
export function lapsBetween(west, east, { width, placement }) {
  if (placement) return [0];
  const first = Math.floor(west / width);
  return Array.from({ length: Math.ceil(east / width) - first }, (_, lap) => (first + lap) * width);
}

/**
 * The level at which one tile holds the grid.
 * @type {(grid: Size) => number}
 */
export const topLevel = (grid) => Math.ceil(Math.log2(Math.max(grid.width, grid.height) / CHUNK));

/**
 * One number for a tile. At level 0 a tile is a chunk.
 * @type {(level: number, x: number, y: number) => number}
 */
export const tileKey = (level, x, y) => (level << 24) | (y << 12) | x;

/** @type {(key: number) => { level: number, x: number, y: number }} */
export const tileOf = (key) => ({ level: key >> 24, x: key & 0xfff, y: (key >> 12) & 0xfff });

/**
 * Those of some tiles, of any levels, that share cells with the `changed` tiles of one level.
 * @type {(keys: number[], changed: [number, number][], level: number, grid: Size) => number[]}
 */
export function tilesOver(keys, changed, level, grid) {
  const touched = new Set();
  const top = topLevel(grid);
  for (const pair of changed) {
    // Neighbours soon share an ancestor, and all above that are then in already.
    for (let up = 0; level + up <= top; up++) {
      const key = tileKey(level + up, pair[0] >> up, pair[1] >> up);
      if (touched.has(key)) break;
      touched.add(key);
    }
  }
  return keys.filter((key) => {
    const tile = tileOf(key);
    const up = Math.max(level - tile.level, 0);
    return touched.has(tileKey(tile.level + up, tile.x >> up, tile.y >> up));
  });
}

const PLANET = { west: -180, south: -90, east: 180, north: 90 };

/** @type {(point: Point, grid: Grid) => { lat: number, lon: number }} */
export function toDegrees({ x, y }, { width, height, placement: { west, south, east, north } = PLANET }) {
  const lon = west + (x * (east - west)) / width;
  return { lat: north - (y * (north - south)) / height, lon: lon - 360 * Math.floor((lon + 180) / 360) };
}

/** @type {(lat: number, lon: number, grid: Grid) => Point} It may be off a fitted grid. */
export function fromDegrees(lat, lon, { width, height, placement: { west, south, east, north } = PLANET }) {
  const nearest = lon - 360 * Math.round((lon - (west + east) / 2) / 360);
  return { x: ((nearest - west) * width) / (east - west), y: ((north - lat) * height) / (north - south) };
}

/** @type {(grid: Grid) => number} How many decimals of a degree tell its cells apart. */
export const decimalsOf = ({ height, placement: { south, north } = PLANET }) =>
  Math.max(Math.ceil(Math.log10(height / (north - south))), 2);

/** @type {(a: Rect, b: Rect) => Rect | null} */
export function intersect(a, b) {
  const left = Math.max(a.left, b.left);
  const top = Math.max(a.top, b.top);
  const right = Math.min(a.right, b.right);
  const bottom = Math.min(a.bottom, b.bottom);
  return left < right && top < bottom ? { left, top, right, bottom } : null;
}

/** @type {(a: Rect, b: Rect) => Rect} */
export const unite = (a, b) => ({
  left: Math.min(a.left, b.left),
  top: Math.min(a.top, b.top),
  right: Math.max(a.right, b.right),
  bottom: Math.max(a.bottom, b.bottom),
});

/** @type {Readonly<Rect>} */
export const WHOLE_CHUNK = { left: 0, top: 0, right: CHUNK, bottom: CHUNK };
