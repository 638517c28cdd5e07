// The levels of the labels pack, and its zooms. `world/label_zooms.py` is its twin.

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
