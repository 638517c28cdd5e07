// Marks the knots at every zoom, and on the minimap while they are few.

/** @import { Point } from "../../../kit/grid.js" */
/** @import { Context } from "../../../kit/paint/canvas.js" */
/** @import { Frame } from "../../../kit/paint/frame.js" */
/** @import { Scene } from "../../scene.js" */
import { HIDDEN } from "../../../kit/codes.js";
import { eastward } from "../../../kit/grid.js";
import { strokeCased } from "../../../kit/paint/shapes.js";
import { throttle } from "../../../kit/timing.js";
import { KNOT, knotPicture, stamp } from "./art.js";
import { KnotGroups } from "./knot-groups.js";

/** In CSS pixels. */
const SIZES = { badge: 20, square: 26, leastDot: 10, mostDot: 14, minimapDot: 6, minimapSquare: 5 };
/** With more than one group to this many CSS pixels of the screen, badges would hide the map, so they are dots. */
const PIXELS_A_BADGE = 12_000;
const MOST_ON_MINIMAP = 16;
const MINIMAP_EVERY_MS = 1000;
/** From close up, the corners of a frame lie this many cells from the knot. */
const FRAME_CELLS = 2;

/** @param {Scene} scene */
export function markKnots({ planet: { crews, codeAt }, camera, renderer, digging, minimap }) {
  const [{ knots }, groups, minimapGroups] = [crews, new KnotGroups(), new KnotGroups()];
  /** @type {Point[]} */
  let marked = [];

  renderer.layers.push((context, frame, lod) => {
    marked = [];
    if (knots.count === 0) return;
    if (lod === "close") {
      marked = inView(frame, knots.all, FRAME_CELLS + 1);
      return paintFromClose(context, frame, marked, codeAt);
    }
    const near = inView(frame, groups.of(knots.all, SIZES.square / camera.zoom), SIZES.badge / camera.zoom);
    const areFew = near.length * PIXELS_A_BADGE <= camera.screen.width * camera.screen.height;
    // Nor may they hide a wave of banked work, or each other.
    const mayBeBadges = areFew && crews.report.banked_seconds === 0;
    /** @type {Point[]} */
    const badges = [];
    for (const group of near) {
      const side = Math.min(SIZES.leastDot + Math.log2(group.count), SIZES.mostDot);
      if (mayBeBadges && badges.every((other) => knots.distance(group, other) * camera.zoom >= SIZES.square))
        badges.push(group);
      else stamp(context, knotPicture(Math.round(side * frame.pixelRatio), false), frame.middleOf(group));
    }
    for (const group of badges)
      stamp(context, knotPicture(Math.round(SIZES.badge * frame.pixelRatio), true), frame.middleOf(group));
    marked = near;
  });
  knots.changed.on(renderer.repaint);

  digging.markNear = (cell) => {
    const [nearest] = [...marked].sort((a, b) => knots.distance(a, cell) - knots.distance(b, cell));
    return nearest && knots.distance(nearest, cell) * camera.zoom <= 0.7 * SIZES.badge ? nearest : undefined;
  };

  minimap.layers.push((context, frame) => {
    if (knots.count === 0) return;
    const all = minimapGroups.of(knots.all, (SIZES.minimapSquare * frame.pixelRatio) / frame.scale);
    const dot = knotPicture(Math.round(SIZES.minimapDot * frame.pixelRatio), false);
    if (all.length <= MOST_ON_MINIMAP) for (const group of all) stamp(context, dot, frame.middleOf(group));
  });
  knots.changed.on(throttle(() => minimap.layersChanged.emit(), MINIMAP_EVERY_MS));
  if (knots.count) minimap.layersChanged.emit();
}

/**
 * @template {Point} T
 * @param {Frame} frame
 * @param {readonly T[]} cells
 * @param {number} margin In cells.
 */
function inView({ centre, width, height, scale, grid }, cells, margin) {
  const [across, down] = [width / 2 / scale + margin, height / 2 / scale + margin];
  return cells.filter(({ x, y }) => Math.abs(y - centre.y) <= down && Math.abs(eastward(centre.x, x, grid)) <= across);
}

/**
 * The frame runs between cells, and the badge lies on a hidden one, so neither hides a number or a flag.
 * @type {(context: Context, frame: Frame, knots: Point[], codeAt: (cell: Point) => number) => void}
 */
function paintFromClose(context, frame, knots, codeAt) {
  if (knots.length === 0) return;
  const [reach, arm] = [(FRAME_CELLS + 0.5) * frame.scale, frame.scale];
  context.beginPath();
  for (const knot of knots) {
    const { x, y } = frame.middleOf(knot);
    for (const east of [-1, 1]) {
      for (const south of [-1, 1]) {
        context.moveTo(x + east * (reach - arm), y + south * reach);
        context.lineTo(x + east * reach, y + south * reach);
        context.lineTo(x + east * reach, y + south * (reach - arm));
      }
    }
  }
  strokeCased(context, frame, KNOT, Math.max(frame.scale / frame.pixelRatio / 7, 1.5));
  const badge = knotPicture(Math.floor(frame.scale * 0.92), true);
  for (const knot of knots) if (codeAt(knot) === HIDDEN) stamp(context, badge, frame.middleOf(knot));
}
