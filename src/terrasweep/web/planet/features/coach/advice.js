// Chooses what the hint line says.

/** @import { Point } from "../../../kit/grid.js" */
/** @import { Scene } from "../../scene.js" */
/** @import { Lesson, Lessons } from "./lessons.js" */
import { HIDDEN, isLand, WATER } from "../../../kit/codes.js";
import { fromPair } from "../../../kit/grid.js";
import { hasFingers } from "../../../kit/preferences.js";
import { TOOLS } from "../../input/toolbox.js";
import { progressOf } from "../../state/areas.js";
import { chancesNear } from "./lessons.js";

/** @typedef {{ text: string, lesson?: string, cell?: Point, button?: string }} Advice `button` is one of the scene's. */

const NEARLY_DONE = 0.9;
export const JUDGED_FLAGS = "judged-flags";
export const FLAG_WARNING = "A wrong flag costs a hit point here.";

const GESTURES = {
  mouse: { dig: "Click", flag: "Right click", chord: "Click", aim: "Click" },
  touch: { dig: "Tap", flag: "Hold", chord: "Double tap", aim: "Tap" },
  keys: { dig: "Press Enter on", flag: "Press F on", chord: "Press Enter on", aim: "Press Enter on" },
};

/** @param {Scene} scene */
const gesturesIn = ({ cursor, camera }) =>
  GESTURES[cursor.cell ? "keys" : camera.isTouched || hasFingers() ? "touch" : "mouse"];

/** @type {(scene: Scene, lessons: Lessons, lastMove: Point | null) => Advice} `lastMove` is of this visit. */
export function adviceFor(scene, lessons, lastMove) {
  const { planet, rules, goal, camera, flights, toolbox, buttons } = scene;
  const { world } = planet;
  const { dig, aim } = gesturesIn(scene);
  if (toolbox.armed)
    return { text: `${aim} ${TOOLS[toolbox.armed].aim}. ${hasFingers() ? "Its button" : "Esc"} cancels.` };
  if (!rules.hasSecretMines && world.revealed === world.land_cells - world.mines) {
    return { text: "This planet is cleared. Every safe cell is open." };
  }
  if (!planet.canPlay) return { text: planet.whyWatching };
  if (planet.player.secondsDown || flights.isFlying) return { text: "" };
  if (!camera.canAim) {
    if (lastMove) return { text: "" };
    const canReturn = buttons.get("bookmark")?.hidden === false;
    if (canReturn) return { text: "Welcome back. The pin flies to your last move.", button: "bookmark" };
    return { text: `${dig} any land to fly in, then dig.` };
  }
  if (seesOnlyWater(scene)) return { text: "Open water. Zoom out to find land." };
  if (planet.isFirstDig) {
    if (planet.waitingCells.length) return { text: "" };
    const heart = goal.area && fromPair(goal.area.heart);
    const text = rules.landsNewcomers
      ? `${dig} any hidden cell. Your first dig lands on safe ground nearby.`
      : `${dig} any land to dig. Your first dig is safe.`;
    return { text, cell: heart && planet.codeAt(heart) === HIDDEN ? heart : undefined };
  }
  const lesson = lastMove && dueLesson(scene, lessons, lastMove);
  return lesson ? { lesson: lesson.name, cell: lesson.cell, ...wordsFor(scene, lesson) } : { text: "" };
}

/** @type {(scene: Scene, lessons: Lessons, lastMove: Point) => Lesson | undefined} */
function dueLesson({ planet, rules, goal, camera, toolbox }, lessons, lastMove) {
  const centre = camera.isInClearView(lastMove) ? lastMove : camera.centreCell;
  const chances = chancesNear(planet.codeAt, centre, (cell) => camera.isInClearView(cell));
  if (rules.judgesFlags && !lessons.has(JUDGED_FLAGS)) return { name: JUDGED_FLAGS, cell: chances.flag };
  return lessons.dueIn({
    chances,
    usable: toolbox.tools.map(({ tool }) => tool).filter((tool) => !toolbox.obstacleTo(tool)),
    wasHurt: planet.player.hp < planet.balance.hit_points,
    isNearlyDone: goal.unfinished !== undefined && progressOf(goal.unfinished) >= NEARLY_DONE,
  });
}

/** @type {(scene: Scene, lesson: Lesson) => Advice} */
function wordsFor(scene, { name, cell }) {
  const { dig, flag, chord } = gesturesIn(scene);
  const taught = scene.toolbox.tools.find(({ tool }) => tool === name);
  if (taught) {
    const key = hasFingers() ? "" : ` (key ${taught.key.toUpperCase()})`;
    return { text: `Try ${TOOLS[taught.tool].name}${key}. ${TOOLS[taught.tool].does}`, button: name };
  }
  if (name === JUDGED_FLAGS) {
    const what = cell ? `Numbers prove this mine. ${flag} it to flag it.` : "Flag only certain mines.";
    return { text: `${what} ${FLAG_WARNING}` };
  }
  if (name === "flag") return { text: `Numbers count nearby mines, and prove one here. ${flag} it to flag it.` };
  if (name === "chord") return { text: `The framed number has all its mines. ${chord} it to open the rest around it.` };
  if (name === "more-flags") return { text: `Here is another certain mine. ${flag} it to flag it.` };
  if (name === "chest") return { text: `A chest! ${dig} it to open it.` };
  return { text: "Nearly there. The target button shows what is left.", button: "leftovers" };
}

/** @param {Scene} scene */
function seesOnlyWater({ camera: { x, y, zoom, screen }, planet: { chunks } }) {
  if (chunks.codeAt(Math.floor(x), Math.floor(y)) !== WATER) return false;
  const [across, down] = [screen.width / zoom / 2, screen.height / zoom / 2];
  for (let row = Math.floor(y - down); row < y + down; row++) {
    for (let column = Math.floor(x - across); column < x + across; column++) {
      if (isLand(chunks.codeAt(column, row))) return false;
    }
  }
  return true;
}
