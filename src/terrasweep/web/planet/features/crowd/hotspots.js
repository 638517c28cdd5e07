// Recent digging, seen from afar.

/** @import { Point } from "../../../kit/grid.js" */
/** @import { Sighting } from "../../../kit/net/wire.js" */
/** @import { Context } from "../../../kit/paint/canvas.js" */
/** @import { Effect } from "../../../kit/paint/effects.js" */
/** @import { Frame } from "../../../kit/paint/frame.js" */
import { fromPair } from "../../../kit/grid.js";
import { WHITE } from "../../../kit/paint/palette.js";
import { circle, isOnCanvas, strokeCased } from "../../../kit/paint/shapes.js";
import { TagLayout, tagOf } from "../../map/tags.js";
import { colourOf } from "../../state/others.js";

/** No land has this colour. */
const HOT = "#ff3d8b";
const HOT_SECONDS = 120;
/** In CSS pixels of the screen's width, so that names leave a phone its map. */
const WIDTH_A_NAME = 160;

/**
 * Dots of `radius` CSS pixels, and smaller ones where the digging has stopped.
 * @type {(context: Context, frame: Frame, places: Sighting[], now: number, radius: number) => void}
 */
export function paintHotspots(context, frame, places, now, radius) {
  /** @type {(some: Sighting[], share: number) => void} */
  function fillDots(some, share) {
    context.beginPath();
    for (const { cell } of some) circle(context, frame.middleOf(fromPair(cell)), share * radius * frame.pixelRatio);
    context.fill();
  }
  const hot = places.filter((place) => now - place.played_at < HOT_SECONDS);
  context.fillStyle = `${HOT}55`;
  fillDots(hot, 2.4);
  context.fillStyle = WHITE;
  fillDots(places, 0.85);
  fillDots(hot, 1.3);
  context.fillStyle = HOT;
  fillDots(places, 0.6);
  fillDots(hot, 1);
}

/** @type {(context: Context, frame: Frame, places: Sighting[], now: number) => void} */
export function paintDiggersNames(context, frame, places, now) {
  const [tags, gap] = [new TagLayout(context), 6 * frame.pixelRatio];
  const named = places
    .filter((place) => now - place.played_at < HOT_SECONDS)
    .map(({ cell, name, player_id: id }) => ({ name, id, ...frame.middleOf(fromPair(cell)) }))
    .filter((point) => isOnCanvas(frame, point))
    .slice(0, Math.ceil(frame.width / frame.pixelRatio / WIDTH_A_NAME));
  for (const { name, id, x, y } of named)
    tags.put(tagOf(name, colourOf(id), frame.pixelRatio), { x: x + gap, y: y + gap });
}

/** @type {(cells: Point[]) => Effect} Rings that spread from the places with news. */
export const flares = (cells) => ({
  movesMs: 1200,
  paint(context, frame, progress) {
    context.beginPath();
    for (const cell of cells) circle(context, frame.middleOf(cell), (6 + 20 * progress) * frame.pixelRatio);
    context.globalAlpha = 1 - progress;
    strokeCased(context, frame, HOT, 2);
  },
});
