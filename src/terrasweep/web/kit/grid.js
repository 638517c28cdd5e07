// The geometry of cells: points, neighbours, rectangles, and the tiles of a grid that wraps from east to west.

/** @typedef {{ width: number, height: number }} Size */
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
 * @type {(from: number, to: number, grid: Size) => number}
 */
export const eastward = (from, to, grid) => wrap(to - from + grid.width / 2, grid.width) - grid.width / 2;

/**
 * The level at which one tile holds the planet.
 * @type {(grid: Size) => number}
 */
export const topLevel = (grid) => Math.ceil(Math.log2(grid.width / CHUNK));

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
  for (let up = 0; level + up <= topLevel(grid); up++) {
    for (const [x, y] of changed) touched.add(tileKey(level + up, x >> up, y >> up));
  }
  return keys.filter((key) => {
    const tile = tileOf(key);
    const up = Math.max(level - tile.level, 0);
    return touched.has(tileKey(tile.level + up, tile.x >> up, tile.y >> up));
  });
}

/** @type {(point: Point, grid: Size) => { lat: number, lon: number }} */
export const toDegrees = ({ x, y }, grid) => ({
  lat: 90 - (y * 360) / grid.width,
  lon: (wrap(x, grid.width) * 360) / grid.width - 180,
});

/** @type {(lat: number, lon: number, grid: Size) => Point} */
export const fromDegrees = (lat, lon, grid) => ({
  x: (wrap(lon + 180, 360) * grid.width) / 360,
  y: ((90 - lat) * grid.width) / 360,
});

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
