// What a player sees of a cell. Codes 0 to 8 are a revealed cell's number.

export const MAX_NUMBER = 8;
export const HIDDEN = 9;
export const FLAGGED = 10;
export const DEFUSED = 11;
export const EXPLODED = 12;
export const WATER = 13;
/** Unopened, on a revealed zero. */
export const CHEST = 14;
/** Never sent by the server: the cell's chunk has not arrived, or the cell is past a pole. */
export const UNKNOWN = 15;

/** @type {(code: number) => boolean} */
export const isLand = (code) => code !== WATER && code !== UNKNOWN;

/** @type {(code: number) => boolean} */
export const isCovered = (code) => code === HIDDEN || code === FLAGGED;

/** @type {(code: number) => boolean} */
export const isOpenAndSafe = (code) => code <= MAX_NUMBER || code === CHEST;

/** @type {(code: number) => boolean} What a chord counts. */
export const isMarkedMine = (code) => code === FLAGGED || code === DEFUSED || code === EXPLODED;
