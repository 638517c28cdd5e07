// Rivers and borders: how the pack holds them, and how they are drawn at each zoom.

/** @import { Rect } from "../../../kit/grid.js" */
/** @import { Pen } from "./print.js" */
/** @import { SheetOrder } from "./print-worker.js" */
import { CHUNK, clamp, intersect, tileOf } from "../../../kit/grid.js";
import { stepOf } from "./levels.js";

export const RIVER = 0;
const PROVINCE = 1;
const COUNTRY = 2;

/** @typedef {{ kind: number, start: number, points: Float64Array, box: Rect }} Line Its points are x, y, x, y, in cells. */
/** @typedef {[x: number, y: number, reach: number]} Town Its houses spread `reach` cells from its own. */
/** @typedef {[ink: string, opacity: number, width: number]} Stroke The width is in CSS pixels. */

/** The widest stroke reaches no further from its line, in CSS pixels. */
const REACH = 4;

/** @type {(tile: { unit: number, lines: number[][], towns: Town[] }, key: number) => { lines: Line[], towns: Town[] }} */
export function decodeLines({ unit, lines, towns }, key) {
  const tile = tileOf(key);
  const [west, north] = [tile.x * (CHUNK << tile.level), tile.y * (CHUNK << tile.level)];
  return {
    towns: towns.map(([x, y, reach]) => [west + x, north + y, reach]),
    lines: lines.map(([kind, start, ...moves]) => {
      const points = new Float64Array(moves.length);
      const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
      for (let at = 0, x = west, y = north; at < moves.length; at += 2) {
        points[at] = x += moves[at] * unit;
        points[at + 1] = y += moves[at + 1] * unit;
        [box.left, box.right] = [Math.min(box.left, x), Math.max(box.right, x + unit)];
        [box.top, box.bottom] = [Math.min(box.top, y), Math.max(box.bottom, y + unit)];
      }
      return { kind, start, points, box };
    }),
  };
}

/** @type {(lines: Line[], cells: Rect, margin: number) => Line[]} */
export function linesNear(lines, { left, top, right, bottom }, margin) {
  const around = { left: left - margin, top: top - margin, right: right + margin, bottom: bottom + margin };
  return lines.filter(({ box }) => intersect(box, around));
}

/**
 * What is stroked, from the bottom up. A line's `age` is the steps since it came in. A border's pale band lies under
 * the rivers, as many borders follow one.
 * @type {[kind: number, stroke: (age: number, isDark: boolean) => Stroke][]}
 */
const PASSES = [
  [
    COUNTRY,
    (age, isDark) => [isDark ? "#0b121a" : "#fff4ea", clamp((age - 10) * 0.04, 0, 0.4), Math.min(age * 0.15, 5)],
  ],
  [
    PROVINCE,
    (age, isDark) => [
      isDark ? "#e3c2d8" : "#4a2340",
      Math.min(0.16 + age * 0.08, 0.48),
      Math.min(0.7 + age * 0.04, 1.2),
    ],
  ],
  [
    RIVER,
    (age, isDark) => [isDark ? "#4b94cf" : "#1d6abb", Math.min(0.35 + age * 0.2, 1), Math.min(0.45 + age * 0.09, 3.6)],
  ],
  [
    COUNTRY,
    (age, isDark) => [
      isDark ? "#e58fc6" : "#5a2148",
      Math.min(0.3 + age * 0.022, 0.88),
      clamp(0.35 + age * 0.04, 0.6, 1.5),
    ],
  ],
];

/** @type {(order: SheetOrder, lines: Line[]) => Line[]} Those that show on a sheet, the latest to come in first. */
export function linesOn({ cells, scale, pixelRatio }, lines) {
  const near = linesNear(lines, cells, (REACH * pixelRatio) / scale);
  return near.filter(({ start }) => start <= stepOf(scale / pixelRatio)).sort((a, b) => b.start - a.start);
}

/** @type {(pen: Pen, lines: Line[], order: SheetOrder) => void} The pen draws in pixels of the whole map. */
export function drawLines(pen, lines, { scale, pixelRatio, isDark }) {
  pen.lineJoin = pen.lineCap = "round";
  for (const [kind, strokeAt] of PASSES) {
    const own = lines.filter((line) => line.kind === kind);
    for (const [index, { start, points }] of own.entries()) {
      pen.moveTo(points[0] * scale, points[1] * scale);
      for (let at = 2; at < points.length; at += 2) pen.lineTo(points[at] * scale, points[at + 1] * scale);
      // Lines that look alike are one stroke, so that they are no darker where they meet.
      if (own[index + 1]?.start === start) continue;
      const [ink, opacity, width] = strokeAt(stepOf(scale / pixelRatio) - start, isDark);
      Object.assign(pen, { strokeStyle: ink, globalAlpha: opacity, lineWidth: width * pixelRatio });
      pen.stroke();
      pen.beginPath();
    }
  }
  pen.globalAlpha = 1;
}
