// Shows the players nearby to this one, and this one to them.

/** @import { Point } from "../../../kit/grid.js" */
/** @import { Mark } from "../../../kit/net/wire.js" */
/** @import { Scene } from "../../scene.js" */
import { isSameCell } from "../../../kit/grid.js";
import { blast } from "../../../kit/paint/effects.js";
import { FLAG } from "../../../kit/paint/palette.js";
import { throttle } from "../../../kit/timing.js";
import { colourOf, Others } from "../../state/others.js";
import { OthersPainter, ripple } from "./painter.js";

const POINT_EVERY_MS = 200;
const MOST_EFFECTS_A_MESSAGE = 6;

/** @param {Scene} scene */
export function mount({ planet, camera, flights, renderer, digging, cursor, viewChanged }) {
  const others = new Others();

  /** @type {Point | null} */
  let pointedAt = null;
  const point = throttle(() => {
    const cell = cursor.cell ?? digging.cell ?? digging.touched;
    if (!cell || camera.lod !== "close" || flights.isFlying || planet.link !== "live") return;
    if (!isSameCell(cell, pointedAt)) planet.point(cell);
    pointedAt = cell;
  }, POINT_EVERY_MS);
  viewChanged.on(point);

  /** @type {(mark: Mark) => boolean} */
  const isInView = ([, , x, y]) => camera.shows({ x, y });
  planet.othersSeen.on((marks) => {
    const wasAnyInView = others.at(performance.now()).some(({ cell }) => camera.shows(cell));
    for (const mark of marks) others.note(mark, performance.now());
    const seen = marks.filter(isInView);
    if (seen.length || wasAnyInView) renderer.repaint();
    // A hidden tab paints nothing, so its effects would pile up.
    if (document.hidden) return;
    for (const [id, , x, y, what] of seen.filter((mark) => mark[4] !== "cursor").slice(-MOST_EFFECTS_A_MESSAGE)) {
      const colour = what === "wrong_flag" ? FLAG : colourOf(id);
      renderer.effects.play(what === "exploded" ? blast({ x, y }) : ripple({ x, y }, colour));
    }
  });

  const painter = new OthersPainter(others, renderer.repaint);
  renderer.layers.push((context, frame, lod) => {
    if (lod !== "overview") painter.paint(context, frame, renderer.overlay.cursor ?? renderer.overlay.hovered);
  });
}
