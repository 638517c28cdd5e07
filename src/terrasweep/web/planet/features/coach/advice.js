// Chooses what the hint line says.

/** @import { Point } from "../../../kit/grid.js" */
/** @import { Scene } from "../../scene.js" */
/** @import { Tool } from "../../state/planet.js" */
/** @import { Lesson, Lessons } from "./lessons.js" */
import { HIDDEN, isOpenAndSafe, UNKNOWN, WATER } from "../../../kit/codes.js";
import { fromPair } from "../../../kit/grid.js";
import { hasFingers } from "../../../kit/preferences.js";
import { say } from "../../../kit/words.js";
import { TOOLS } from "../../input/toolbox.js";
import { progressOf } from "../../state/areas.js";
import { chancesNear } from "./lessons.js";

/** @typedef {{ text: string, lesson?: string, cell?: Point, button?: string }} Advice `button` is one of the scene's. */

const NEARLY_DONE = 0.9;
/** A knot this many cells from the view's centre is the one that the player is looking at. */
const AT_KNOT_CELLS = 5;
export const JUDGED_FLAGS = "judged-flags";
export const LANDING = "landing";
export const NEXT = "next";
export const FIND_KNOT = "find-knot";
export const KNOT = "knot";
export const KNOT_TOOLS = "knot-tools";
export const FLAG_WARNING = "A wrong flag costs a hit point here.";

/** @type {Tool[]} The cheapest first. */
const KNOT_HELPERS = ["insight", "pulse", "defuse"];

const GESTURES = {
  mouse: { dig: "Click", flag: "Right click", chord: "Click", aim: "Click" },
  touch: { dig: "Tap", flag: "Hold", chord: "Double tap", aim: "Tap" },
  keys: { dig: "Press Enter on", flag: "Press F on", chord: "Press Enter on", aim: "Press Enter on" },
};

/** @type {(code: number) => boolean} */
const mayBeOpen = (code) => code === UNKNOWN || isOpenAndSafe(code);

/** @type {(planet: Scene["planet"], cell: Point) => boolean} What is still hidden there is all mines. */
const isCleared = ({ districts, countryAt }, cell) =>
  districts.cleared.has(districts.numberAt(cell) ?? 0) || countryAt(cell)?.cleared === true;

/** @param {Scene} scene */
const gesturesIn = ({ cursor, camera }) =>
  GESTURES[cursor.cell ? "keys" : camera.isTouched || hasFingers() ? "touch" : "mouse"];

/** @type {(scene: Scene, lessons: Lessons, lastMove: Point | null) => Advice} `lastMove` is of this visit. */
export function adviceFor(scene, lessons, lastMove) {
  const { planet, rules, camera, flights, toolbox, buttons } = scene;
  const { world } = planet;
  const { dig, aim } = gesturesIn(scene);
  if (toolbox.armed)
    return { text: `${aim} ${TOOLS[toolbox.armed].aim}. ${hasFingers() ? "Its button" : "Esc"} cancels.` };
  if (!rules.hasSecretMines && world.revealed === world.land_cells - world.mines) {
    return { text: "This planet is cleared. Every safe cell is open." };
  }
  if (!planet.canPlay) return { text: planet.whyWatching };
  if (planet.player.secondsDown || flights.isFlying) return { text: "" };
  const ofKnots = knotAdvice(scene, lessons);
  if (ofKnots) return ofKnots;
  if (!camera.canAim) {
    if (lastMove || planet.crews.areOut) return { text: "" };
    const canReturn = buttons.get("bookmark")?.hidden === false;
    if (canReturn) return { text: "Welcome back. The pin flies to your last move.", button: "bookmark" };
    return { text: `${dig} any land to fly in, then dig.` };
  }
  if (!findInView(scene, (code) => code !== WATER)) return { text: "Open water. Zoom out to find land." };
  if (planet.isFirstDig) return firstDigAdvice(scene);
  // Where crews play the obvious moves, there are none to teach with.
  if (planet.crews.taken.has(planet.districts.numberAt(camera.centreCell) ?? 0)) return { text: "" };
  const ofDistrict = districtAdvice(scene, lessons);
  if (ofDistrict) return ofDistrict;
  // A lesson may frame a mine, which would pass for one of the gold marks on cells that may be safe.
  const near = lastMove ?? (planet.isGuest ? camera.centreCell : null); // A guest starts among a friend's numbers.
  const lesson = near && scene.goal.leftovers.cells.length === 0 && dueLesson(scene, lessons, near);
  return lesson ? { lesson: lesson.name, cell: lesson.cell, ...wordsFor(scene, lesson) } : { text: "" };
}

/** @type {(scene: Scene, lessons: Lessons) => Advice | undefined} The way to a first knot, and what to do there. */
function knotAdvice({ planet: { crews }, camera, toolbox }, lessons) {
  const { knots } = crews;
  if (knots.count === 0 || [FIND_KNOT, KNOT, KNOT_TOOLS].every((name) => lessons.has(name))) return undefined;
  const key = hasFingers() ? "" : " (key K)";
  const knot = knots.nearest(camera);
  if (!camera.canAim || !knot || knots.distance(camera, knot) > AT_KNOT_CELLS) {
    const text = `A crew is stuck, and has left you a knot. The pink button${key} flies there.`;
    return lessons.has(FIND_KNOT) ? undefined : { text, lesson: FIND_KNOT, button: "knot" };
  }
  if (!lessons.has(KNOT)) {
    const text = "Read the numbers here together, and open a safe cell. Take care: the knot may lie on a mine.";
    return { text, lesson: KNOT };
  }
  if (lessons.has(KNOT_TOOLS)) return undefined;
  const tool = KNOT_HELPERS.find((each) => !toolbox.obstacleTo(each));
  const help = tool ? `${TOOLS[tool].name} can help. ` : "";
  const text = `Skills and kits are made for knots. ${help}The pink button${key} skips a hard one.`;
  return { text, lesson: KNOT_TOOLS, button: tool };
}

