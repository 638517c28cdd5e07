// The levels of the labels pack, and its zooms. `landbuild/labels/zooms.py` is its twin.

import { tileOf } from "../../../kit/grid.js";
import { request } from "../../../kit/net/api.js";

/** Each level of tiles, and the step at which it begins. */
const LEVELS = [
  { level: 7, start: -Infinity },
  { level: 5, start: -14 },
  { level: 3, start: -6 },
  { level: 2, start: 2 },
];
export const FINEST_LEVEL = 2;

/** @type {(zoom: number) => number} Four steps double the zoom, and step 0 is one CSS pixel a cell. */
export const stepOf = (zoom) => 4 * Math.log2(zoom);

/** @type {(step: number) => number[]} Those that have begun by a step, the coarsest first. */
export const levelsAt = (step) => LEVELS.filter(({ start }) => step >= start).map(({ level }) => level);

/** @type {(address: string, folder: "lines" | "names", key: number, signal?: AbortSignal) => Promise<any>} */
export async function fetchTile(address, folder, key, signal) {
  const { level, x, y } = tileOf(key);
  return (await request(`${address}${folder}/${level}/${x}/${y}.json.gz`, { signal })).json();
}
