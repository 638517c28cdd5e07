// How a classic board's cells look. The digits, the flag and the mime are the planet's.

/** @import { DrawCell, Tile } from "../../kit/paint/art.js" */
/** @import { ThemeName } from "../../kit/paint/themes.js" */
import { EXPLODED, FLAGGED, isCovered, MAX_NUMBER, WATER } from "../../kit/codes.js";
import { drawDiscs, drawFlag, drawNumber, drawPicture, fill, MIME_PICTURE, tileOf } from "../../kit/paint/art.js";
import { FLAG, WHITE } from "../../kit/paint/palette.js";
import { theme } from "../../kit/paint/themes.js";
import { MINE, WRONG_FLAG } from "./looks.js";

/** @typedef {{ face: string, light: string, shade: string, ground: string, grid: string, mine: string, ink: string, sea: string, numbers?: string[] }} Skin */

/** @type {Record<ThemeName, Skin>} */
const SKINS = {
  classic: {
    face: "#bdbdbd",
    light: WHITE,
    shade: "#757575",
    // Paler than a button, so that the last hidden cells of a large board stand out.
    ground: "#dcdcdc",
    grid: "#a6a6a6",
    mine: "#111111",
    ink: "#454545",
    sea: "#2f7fb0",
    numbers: ["#0000f0", "#007000", "#d80000", "#000080", "#800000", "#007272", "#000000", "#5e5e5e"],
  },
  dark: {
    face: "#46535f",
    light: "#6c7c8b",
    shade: "#28313a",
    ground: "#1c242c",
    grid: "#303b46",
    mine: "#c5ced6",
    ink: "#cdd6de",
    sea: "#0c3150",
  },
  mimes: {
    face: "#8fabd3",
    light: "#cfdff5",
    shade: "#536f9c",
    ground: "#fbf5e6",
    grid: "#d8ccae",
    mine: "#17151c",
    ink: "#1d2c52",
    sea: "#1d2c52",
  },
};

export const currentSkin = () => SKINS[theme.name];

/** @type {DrawCell} */
export function drawBoardCell(context, cell) {
  const [{ look }, tile, skin] = [cell, tileOf(context, cell), currentSkin()];
  if (look === WATER) fill(tile, skin.sea, 0, 0, tile.width, tile.height);
  else if (isCovered(look)) drawButton(tile, skin);
  else drawGround(tile, look === EXPLODED ? FLAG : skin.ground, skin);
  if (look >= 1 && look <= MAX_NUMBER) drawNumber(tile, look, skin.numbers ?? theme.numbers);
  if (look === FLAGGED || look === WRONG_FLAG) drawSmaller(tile, drawFlag);
  if (look === WRONG_FLAG) drawCross(tile);
  if (look !== MINE && look !== EXPLODED) return;
  if (theme.name === "mimes") drawPicture(tile, MIME_PICTURE);
  else drawMine(tile, look === EXPLODED ? SKINS.classic.mine : skin.mine);
}

/** @type {(tile: Tile, skin: Skin) => void} */
function drawButton(tile, { face, light, shade }) {
  const { width, height, size } = tile;
  const bevel = Math.max(2, Math.round(size / 10));
  fill(tile, shade, 0, 0, width, height);
  for (let step = 0; step < bevel; step++) {
    fill(tile, light, 0, step, width - 1 - step, 1);
    fill(tile, light, step, 0, 1, height - 1 - step);
  }
  fill(tile, face, bevel, bevel, width - 2 * bevel, height - 2 * bevel);
}

/** @type {(tile: Tile, colour: string, skin: Skin) => void} */
function drawGround(tile, colour, { grid }) {
  const line = Math.max(1, Math.floor(tile.size / 26));
  fill(tile, grid, 0, 0, tile.width, tile.height);
  fill(tile, colour, 0, 0, tile.width - line, tile.height - line);
}

/** @type {(tile: Tile, draw: (tile: Tile) => void) => void} Clear of the bevel. */
function drawSmaller(tile, draw) {
  const inset = Math.round(tile.size * 0.05);
  tile.context.translate(inset, inset + 1);
  draw({ ...tile, size: tile.size - 2 * inset });
  tile.context.resetTransform();
}

/** @type {(tile: Tile, path: string, colour: string, width: number) => void} On a square of 24 about the middle. */
function stroke({ context, size, line }, path, colour, width) {
  const side = size - line;
  context.setTransform(side / 24, 0, 0, side / 24, side / 2, side / 2);
  Object.assign(context, { strokeStyle: colour, lineWidth: width, lineCap: "round" });
  context.stroke(new Path2D(path));
  context.resetTransform();
}

/** @type {(tile: Tile, colour: string) => void} */
function drawMine(tile, colour) {
  stroke(tile, "M-8.6 0H8.6M0-8.6V8.6M-6-6 6 6M6-6-6 6", colour, 2);
  drawDiscs({ ...tile, size: tile.size - tile.line }, [
    [0.5, 0.5, 0.27, colour],
    [0.41, 0.41, 0.07, WHITE],
  ]);
}

/** @type {(tile: Tile) => void} */
function drawCross(tile) {
  const cross = "M-8-8 8 8M8-8-8 8";
  stroke(tile, cross, WHITE, 4);
  stroke(tile, cross, "#c40000", 2.2);
}
