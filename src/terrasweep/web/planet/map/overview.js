// The far painter: a pyramid of pictures, which the tile worker makes from the relief and the world's progress.

/** @import { Rect } from "../../kit/grid.js" */
/** @import { Context } from "../../kit/paint/canvas.js" */
/** @import { Frame, Piece } from "../../kit/paint/frame.js" */
import { CHUNK, intersect, tileKey, tileOf, topLevel } from "../../kit/grid.js";
import { blend, FOAM, SEA, SPACE } from "../../kit/paint/palette.js";
import { colourOf, pixelOf } from "../../kit/paint/pixels.js";
import { theme } from "../../kit/paint/themes.js";
import { inksFor } from "../state/inks.js";

/** @typedef {{ get(key: number): CanvasImageSource | undefined }} Pictures By tile. */

const GRATICULE = "rgb(190 225 245 / 9%)";
const STARLIGHT = blend(SPACE, FOAM, 0.5);
const MERIDIANS = 24;
/**
 * Chromium stops a script to draw the canvas once a frame has used 32 MiB of pictures. So finer tiles stand in for
 * missing ones only while a frame's tiles hold fewer pixels than this many screens.
 */
const MOST_SCREENS_OF_TILES = 2.25;
/** A small canvas may always use this many. */
const FEW_TILES = 64;

/** @type {Map<boolean, string>} The sea's colour, by whether the theme is dark. */
const seas = new Map();

/** In shares of the screen. They are too far away to move with the map. */
const STARS = Array.from({ length: 160 }, (_, i) => ({
  x: Math.abs(Math.sin(i + 1) * 9973) % 1,
  y: Math.abs(Math.cos(i * i) * 7919) % 1,
  size: i % 7 ? 1 : 2,
}));

/**
 * The rows of the canvas between the poles.
 * @param {Frame} frame
 */
const polesOf = (frame) => ({
  north: Math.max(-frame.top, 0),
  south: Math.min(frame.edge(frame.grid.height) - frame.top, frame.height),
});

/**
 * The sea, and space past the poles. Around a fitted grid, the sea goes on.
 * @type {(context: Context, frame: Frame) => void}
 */
export function paintSea(context, frame) {
  const { north, south } = frame.grid.placement ? { north: 0, south: frame.height } : polesOf(frame);
  const sea = seas.get(theme.isDark) ?? colourOf(inksFor(theme.isDark).untouched(pixelOf(SEA)));
  seas.set(theme.isDark, sea);
  context.fillStyle = sea;
  context.fillRect(0, north, frame.width, south - north);
  if (north === 0 && south === frame.height) return;
  context.fillStyle = SPACE;
  context.fillRect(0, 0, frame.width, north);
  context.fillRect(0, south, frame.width, frame.height - south);
  context.fillStyle = STARLIGHT;
  for (const star of STARS) {
    const [y, side] = [Math.floor(star.y * frame.height), Math.round(star.size * frame.pixelRatio)];
    if (y < north || y >= south) context.fillRect(Math.floor(star.x * frame.width), y, side, side);
  }
}

/** @type {(context: Context, frame: Frame) => void} */
export function paintGraticule(context, frame) {
  const step = frame.grid.width / MERIDIANS;
  const thickness = Math.round(frame.pixelRatio);
  const { north, south } = polesOf(frame);
  context.fillStyle = GRATICULE;
  for (let line = Math.ceil(frame.left / frame.scale / step); frame.edge(line * step) < frame.right; line++) {
    context.fillRect(frame.edge(line * step) - frame.left, north, thickness, south - north);
  }
  for (let line = 1; line < MERIDIANS / 2; line++) {
    const y = frame.edge(line * step) - frame.top;
    if (y > -thickness && y < frame.height) context.fillRect(0, y, frame.width, thickness);
  }
}

/**
 * Paints each piece from its own tile or, until that arrives, from the nearest level that is at hand.
 * @type {(context: Context, frame: Frame, pictures: Pictures, pieces: Piece[]) => void}
 */
export function paintTiles(context, frame, pictures, pieces) {
  let isSmooth = context.imageSmoothingEnabled;

  /** @type {(key: number, cells: Rect) => boolean} */
  function draw(key, cells) {
    const picture = pictures.get(key);
    if (!picture) return false;
    const { level, x, y } = tileOf(key);
    const cellsAPixel = 2 ** level;
    const lap = Math.floor(cells.left / frame.grid.width) * frame.grid.width;
    if (isSmooth !== (level > 0 || frame.scale < 1.5)) context.imageSmoothingEnabled = isSmooth = !isSmooth;
    const left = frame.edge(cells.left);
    const top = frame.edge(cells.top);
    context.drawImage(
      picture,
      (cells.left - lap) / cellsAPixel - x * CHUNK,
      cells.top / cellsAPixel - y * CHUNK,
      (cells.right - cells.left) / cellsAPixel,
      (cells.bottom - cells.top) / cellsAPixel,
      left - frame.left,
      top - frame.top,
      frame.edge(cells.right) - left,
      frame.edge(cells.bottom) - top,
    );
    return true;
  }

  /** @type {(piece: Piece) => void} */
  function drawFromAncestor({ key, cells }) {
    const { level, x, y } = tileOf(key);
    for (let up = 0; level + up <= topLevel(frame.grid); up++) {
      if (draw(tileKey(level + up, x >> up, y >> up), cells)) return;
    }
  }

  /** @type {(piece: Piece) => boolean} */
  const isInView = ({ cells }) =>
    frame.edge(cells.left) < frame.right &&
    frame.edge(cells.right) > frame.left &&
    frame.edge(cells.top) < frame.bottom &&
    frame.edge(cells.bottom) > frame.top;

  const late = pieces.filter(({ key, cells }) => !draw(key, cells));
  const most = Math.max((MOST_SCREENS_OF_TILES * frame.width * frame.height) / CHUNK ** 2, FEW_TILES);
  // Four late tiles share a coarser one.
  let spare = most - (pieces.length - late.length) - late.length / 4;
  for (const piece of late) {
    const parts = tileOf(piece.key).level > 0 && spare > 0 ? children(piece).filter(isInView) : [piece];
    spare -= parts.filter(({ key }) => pictures.get(key)).length;
    parts.forEach(drawFromAncestor);
  }
}

/** @type {(piece: Piece) => Piece[]} */
function children({ key, cells }) {
  const { level, x, y } = tileOf(key);
  const side = CHUNK << (level - 1);
  return [0, 1, 2, 3].flatMap((quarter) => {
    const [east, south] = [quarter & 1, quarter >> 1];
    const [left, top] = [cells.left + east * side, cells.top + south * side];
    const part = intersect(cells, { left, top, right: left + side, bottom: top + side });
    return part ? [{ key: tileKey(level - 1, 2 * x + east, 2 * y + south), cells: part }] : [];
  });
}
