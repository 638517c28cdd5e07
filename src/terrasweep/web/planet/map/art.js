// How each kind of a planet's cell looks from close up, at any size.

/** @import { Disc, DrawCell, Tile } from "../../kit/paint/art.js" */
import { CHEST, DEFUSED, EXPLODED, FLAGGED, isCovered, MAX_NUMBER, UNKNOWN } from "../../kit/codes.js";
import { AROUND } from "../../kit/grid.js";
import { drawDiscs, drawFlag, drawNumber, drawPicture, fill, MIME_PICTURE, tileOf } from "../../kit/paint/art.js";
import * as palette from "../../kit/paint/palette.js";
import { BLACK, blend } from "../../kit/paint/palette.js";
import { theme } from "../../kit/paint/themes.js";
import { CLEARED_SOIL, numbersOn, partsOf, SHORE } from "./looks.js";
import { CHEST_PICTURE, DEFUSED_PICTURE, ORNAMENTS } from "./pixel-art.js";

const ORNAMENTS_FROM_SIZE = 10;

/** @type {(colour: string, opacity: number) => string} */
const glaze = (colour, opacity) =>
  colour +
  Math.round(opacity * 255)
    .toString(16)
    .padStart(2, "0");

/** @type {(opacity: number) => string} Light is weaker in the dark. */
const light = (opacity) => glaze("#ffffe6", theme.isDark ? 0.45 * opacity : opacity);

/** @type {DrawCell} It leaves clear what should be the cell's own colour. */
export function drawCell(context, cell) {
  const { look, size } = cell;
  const tile = tileOf(context, cell);
  if (look === UNKNOWN) return;
  if (look >= SHORE) return drawShores(tile, look - SHORE);
  const { code, soil, hasOrnament } = partsOf(look);
  const isGold = soil === CLEARED_SOIL;
  if (isCovered(code)) drawBevel(tile, isGold ? "#6b3800" : "#14201c");
  else if (isGold && theme.isDark) drawGrout(tile, glaze("#6b3800", 0.3));
  else drawGrout(tile, theme.isDark ? glaze("#d8b080", 0.1) : glaze("#a87830", 0.3));
  if (hasOrnament && size >= ORNAMENTS_FROM_SIZE) drawOrnament(tile, soil);
  if (code >= 1 && code <= MAX_NUMBER) drawNumber(tile, code, numbersOn(isGold));
  if (code === FLAGGED) drawFlag(tile);
  if (theme.name === "mimes" && (code === EXPLODED || code === DEFUSED)) drawMime(tile, code);
  else if (code === EXPLODED) drawCrater(tile);
  else if (code === DEFUSED) drawPicture(tile, DEFUSED_PICTURE);
  if (code === CHEST) drawPicture(tile, CHEST_PICTURE);
}

/** @type {(tile: Tile, colour: string) => void} */
function drawGrout(tile, colour) {
  const { width, height, line } = tile;
  fill(tile, colour, width - line, 0, line, height);
  fill(tile, colour, 0, height - line, width - line, line);
}

/** @type {(tile: Tile, shadow: string) => void} */
function drawBevel(tile, shadow) {
  const [width, height] = [tile.width - tile.line, tile.height - tile.line];
  const bevel = Math.max(1, Math.round(tile.size / 13));
  drawGrout(tile, glaze(shadow, 0.46));
  fill(tile, light(0.3), 0, 0, width, bevel);
  fill(tile, light(0.3), 0, bevel, bevel, height - bevel);
  // A small cell has no room for a shaded edge beside its grout.
  if (tile.size < 14) return;
  fill(tile, glaze(shadow, 0.17), width - bevel, bevel, bevel, height - bevel);
  fill(tile, glaze(shadow, 0.17), bevel, height - bevel, width - 2 * bevel, bevel);
}

/** @type {(tile: Tile, soil: number) => void} */
function drawOrnament(tile, soil) {
  const inks = soil === CLEARED_SOIL ? { "#": "#b86a08", o: "#fffbe6" } : { "#": glaze(BLACK, 0.22), o: light(0.5) };
  drawPicture(tile, { rows: ORNAMENTS[soil], inks });
}

/** @type {(tile: Tile, shores: number) => void} */
function drawShores(tile, shores) {
  const { context, width, height, size, line } = tile;
  for (const [depth, foam] of [
    [Math.round(size * 0.42), 0.13],
    [Math.round(size * 0.2), 0.2],
    [line, 0.6],
  ]) {
    // One path, so that a corner is not glazed twice.
    context.beginPath();
    AROUND.forEach(({ x, y }, i) => {
      if (!((shores >> i) & 1)) return;
      context.rect(x > 0 ? width - depth : 0, y > 0 ? height - depth : 0, x ? depth : width, y ? depth : height);
    });
    context.fillStyle = glaze(palette.FOAM, theme.isDark ? foam / 2 : foam);
    context.fill();
  }
}

/** @type {(tile: Tile) => void} */
function drawCrater(tile) {
  const scorch = blend(palette.TRODDEN, palette.CRATER, 0.45);
  const debris = Array.from({ length: 9 }, (_, i) => {
    const reach = i % 2 ? 0.39 : 0.33;
    return /** @type {Disc} */ ([0.48 + Math.cos(i * 0.7) * reach, 0.48 + Math.sin(i * 0.7) * reach, 0.08, scorch]);
  });
  drawDiscs(tile, [
    ...debris,
    [0.48, 0.48, 0.37, scorch],
    [0.48, 0.48, 0.29, palette.CRATER],
    [0.5, 0.54, 0.13, "#b8341c"],
    [0.5, 0.55, 0.06, "#ffb238"],
  ]);
}

/** @type {(tile: Tile, code: number) => void} On red where he was trodden on, and in a glass box where defused. */
function drawMime(tile, code) {
  fill(tile, code === EXPLODED ? palette.FLAG : palette.DEFUSED, 0, 0, tile.width - tile.line, tile.height - tile.line);
  drawPicture(tile, MIME_PICTURE);
}
