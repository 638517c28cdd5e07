// The effects of the skills, and words that rise from a cell.

/** @import { Point, Size } from "../../../kit/grid.js" */
/** @import { Effect } from "../../../kit/paint/effects.js" */
import { eastward } from "../../../kit/grid.js";
import { drawPicture, FONT, MIME_PICTURE } from "../../../kit/paint/art.js";
import { easeOut } from "../../../kit/paint/effects.js";
import { FLAG, GOLD, SAFE, SPACE, WHITE } from "../../../kit/paint/palette.js";
import { circle, spanOf, square, strokeCased } from "../../../kit/paint/shapes.js";
import { theme } from "../../../kit/paint/themes.js";
import { drawCell } from "../../map/art.js";
import { WAVE_MS } from "../../map/wave.js";

/** In CSS pixels, for a map too far away to show a cell at its true size. */
const LEAST_CELL = 3;
const LEAST_DRAWN_CELL = 16;
const MINE_SPIKES = "M-8 0H8M0-8V8M-5.6-5.6 5.6 5.6M5.6-5.6-5.6 5.6";

/** @type {(from: Point, to: Point, grid: Size) => Point} */
const stepBetween = (from, to, grid) => ({ x: eastward(from.x, to.x, grid), y: to.y - from.y });

/**
 * Each mine lights up as a wave passes it. From afar they spread out around the centre, as on a radar.
 * A marked one gets only a ring, so that the player sees which are still to flag.
 * @type {(centre: Point, radius: number, mines: Point[], seconds: number, isMarked: (mine: Point) => boolean) => Effect}
 */
export const pings = (centre, radius, mines, seconds, isMarked) => ({
  movesMs: WAVE_MS,
  staysMs: seconds * 1000,
  paint(context, frame, progress) {
    const [middle, side] = [frame.middleOf(centre), spanOf(frame, 1, LEAST_CELL)];
    context.beginPath();
    circle(context, middle, (radius + 0.5) * side);
    context.fillStyle = `rgb(10 24 38 / ${0.2 * progress})`;
    context.fill();
    for (const mine of mines) {
      const { x, y } = stepBetween(centre, mine, frame.grid);
      if (progress < 1 && Math.hypot(x, y) > progress * (radius + 0.5)) continue;
      const size = Math.max(side, 7 * frame.pixelRatio) / 24;
      context.setTransform(size, 0, 0, size, middle.x + x * side, middle.y + y * side);
      context.beginPath();
      circle(context, { x: 0, y: 0 }, 11);
      context.lineWidth = 2;
      context.strokeStyle = WHITE;
      context.stroke();
      if (isMarked(mine)) continue;
      context.fillStyle = FLAG;
      context.fill();
      if (side < LEAST_DRAWN_CELL) continue;
      if (theme.name === "mimes") {
        context.translate(-8, -8);
        drawPicture({ context, width: 16, height: 16, size: 16, line: 0 }, MIME_PICTURE);
        continue;
      }
      context.fillStyle = WHITE;
      context.stroke(new Path2D(MINE_SPIKES));
      context.beginPath();
      circle(context, { x: 0, y: 0 }, 5.2);
      context.fill();
    }
  },
});

/**
 * A tick on a safe cell or a cross on a mine, and frames around the numbers that prove it.
 * @type {(cell: Point, isSafe: boolean, proof: Point[], seconds: number) => Effect}
 */
export const verdict = (cell, isSafe, proof, seconds) => ({
  movesMs: 350,
  staysMs: seconds * 1000,
  paint(context, frame, progress) {
    context.beginPath();
    for (const number of proof) square(context, frame.middleOf(number), frame.scale * 0.5);
    strokeCased(context, frame, GOLD, 2);
    const [middle, half] = [frame.middleOf(cell), spanOf(frame, 0.5, 7) * (3 - 2 * easeOut(progress))];
    context.beginPath();
    square(context, middle, half);
    context.fillStyle = isSafe ? SAFE : FLAG;
    context.fill();
    strokeCased(context, frame, WHITE, 2);
    context.translate(middle.x, middle.y);
    context.scale(half / 10, half / 10);
    context.lineWidth = 2.6;
    context.strokeStyle = isSafe ? SPACE : WHITE;
    context.stroke(new Path2D(isSafe ? "M-6 0l4 4.5 8-9" : "M-5-5l10 10m0-10-10 10"));
  },
});

/**
 * Keeps cells that have already changed under their turf, until a wave passes them.
 * @type {(centre: Point, radius: number, cells: (Point & { look: number, colour: string })[]) => Effect}
 */
export const unveiling = (centre, radius, cells) => ({
  movesMs: WAVE_MS,
  paint(context, frame, progress) {
    for (const cell of cells) {
      const { x, y } = stepBetween(centre, cell, frame.grid);
      const behind = progress * (radius + 0.5) - Math.min(Math.hypot(x, y), radius);
      if (behind > 2) continue;
      context.globalAlpha = behind < 0 ? 1 : 1 - behind / 2;
      const [left, top, width, height] = frame.placeCell(cell);
      context.setTransform(1, 0, 0, 1, left, top);
      context.fillStyle = behind < 0 ? cell.colour : WHITE;
      context.fillRect(0, 0, width, height);
      if (behind < 0 && frame.scale >= LEAST_DRAWN_CELL) {
        drawCell(context, { look: cell.look, size: Math.floor(frame.scale), width, height });
      }
    }
  },
});

/** @type {(cell: Point, text: string, colour: string) => Effect} Words that rise from a cell. */
export const caption = (cell, text, colour) => ({
  movesMs: 1400,
  paint(context, frame, progress) {
    const { x, y } = frame.middleOf(cell);
    const top = y - frame.scale / 2 - 36 * frame.pixelRatio * easeOut(progress);
    context.globalAlpha = Math.min(4 * (1 - progress), 1);
    context.font = `${16 * frame.pixelRatio}px ${FONT}, monospace`;
    context.textAlign = "center";
    context.lineJoin = "round";
    context.lineWidth = 6 * frame.pixelRatio;
    context.strokeStyle = SPACE;
    context.strokeText(text, x, top);
    context.fillStyle = colour;
    context.fillText(text, x, top);
  },
});
