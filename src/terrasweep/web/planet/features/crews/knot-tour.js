// The button that flies from knot to knot, and the reward for untying one.

/** @import { Point } from "../../../kit/grid.js" */
/** @import { Effect } from "../../../kit/paint/effects.js" */
/** @import { Scene } from "../../scene.js" */
import { counted, formatCount } from "../../../kit/formats.js";
import { easeOut } from "../../../kit/paint/effects.js";
import { GOLD, WHITE } from "../../../kit/paint/palette.js";
import { spanOf } from "../../../kit/paint/shapes.js";
import { SCORES } from "../../../kit/sound/scores.js";
import { whenChanged } from "../../../kit/timing.js";
import { html, setAttribute } from "../../../kit/ui/dom.js";
import { announce, toast } from "../../../kit/ui/notices.js";
import { wave } from "../../map/wave.js";
import { addTo, setTexts } from "../../shell.js";
import { KNOT, knotPicture, stamp } from "./art.js";
import { KnotRound } from "./knot-round.js";

/** In CSS pixels a cell. The player's own zoom is kept if it is at least this. */
const LEAST_ZOOM = 20;
const SCRAPS = 16;

const markup = () => html`
  <button id="next-knot" class="button" type="button" title="Next knot (K)" aria-keyshortcuts="k" hidden>
    <svg aria-hidden="true"><use href="/page/icons.svg#knot"/></svg><span class="name">Next knot</span><span id="knot-count"></span>
  </button>`;

/** @param {Scene} scene */
export function addKnotTour(scene) {
  const { planet, goal, canvas, camera, flights, cursor, renderer, speaker, buttons, gameChanged, bindKeys } = scene;
  const { knots, untiedByHand } = planet.crews;
  const round = new KnotRound(knots);
  const button = addTo("bottom-right", markup(), -1);
  buttons.set("knot", button);
  /** @type {Point | null} */
  let destination = null;

  function flyOn() {
    if (!planet.canPlay) return;
    const knot = round.next(destination ?? camera.centreCell, destination !== null || camera.canAim);
    if (!knot) return toast("No crew is stuck.");
    goal.choose({ id: knot.district });
    destination = knot;
    flights.flyInTo(knot, camera.canAim && camera.zoom >= LEAST_ZOOM && !flights.isFlying ? camera.zoom : undefined);
    announce(knots.count === 1 ? "The only knot." : `One of ${formatCount(knots.count)} knots.`);
  }
  flights.ended.on(() => {
    destination = null;
  });
  bindKeys({ k: flyOn });
  button.addEventListener("click", () => {
    // Whoever has come to the button by keys goes on with the cell cursor.
    if (document.activeElement === button && !camera.isTouched) cursor.show();
    canvas.focus();
    flyOn();
  });

  knots.changed.on(scene.refresh);
  function update() {
    button.hidden = knots.count === 0 || !planet.canPlay;
    setTexts(button, { "#knot-count": formatCount(knots.count) });
    setAttribute(button, "aria-label", `Next knot, of ${formatCount(knots.count)}`);
  }
  gameChanged.on(whenChanged(() => [knots.count, planet.canPlay], update));
  untiedByHand.on((knot) => {
    for (const effect of [wave(knot, 3, KNOT), burst(knot)]) renderer.effects.play(effect);
    speaker.play(SCORES.untied);
    announce(`Untied. ${knots.count ? `${counted(knots.count, "knot")} left.` : "No knot is left."}`);
  });
}

/** @type {(cell: Point) => Effect} The knot spins loose, and scraps of it fly. */
const burst = (cell) => ({
  movesMs: 700,
  paint(context, frame, progress) {
    const [{ x, y }, side, left] = [frame.middleOf(cell), spanOf(frame, 1, 16), 1 - progress];
    context.translate(x, y);
    for (let scrap = 0; scrap < SCRAPS; scrap++) {
      const [angle, far, size] = [scrap * 2.4, side * (1.8 + (scrap % 4) * 0.5) * easeOut(progress), side * 0.3 * left];
      context.fillStyle = [KNOT, WHITE, GOLD][scrap % 3];
      context.fillRect(Math.cos(angle) * far - size / 2, Math.sin(angle) * far - size / 2, size, size);
    }
    context.globalAlpha = left;
    context.rotate(4 * easeOut(progress));
    context.scale(0.5 + 0.6 * easeOut(progress), 0.5 + 0.6 * easeOut(progress));
    stamp(context, knotPicture(Math.round(2 * side), true), { x: 0, y: 0 });
  },
});
