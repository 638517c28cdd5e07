// A region is 16 bits of geography for a land cell: its terrain, whether it is on a border, and its country.

/** @type {(region: number) => number} An index of the balance table's terrains. */
export const terrainOf = (region) => region & 7;

/** @type {(region: number) => boolean} Whether the cell to the west or the north is land of another country. */
export const isBorder = (region) => (region & 8) !== 0;

/** @type {(region: number) => number} A place in the list of countries, from 1. It is 0 for none. */
export const countryOf = (region) => region >> 4;
