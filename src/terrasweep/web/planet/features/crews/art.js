// The pictures of a crew and of a knot. Each is drawn once for a size, and then copied.

/** @import { Point } from "../../../kit/grid.js" */
/** @import { Context } from "../../../kit/paint/canvas.js" */
import { drawPicture, rowsOf } from "../../../kit/paint/art.js";
import { fit, offscreen } from "../../../kit/paint/canvas.js";
import { SPACE, WHITE } from "../../../kit/paint/palette.js";
import { circle } from "../../../kit/paint/shapes.js";

/** Nothing else on your own planet is this colour. */
export const KNOT = "#f0268c";
export const HELMET = "#ff8a1f";
const CREW_DOTS = 16;
const MOST_KEPT = 64;

const INKS = {
  h: HELMET,
  H: "#ffe2a8",
  f: "#ffd9b3",
  e: SPACE,
  b: "#2f7fe0",
  r: WHITE,
  k: "#7a3b1e",
  w: "#c9773a",
  s: "#dfe8ee",
};
/** The pick is raised, and then it strikes. */
const POSES = [
  `
    ................
    .........ssss...
    ...hhhh....wss..
    ..hHHhhh...w.ss.
    ..hHhhhh..w...s.
    .hhhhhhhh.w.....
    ..ffefef.w......
    ..ffffff.w......
    ...ffff.ff......
    ..rbrrbrff......
    .rrbbbbr........
    .ffbbbb.........
    ...bbbb.........
    ...b..b.........
    ..kk..kk........
    ................`,
  `
    ................
    ................
    ................
    ....hhhh........
    ...hHHhhh.......
    ...hHhhhh.......
    ..hhhhhhhh......
    ...ffefef...s...
    ...ffffff....s..
    ...rffffr....ss.
    ..rbrrbrffwwwws.
    ...bbbb......ss.
    ...bbbb......s..
    ...b..b.....s...
    ..kk..kk........
    ................`,
].map(rowsOf);

/** A rope's three bends in a square of 24, as in `icons.svg`. */
const ROPE =
  "M19.5 12.8C21.4 14.6 21.9 17 21 18.6S17.7 20.9 15.3 20.3 10.2 17.4 8.8 14.7M7.7 7.2C8.3 4.7 10.1 3.1 12 3.1S15.7 4.7 16.3 7.1 16.4 12.9 14.7 15.5M8.8 20.2C6.3 20.9 4 20.2 3 18.6S2.6 14.6 4.4 12.8 9.4 9.8 12.5 10";

/** @type {Map<string, HTMLCanvasElement>} */
const kept = new Map();

/** @type {(name: string, side: number, draw: (context: Context) => void) => HTMLCanvasElement} */
function picture(name, side, draw) {
  const key = `${name} ${side}`;
  const known = kept.get(key);
  if (known) return known;
  const context = offscreen();
  fit(context, { width: side, height: side });
  draw(context);
  if (kept.size >= MOST_KEPT) kept.clear();
  kept.set(key, context.canvas);
  return context.canvas;
}

/** @type {(pose: number, dot: number, facesWest?: boolean) => HTMLCanvasElement} `dot` is a whole number of pixels. */
export const crewPicture = (pose, dot, facesWest = false) =>
  picture(`crew ${pose} ${facesWest}`, CREW_DOTS * dot, (context) => {
    const [size, rows] = [CREW_DOTS * dot, POSES[pose]];
    if (facesWest) context.setTransform(-1, 0, 0, 1, size, 0);
    // The outline is each run of dots again, a dot wider and then a dot taller.
    context.fillStyle = SPACE;
    for (const [y, row] of rows.entries()) {
      for (const { index: x, 0: run } of row.matchAll(/[^.]+/g)) {
        context.fillRect((x - 1) * dot, y * dot, (run.length + 2) * dot, dot);
        context.fillRect(x * dot, (y - 1) * dot, run.length * dot, 3 * dot);
      }
    }
    drawPicture({ context, width: size, height: size, size, line: 0 }, { rows, inks: INKS });
  });

/** @type {(side: number, hasRope: boolean) => HTMLCanvasElement} A pink disc. A small one has no room for its rope. */
export const knotPicture = (side, hasRope) =>
  picture(`knot ${hasRope}`, side, (context) => {
    context.scale(side / 24, side / 24);
    /** @type {[radius: number, colour: string][]} */
    const discs = [
      [12, hasRope ? SPACE : "rgb(10 24 38 / 55%)"],
      [hasRope ? 11 : 10.5, WHITE],
      [hasRope ? 9.8 : 8, KNOT],
    ];
    for (const [radius, colour] of discs) {
      context.beginPath();
      circle(context, { x: 12, y: 12 }, radius);
      context.fillStyle = colour;
      context.fill();
    }
    if (!hasRope) return;
    context.transform(0.68, 0, 0, 0.68, 3.84, 2.9);
    Object.assign(context, { strokeStyle: WHITE, lineWidth: 2.7, lineCap: "round" });
    context.stroke(new Path2D(ROPE));
  });

/** @type {(context: Context, picture: HTMLCanvasElement, middle: Point) => void} */
export function stamp(context, picture, { x, y }) {
  context.drawImage(picture, Math.round(x - picture.width / 2), Math.round(y - picture.height / 2));
}
