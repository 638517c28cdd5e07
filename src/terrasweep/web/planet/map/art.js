// How each kind of a planet's cell looks from close up, at any size.

/** @import { Disc, DrawCell, Tile } from "../../kit/paint/art.js" */
import { CHEST, DEFUSED, EXPLODED, FLAGGED, isCovered, MAX_NUMBER, UNKNOWN } from "../../kit/codes.js";
import { AROUND } from "../../kit/grid.js";
import { drawDiscs, drawFlag, drawNumber, drawPicture, fill, MIME_PICTURE, tileOf } from "../../kit/paint/art.js";
import * as palette from "../../kit/paint/palette.js";
import { BLACK, blend, WHITE } from "../../kit/paint/palette.js";
import { theme } from "../../kit/paint/themes.js";
import { partsOf, SHORE } from "./looks.js";
import { CHEST_PICTURE, DEFUSED_PICTURE, ORNAMENTS } from "./pixel-art.js";

const ORNAMENTS_FROM_SIZE = 16;

/** @type {DrawCell} */
export function drawCell(context, cell) {
  const { look, square, size, width, height } = cell;
  const tile = tileOf(context, cell);
  context.clearRect(0, 0, width, height);
  if (look === UNKNOWN) return;
  if (look >= SHORE) return drawWater(tile, look - SHORE, square);
  const { code, soil, hasOrnament } = partsOf(look);
  if (isCovered(code)) drawTurf(tile, theme.turf(palette.turfOf(soil, square)));
  else drawGround(tile, soil, square);
  if (hasOrnament && size >= ORNAMENTS_FROM_SIZE) drawOrnament(tile, soil);
  if (code >= 1 && code <= MAX_NUMBER) drawNumber(tile, code, theme.numbers);
  if (code === FLAGGED) drawFlag(tile);
  if (theme.name === "mimes" && (code === EXPLODED || code === DEFUSED)) drawMime(tile, code);
  else if (code === EXPLODED) drawCrater(tile);
  else if (code === DEFUSED) drawPicture(tile, DEFUSED_PICTURE);
  if (code === CHEST) drawPicture(tile, CHEST_PICTURE);
}

/** @type {(tile: Tile, colour: string) => void} */
function drawTurf(tile, colour) {
  const [width, height] = [tile.width - tile.line, tile.height - tile.line];
  const bevel = Math.max(1, Math.round(tile.size / 13));
  fill(tile, blend(colour, "#14201c", 0.48), 0, 0, tile.width, tile.height);
  fill(tile, blend(colour, theme.turf("#ffffdc"), 0.3), 0, 0, width, height);
  fill(tile, blend(colour, BLACK, 0.14), bevel, bevel, width - bevel, height - bevel);
  // A small cell has no room for a shaded edge beside its grout.
  const shade = tile.size < 14 ? 0 : bevel;
  fill(tile, colour, bevel, bevel, width - bevel - shade, height - bevel - shade);
}

/** @type {(tile: Tile, soil: number, square: number) => void} */
function drawGround(tile, soil, square) {
  const colour = palette.groundOf(soil, square);
  fill(tile, theme.ground(blend(colour, palette.troddenOf(soil), 0.5)), 0, 0, tile.width, tile.height);
  fill(tile, theme.ground(colour), 0, 0, tile.width - tile.line, tile.height - tile.line);
}

/** @type {(tile: Tile, soil: number) => void} */
function drawOrnament(tile, soil) {
  const turf = theme.turf(palette.TURFS[soil]);
  drawPicture(tile, {
    rows: ORNAMENTS[soil],
    inks: { "#": blend(turf, BLACK, 0.17), o: blend(turf, theme.turf(WHITE), 0.42) },
  });
}

/** @type {(tile: Tile, shores: number, square: number) => void} */
function drawWater(tile, shores, square) {
  const { width, height, size, line } = tile;
  fill(tile, blend(theme.sea, WHITE, square * 0.012), 0, 0, width, height);
  for (const [depth, foam] of [
    [Math.round(size * 0.42), 0.13],
    [Math.round(size * 0.2), 0.3],
    [line, 0.7],
  ]) {
    const colour = blend(theme.sea, theme.turf(palette.FOAM), foam);
    AROUND.forEach(({ x, y }, i) => {
      if (!((shores >> i) & 1)) return;
      fill(tile, colour, x > 0 ? width - depth : 0, y > 0 ? height - depth : 0, x ? depth : width, y ? depth : height);
    });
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
