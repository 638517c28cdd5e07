// Draws each crew where it works. They move in steps, as sprites do, so the map is painted only a few times a second.

/** @import { Point } from "../../../kit/grid.js" */
/** @import { Context } from "../../../kit/paint/canvas.js" */
/** @import { Frame } from "../../../kit/paint/frame.js" */
/** @import { Scene } from "../../scene.js" */
import { clamp, eastward } from "../../../kit/grid.js";
import { distance } from "../../../kit/input/presses.js";
import { circle } from "../../../kit/paint/shapes.js";
import { prefersStillness } from "../../../kit/preferences.js";
import { crewPicture, HELMET, stamp } from "./art.js";

const STEP_MS = 100;
const STEPS_A_POSE = 3;
/** The share of the way to its work that a crew goes in a step. */
const STRIDE = 0.3;
/** In CSS pixels. A crew does not walk farther, and one that is nearer to another is not drawn. */
const [LONGEST_WALK, LEAST_APART] = [160, 22];

/** Below this zoom, a crew is drawn small so as not to hide a whole country, and with a ring. */
const FAR_ZOOM = 0.3;

/** @param {Scene} scene */
export function paintCrews({ planet: { crews, world }, camera, renderer }) {
  /** @type {(Point & { facesWest: boolean })[]} */
  let figures = [];
  let [steps, timer] = [0, 0];

  function step() {
    const wereInView = figures.some((figure) => camera.shows(figure));
    const isStill = prefersStillness();
    const free = [...figures];
    figures = crews.report.working.map(([, x, y]) => {
      // The nearest figure goes, or fast crews would spend their time crossing what they have cleared.
      free.sort((a, b) => crews.knots.distance(b, { x, y }) - crews.knots.distance(a, { x, y }));
      const from = free.pop() ?? { x, y, facesWest: false };
      const [east, south] = [eastward(from.x, x, world), y - from.y];
      const jumps = isStill || !wereInView || Math.hypot(east, south) * camera.zoom > LONGEST_WALK;
      const share = jumps ? 1 : STRIDE;
      const facesWest = Math.abs(east) * camera.zoom > LEAST_APART ? east < 0 : from.facesWest;
      return { x: from.x + east * share, y: from.y + south * share, facesWest };
    });
    const areInView = figures.some((figure) => camera.shows(figure));
    if (wereInView || areInView) renderer.repaint();
    if (!isStill) steps++;
    timer = areInView && !isStill ? setTimeout(step, STEP_MS) : 0;
  }
  for (const event of [crews.reported, camera.moved]) event.on(() => timer || step());
  step();

  renderer.layers.push((context, frame) => {
    const { pixelRatio } = frame;
    const dot = Math.round((camera.zoom < FAR_ZOOM ? 1 : clamp(camera.zoom / 9, 1.6, 3)) * pixelRatio);
    /** @type {Point[]} */
    const drawn = [];
    for (const [i, figure] of figures.entries()) {
      const point = camera.pointOf(figure);
      if (!camera.shows(figure) || drawn.some((other) => distance(point, other) < LEAST_APART)) continue;
      drawn.push(point);
      const [middle, beat] = [{ x: point.x * pixelRatio, y: point.y * pixelRatio }, steps + 2 * i];
      if (camera.zoom < FAR_ZOOM) paintRing(context, frame, middle, beat);
      stamp(context, crewPicture(Math.floor(beat / STEPS_A_POSE) % 2, dot, figure.facesWest), middle);
    }
  });
}

/**
 * From so far their digging may be too fine to see, so a ring spreads from them.
 * @type {(context: Context, frame: Frame, middle: Point, beat: number) => void}
 */
function paintRing(context, frame, middle, beat) {
  const progress = (beat % 12) / 12;
  context.beginPath();
  circle(context, middle, (9 + 10 * progress) * frame.pixelRatio);
  Object.assign(context, { globalAlpha: 1 - progress, strokeStyle: HELMET, lineWidth: 2 * frame.pixelRatio });
  context.stroke();
  context.globalAlpha = 1;
}
