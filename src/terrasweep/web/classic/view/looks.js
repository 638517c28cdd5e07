// A look is one number for all that decides a cell's sprite: its code, or one of these, which only an ending shows.

/** @import { Position } from "../game/types.js" */
import { FLAGGED, HIDDEN, isCovered, UNKNOWN } from "../../kit/codes.js";

export const MINE = UNKNOWN + 1;
export const WRONG_FLAG = UNKNOWN + 2;

/** @type {(position: Position) => Uint8Array} */
export function looksOf({ status, codes, mines }) {
  if (!mines || (status !== "won" && status !== "lost")) return codes.slice();
  return codes.map((code, index) => {
    if (!isCovered(code)) return code;
    if (status === "won") return mines[index] ? FLAGGED : code;
    if (mines[index]) return code === HIDDEN ? MINE : code;
    return code === FLAGGED ? WRONG_FLAG : code;
  });
}
