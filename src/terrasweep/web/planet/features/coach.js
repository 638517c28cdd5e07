/** @import { Point } from "../../kit/grid.js" */
/** @import { Belt } from "../input/belt.js" */
/** @import { Cursor } from "../input/cursor.js" */
/** @import { Expedition } from "./expedition.js" */
/** @import { Lesson } from "../state/lessons.js" */
/** @import { Op } from "../state/planet.js" */
import { HIDDEN, isLand, WATER } from "../../kit/codes.js";
import { fromPair } from "../../kit/grid.js";
import { hasFingers } from "../../kit/preferences.js";
import { StoredValue } from "../../kit/storage.js";
import { byId, setShown, setText } from "../../kit/ui/dom.js";
import { toast } from "../../kit/ui/notices.js";
import { TOOLS } from "../input/belt.js";
import { progressOf } from "../state/countries.js";
import { chancesNear, Lessons } from "../state/lessons.js";

const NEARLY_DONE = 0.9;
const JUDGED_FLAGS = "judged-flags";
const FLAG_WARNING = "A wrong flag costs a hit point here.";

const GESTURES = {
  mouse: { dig: "Click", flag: "Right click", chord: "Click", aim: "Click" },
  touch: { dig: "Tap", flag: "Hold", chord: "Double tap", aim: "Tap" },
  keys: { dig: "Press Enter on", flag: "Press F on", chord: "Press Enter on", aim: "Press Enter on" },
};

/** @typedef {{ text: string, lesson?: string, cell?: Point, button?: string }} Advice */

/** The hint line. It teaches each control when the board first calls for it, and points at where to use it. */
export class Coach {
  #lessons = new Lessons(new StoredValue("localStorage", "lessons"));
  /** @type {Advice} */
  #advice = { text: "" };
  /** @type {Point | null} */
  #lastMove = null;
  #hasWarnedOfFlags = false;

  /**
   * @param {Expedition} expedition
   * @param {Belt} belt
   * @param {Cursor} cursor
   */
  constructor(expedition, belt, cursor) {
    this.expedition = expedition;
    this.planet = expedition.planet;
    this.camera = expedition.pilot.camera;
    this.belt = belt;
    this.cursor = cursor;
  }

