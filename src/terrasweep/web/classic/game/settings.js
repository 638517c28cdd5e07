// A board's size and options: how they are compared, named and checked.

/** @import { Mode, Preset, Rules, Setup } from "../../kit/net/wire.js" */
/** @import { Size } from "./types.js" */
import { formatCount } from "../../kit/formats.js";

/** The first cell and its neighbours. */
const ALWAYS_SAFE = 9;

/** @typedef {Required<Setup> & { mode: Mode }} Choice All that a player picks for a game. */

/** @type {(source: Setup) => Setup} Without any other field, which the server would refuse. */
export const settingsOf = ({ width, height, mines, no_guess, win_by_flags }) => ({
  width,
  height,
  mines,
  no_guess,
  win_by_flags,
});

/** @type {(a: Size, b: Size) => boolean} */
export const isSameSize = (a, b) => a.width === b.width && a.height === b.height && a.mines === b.mines;

/** @type {(a: Setup, b: Setup) => boolean} */
export const areSameSettings = (a, b) =>
  isSameSize(a, b) && a.no_guess === b.no_guess && a.win_by_flags === b.win_by_flags;

/** @type {(size: Size, rules: Rules) => Preset | undefined} */
export const presetOf = (size, rules) => rules.presets.find((preset) => isSameSize(preset, size));

/** @type {(size: Size) => string} */
export const formatSize = ({ width, height, mines }) => `${width}×${height}/${mines}`;

/** @type {(size: Size, rules: Rules) => string} */
export const nameOfSize = (size, rules) => presetOf(size, rules)?.name ?? formatSize(size);

/** @type {(size: Size, rules: Rules) => number} The least 3BV that can hold a record. */
export const leastBbbv = (size, rules) => (presetOf(size, rules) ?? rules).least_bbbv;

/** @type {(size: Size, rules: Rules) => string} Why there is no such board, or "". */
export function problemWith({ width, height, mines }, { least_side: least, most_side: most }) {
  for (const [name, side] of /** @type {const} */ ([
    ["width", width],
    ["height", height],
  ])) {
    if (!Number.isInteger(side) || side < least || side > most)
      return `The ${name} must be a whole number from ${least} to ${most}.`;
  }
  const room = width * height - ALWAYS_SAFE;
  if (Number.isInteger(mines) && mines >= 1 && mines <= room) return "";
  return `A board of ${width}×${height} takes from 1 to ${formatCount(room)} mines.`;
}

/**
 * What the browser has kept may be from another version, or edited.
 * @type {(kept: Partial<Choice> | null, rules: Rules) => Choice}
 */
export function readChoice(kept, rules) {
  const size = /** @type {Size} */ (kept ?? {});
  const beginner = rules.presets.find(({ name }) => name === "Beginner") ?? rules.presets[0];
  const { width, height, mines } = problemWith(size, rules) ? beginner : size;
  const mode = kept?.mode === "ranked" ? "ranked" : "instant";
  return { width, height, mines, no_guess: kept?.no_guess === true, win_by_flags: kept?.win_by_flags === true, mode };
}
