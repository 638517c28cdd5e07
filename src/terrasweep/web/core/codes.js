// What a player sees of a cell. Codes 0 to 8 are a revealed cell's number.

export const MAX_NUMBER = 8;
export const HIDDEN = 9;
export const FLAGGED = 10;
export const DEFUSED = 11;
export const EXPLODED = 12;
export const WATER = 13;
/** Never sent by the server: the cell's chunk has not arrived, or the cell is past a pole. */
export const UNKNOWN = 15;