/** @type {(scene: Scene) => Advice} */
function firstDigAdvice(scene) {
  const { planet, rules, goal, toolbox } = scene;
  if (planet.moves.opener || planet.waitingCells.length) return { text: "" };
  const ground = findInView(scene, (code, cell) => code === UNKNOWN || (code === HIDDEN && !isCleared(planet, cell)));
  if (rules.landsNewcomers && !ground) return wayOn(scene);
  if (toolbox.isFlagging) return { text: "Flag mode is on. Turn it off to make your first dig." };
  const { dig } = gesturesIn(scene);
  const heart = goal.unfinished && fromPair(goal.unfinished.heart);
  const text = rules.landsNewcomers
    ? `${dig} any hidden cell. Your first dig lands on safe ground.`
    : `${dig} any land to dig. Your first dig is safe.`;
  return { text, cell: heart && planet.codeAt(heart) === HIDDEN ? heart : undefined };
}

/** @type {(scene: Scene, lessons: Lessons) => Advice | undefined} The ways into a district, and on from one. */
function districtAdvice(scene, lessons) {
  const { planet, goal, camera, toolbox } = scene;
  const [{ district, page }, cell] = [goal, camera.centreCell];
  if (planet.landings.isOffered(cell) && !toolbox.isFlagging && !planet.moves.outbox.moves.size) {
    const { dig } = gesturesIn(scene);
    const text = `Nothing is open in this district. ${dig} the framed cell to land safely.`;
    if (planet.districts.numberAt(cell) === district?.id) return { text, cell };
    if (!lessons.has(LANDING) && !findInView(scene, isOpenAndSafe)) return { text, cell, lesson: LANDING };
  }
  const isBegun = district && !district.cleared && district.revealed > 0;
  if (isBegun && planet.districts.numberAt(cell) === district.id && !findInView(scene, mayBeOpen)) {
    const text =
      "This district is begun elsewhere, so a dig here can hit a mine. The target button flies to its numbers.";
    return { text, button: "leftovers" };
  }
  if (!district?.cleared || !page?.next || lessons.has(NEXT) || planet.crews.taken.has(district.id)) return undefined;
  const key = hasFingers() ? "" : " (key N)";
  return { text: `Next${key} flies on to ${page.next.name}.`, lesson: NEXT, button: "leftovers" };
}

/** @type {(scene: Scene) => Advice} For a newcomer who sees only ground that others have finished. */
function wayOn(scene) {
  const { planet, goal } = scene;
  const inView = findInView(scene, (_code, cell) => planet.countryAt(cell)?.cleared === true);
  const cleared = inView && planet.countryAt(inView);
  const done = cleared ? `${cleared.name} is already cleared.` : "Everything here is already dug.";
  const { atlas, clearedCount } = planet.countries;
  if (atlas.length && clearedCount === atlas.length) return { text: say`Every country is already cleared.` };
  if (!atlas.length || goal.leftovers.cells.length) return { text: `${done} Zoom out to look for hidden ground.` };
  const way = goal.unfinished
    ? `The target button shows what is left of ${goal.unfinished.name}.`
    : `The arrow button flies to a ${goal.district ? "district" : say`country`} with ground to dig.`;
  return { text: `${done} ${way}`, button: "leftovers" };
}

/** @type {(scene: Scene, lessons: Lessons, lastMove: Point) => Lesson | undefined} */
function dueLesson({ planet, rules, goal, camera, toolbox }, lessons, lastMove) {
  const centre = camera.isInClearView(lastMove) ? lastMove : camera.centreCell;
  /** @type {(cell: Point) => boolean} */
  const isInGoal = (cell) => planet.districts.numberAt(cell) === goal.district?.id;
  /** @type {(cell: Point) => boolean} Flagging a mine in a cleared place gains nothing. */
  const isOfUse = (cell) => camera.isInClearView(cell) && !(planet.codeAt(cell) === HIDDEN && isCleared(planet, cell));
  const inGoal = goal.district && chancesNear(planet.codeAt, centre, (cell) => isOfUse(cell) && isInGoal(cell));
  const chances = inGoal?.flag || inGoal?.chord ? inGoal : chancesNear(planet.codeAt, centre, isOfUse);
  if (rules.judgesFlags && !lessons.has(JUDGED_FLAGS)) return { name: JUDGED_FLAGS, cell: chances.flag };
  return lessons.dueIn({
    chances,
    hasDistrict: goal.district?.cleared === false,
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
  if (name === "district") {
    const prize = scene.rules.givesStars ? ", for up to three stars" : "";
    return { text: `Open every safe cell inside the white line to clear ${scene.goal.district?.name}${prize}.` };
  }
  if (name === "chest") return { text: `A chest! ${dig} it to open it.` };
  return { text: "Nearly there. The target button shows what is left.", button: "leftovers" };
}

/** @type {(scene: Scene, isWanted: (code: number, cell: Point) => boolean) => Point | undefined} The first such cell in view. */
function findInView({ camera: { x, y, zoom, screen }, planet: { chunks, world } }, isWanted) {
  const [across, down] = [screen.width / zoom / 2, screen.height / zoom / 2];
  for (let row = Math.max(Math.floor(y - down), 0); row < Math.min(y + down, world.height); row++) {
    for (let column = Math.floor(x - across); column < x + across; column++) {
      const cell = { x: column, y: row };
      if (isWanted(chunks.codeAt(column, row), cell)) return cell;
    }
  }
  return undefined;
}
