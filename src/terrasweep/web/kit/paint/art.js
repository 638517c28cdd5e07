// What both games draw their cells with: numbers, flags, discs and small pictures, at any size.

/** @import { Context } from "./canvas.js" */
import { BLACK, blend, FLAG } from "./palette.js";
import { theme } from "./themes.js";

export const FONT = '"Press Start 2P"';

/** @typedef {{ context: Context, width: number, height: number, size: number, line: number }} Tile */

/**
 * @typedef {{ look: number, size: number, width: number, height: number }} Cell
 *   The width and height are `size` or one more.
 */
/** @typedef {(context: Context, cell: Cell) => void} DrawCell */

/** @typedef {{ rows: string[], inks: Record<string, string> }} Picture Square, with a character a dot. One with no ink is clear. */

/** @type {(text: string) => string[]} */
export const rowsOf = (text) => text.trim().split(/\s+/);

/** @type {Picture} */
export const MIME_PICTURE = {
  inks: { "#": "#17151c", w: "#ffffff", r: "#d81f2a", p: "#ffb3bd" },
  rows: rowsOf(`
    ........#.......
    ....########....
    ..###########...
    .#############..
    ...#wwwwwwww#...
    ..#ww#wwww#ww#..
    ..#w###ww###w#..
    ..#ww#wwww#ww#..
    ..#pwwwwwwwwp#..
    ..#wwwwrrwwww#..
    ...#wwwrrwww#...
    ....#wwwwww#....
    ...##########...
    ..#wwwwwwwwww#..
    ..############..
    ..#wwwwwwwwww#..`),
};

/** @type {(context: Context, cell: Cell) => Tile} */
export const tileOf = (context, { size, width, height }) => ({
  context,
  width,
  height,
  size,
  line: Math.max(1, Math.round(size / 26)),
});

/** @type {(tile: Tile, colour: string, x: number, y: number, width: number, height: number) => void} */
export function fill({ context }, colour, x, y, width, height) {
  context.fillStyle = colour;
  context.fillRect(x, y, width, height);
}

/** @type {(tile: Tile, picture: Picture) => void} */
export function drawPicture(tile, { rows, inks }) {
  /** @type {(dot: number) => number} */
  const edge = (dot) => Math.round((dot * (tile.size - tile.line)) / rows.length);
  rows.forEach((row, y) => {
    [...row].forEach((ink, x) => {
      if (inks[ink]) fill(tile, inks[ink], edge(x), edge(y), edge(x + 1) - edge(x), edge(y + 1) - edge(y));
    });
  });
}

/** @type {(tile: Tile, number: number, colours: string[]) => void} */
export function drawNumber({ context, size, line }, number, colours) {
  // The font's digits are 7 dots square on an 8-dot em, and crisp only at a whole number of pixels a dot.
  const dot = Math.max(1, Math.round(size * 0.094));
  const margin = Math.floor((size - line - 7 * dot + 1) / 2);
  context.font = `${8 * dot}px ${FONT}, monospace`;
  context.fillStyle = colours[number - 1];
  context.fillText(String(number), margin, margin + 8 * dot);
}

/** @type {(tile: Tile) => void} */
export function drawFlag(tile) {
  const { context, size } = tile;
  /** @type {(share: number) => number} */
  const at = (share) => Math.round(share * size);
  const pole = Math.max(1, at(0.08));
  fill(tile, theme.pole, at(0.28), at(0.14), pole, at(0.66));
  fill(tile, theme.pole, at(0.28) - pole, at(0.74), pole * 4, pole);
  context.beginPath();
  context.moveTo(at(0.28) + pole, at(0.1));
  context.lineTo(at(0.86), at(0.35));
  context.lineTo(at(0.28) + pole, at(0.6));
  context.fillStyle = FLAG;
  context.fill();
  context.lineWidth = size / 28;
  context.strokeStyle = blend(FLAG, BLACK, 0.45);
  context.stroke();
}

/** @typedef {[x: number, y: number, radius: number, colour: string]} Disc In shares of the cell. */

/** @type {(tile: Tile, discs: Disc[]) => void} */
export function drawDiscs({ context, size }, discs) {
  for (const [x, y, radius, colour] of discs) {
    context.beginPath();
    context.arc(x * size, y * size, radius * size, 0, 2 * Math.PI);
    context.fillStyle = colour;
    context.fill();
  }
}