  /**
   * @param {Op} op
   * @param {Point} cell
   * @param {string} result
   */
  noteMove(op, cell, result) {
    this.#lastMove = cell;
    if (result === "nothing") return;
    this.#lessons.learn(result === "chest" ? result : op);
    if (op === "flag" && this.planet.isShared) this.#lessons.learn(JUDGED_FLAGS);
    if (this.#advice.lesson) this.#lessons.ignore(this.#advice.lesson);
  }

  /** Holds back a first flag on the shared world, if no hint has yet said what is at stake. */
  allowFlag() {
    const { isShared, canPlay } = this.planet;
    if (!isShared || !canPlay || this.#hasWarnedOfFlags || this.#lessons.has(JUDGED_FLAGS)) return true;
    this.#hasWarnedOfFlags = true;
    toast(`${FLAG_WARNING} If you are sure, flag it again.`);
    return false;
  }

  /** @param {boolean} isQuiet While something else has the player's attention. */
  update(isQuiet) {
    if (this.expedition.leftovers.cells.length) this.#lessons.learn("leftovers");
    const before = this.#advice;
    this.#advice = isQuiet && !this.belt.armed ? { text: "" } : this.#advise();
    const { text, button, lesson } = this.#advice;
    if (lesson === JUDGED_FLAGS) this.#hasWarnedOfFlags = true;
    setText("hint", text);
    if (before.button !== button) {
      if (before.button) byId(before.button, HTMLElement).classList.remove("suggested");
      if (button) byId(button, HTMLElement).classList.add("suggested");
    }
    this.point();
  }

  /** Keeps the beacon on its cell. For after the camera has moved. */
  point() {
    const { cell } = this.#advice;
    setShown("beacon", cell !== undefined && this.camera.canAim);
    if (!cell) return;
    const { x, y } = this.camera.pointOf(cell);
    const { style } = byId("beacon", HTMLElement);
    style.translate = `${x}px ${y}px`;
    style.setProperty("--cell", `${this.camera.zoom}px`);
  }

  get #gestures() {
    return GESTURES[this.cursor.cell ? "keys" : this.camera.isTouched || hasFingers() ? "touch" : "mouse"];
  }

  /** @returns {Advice} */
  #advise() {
    const { world, canPlay, player, isShared, isFirstDig, chunks } = this.planet;
    const { armed } = this.belt;
    const { dig, aim } = this.#gestures;
    if (armed) return { text: `${aim} ${TOOLS[armed].aim}. ${hasFingers() ? "Its button" : "Esc"} cancels.` };
    if (!isShared && world.revealed === world.land_cells - world.mines) {
      return { text: "This planet is cleared. Every safe cell is open." };
    }
    if (!canPlay) return { text: this.planet.whyWatching };
    if (player.secondsDown || this.expedition.pilot.isFlying) return { text: "" };
    if (!this.camera.canAim) {
      if (this.#lastMove) return { text: "" };
      const canReturn = !byId("last-move", HTMLElement).hidden;
      if (canReturn) return { text: "Welcome back. The pin flies to your last move.", button: "last-move" };
      return { text: `${dig} any land to fly in, then dig.` };
    }
    if (this.#seesOnlyWater()) return { text: "Open water. Zoom out to find land." };
    if (isFirstDig) {
      if (this.planet.waitingCells.length) return { text: "" };
      const heart = this.expedition.quest.country?.heart;
      const text = isShared
        ? `${dig} any hidden cell. Your first dig lands on safe ground nearby.`
        : `${dig} any land to dig. Your first dig is safe.`;
      return { text, cell: heart && chunks.codeAt(...heart) === HIDDEN ? fromPair(heart) : undefined };
    }
    const lesson = this.#dueLesson();
    return lesson ? { lesson: lesson.name, cell: lesson.cell, ...this.#wordsFor(lesson) } : { text: "" };
  }

  #dueLesson() {
    const { planet, belt } = this;
    const { country } = this.expedition.quest;
    const lastMove = this.#lastMove;
    if (!lastMove) return undefined;
    const isInView = this.camera.isInClearView.bind(this.camera);
    const centre = isInView(lastMove) ? lastMove : this.camera.centreCell;
    const chances = chancesNear((cell) => planet.chunks.codeAt(cell.x, cell.y), centre, isInView);
    if (planet.isShared && !this.#lessons.has(JUDGED_FLAGS)) return { name: JUDGED_FLAGS, cell: chances.flag };
    return this.#lessons.dueIn({
      chances,
      usable: belt.slots.map(({ tool }) => tool).filter((tool) => !belt.obstacleTo(tool)),
      wasHurt: planet.player.hp < planet.balance.hit_points,
      isNearlyDone: country !== undefined && !country.cleared && progressOf(country) >= NEARLY_DONE,
    });
  }

  /**
   * @param {Lesson} lesson
   * @returns {Advice}
   */
  #wordsFor({ name, cell }) {
    const { dig, flag, chord } = this.#gestures;
    const slot = this.belt.slots.find(({ tool }) => tool === name);
    if (slot) {
      const key = hasFingers() ? "" : ` (key ${slot.key.toUpperCase()})`;
      return { text: `Try ${TOOLS[slot.tool].name}${key}. ${TOOLS[slot.tool].does}`, button: `tool-${name}` };
    }
    if (name === JUDGED_FLAGS) {
      return {
        text: `${cell ? `Numbers prove this mine. ${flag} it to flag it.` : "Flag only certain mines."} ${FLAG_WARNING}`,
      };
    }
    if (name === "flag") {
      return { text: `Numbers count nearby mines, and prove one here. ${flag} it to flag it.` };
    }
    if (name === "chord")
      return { text: `The framed number has all its mines. ${chord} it to open the rest around it.` };
    if (name === "more-flags") return { text: `Here is another certain mine. ${flag} it to flag it.` };
    if (name === "chest") return { text: `A chest! ${dig} it to open it.` };
    return { text: "Nearly there. The target button shows what is left.", button: "go-on" };
  }

  #seesOnlyWater() {
    const { x, y, zoom, screen } = this.camera;
    const { chunks } = this.planet;
    if (chunks.codeAt(Math.floor(x), Math.floor(y)) !== WATER) return false;
    const [across, down] = [screen.width / zoom / 2, screen.height / zoom / 2];
    for (let row = Math.floor(y - down); row < y + down; row++) {
      for (let column = Math.floor(x - across); column < x + across; column++) {
        if (isLand(chunks.codeAt(column, row))) return false;
      }
    }
    return true;
  }
}
