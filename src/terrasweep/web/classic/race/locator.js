// A small map with a pin, which says where a race was.

/** @import { RacePlace, Summary } from "../../kit/net/wire.js" */
import { CHUNK, topLevel } from "../../kit/grid.js";
import { EARTH, get } from "../../kit/net/api.js";

/** So many levels below the one that holds the whole map, a card shows about a continent of Earth. */
const LEVELS_DOWN = 3;
/** The most that shows to either side of the pin, in pixels. */
const REACH = { x: 240, y: 84 };
/** Pixels a cell, at which a district fills much of a screen. */
const MAP_ZOOM = 6;

/** @type {(place: RacePlace) => string} */
export const linkToMap = ({ lat, lon }) => `/#${MAP_ZOOM}/${lat}/${lon}`;

/** @type {(place: RacePlace) => Promise<HTMLImageElement[]>} The tiles around it, each shifted from the pin. */
export async function tilesAround({ cell }) {
  /** @type {Summary} */
  const grid = await get(`/api/worlds/${EARTH}`);
  const level = Math.max(topLevel(grid) - LEVELS_DOWN, 1);
  const [x, y] = cell.map((along) => along >> level);
  return indexesNear(y, REACH.y, grid.height >> level).flatMap((row) =>
    indexesNear(x, REACH.x, grid.width >> level).map((column) => {
      const tile = Object.assign(new Image(), {
        alt: "",
        src: `/tiles/${EARTH}/overview/${level}/${column}/${row}.png`,
      });
      tile.style.translate = `${column * CHUNK - x}px ${row * CHUNK - y}px`;
      return tile;
    }),
  );
}

/** @type {(pixel: number, reach: number, pixels: number) => number[]} The rows or columns of tiles within reach. */
function indexesNear(pixel, reach, pixels) {
  const all = [...Array(Math.ceil(pixels / CHUNK)).keys()];
  return all.filter((index) => (index + 1) * CHUNK > pixel - reach && index * CHUNK < pixel + reach);
}
