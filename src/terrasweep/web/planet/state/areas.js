// An area is named land that can be cleared, a district or a country. These say how far that has got.

/** @import { Cell, DistrictRow } from "../../kit/net/wire.js" */
/** @import { Country } from "./countries.js" */
import { counted, formatCount, roughly } from "../../kit/formats.js";
import { isolated } from "../../kit/ui/names.js";

/** @typedef {DistrictRow & { heart: Cell, marked?: number }} District `marked` counts flags, craters and defused mines. */
/** @typedef {Country | District} Area */
/** @typedef {Pick<Area, "cleared" | "revealed" | "safe_cells" | "expected_safe_cells" | "land_cells">} Counts */

/**
 * From 0 to 1, and 1 only when cleared.
 * @type {(area: Counts) => number}
 */
export function progressOf({ cleared, revealed, safe_cells: safe, expected_safe_cells: expected, land_cells: land }) {
  return cleared ? 1 : Math.min(revealed / ((safe ?? expected ?? land) || 1), 0.999);
}

/**
 * Rounds down, so that only a cleared area shows 100%, and shows that a started one is started.
 * @type {(area: Counts) => string}
 */
export function percentOf(area) {
  const percent = Math.floor(progressOf(area) * 100 + 1e-9);
  return percent === 0 && area.revealed > 0 ? "<1%" : `${percent}%`;
}

/** @type {(area: Area) => string} Or "", with nothing to count. */
export function describeWorkLeft({ cleared, revealed, safe_cells: safe, expected_safe_cells: expected }) {
  if (cleared) return "";
  const left = (safe ?? expected ?? 0) - revealed;
  if (expected === undefined) return left > 0 ? `${formatCount(left)} to go` : "";
  return left > 0 ? `${roughly(left)} to go` : "nearly done";
}

/** @type {(district: District) => string} Less its flags. It is "" where the mines are secret, or nothing is left to do. */
export function describeMinesLeft({ cleared, land_cells: land, safe_cells: safe, marked }) {
  if (cleared || safe === undefined || marked === undefined) return "";
  const left = land - safe - marked;
  return left < 0 ? `${counted(-left, "flag")} too many` : `${counted(left, "mine")} left`;
}

/** @type {(district: District) => string} Or "", if nobody holds it. */
export const describeHolder = ({ holder }) =>
  holder ? `Held by ${isolated(holder.name)}${holder.team ? ` for ${isolated(holder.team)}` : ""}` : "";
