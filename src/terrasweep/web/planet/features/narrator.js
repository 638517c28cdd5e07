/** @import { Point } from "../../kit/grid.js" */
/** @import { Cursor } from "../input/cursor.js" */
/** @import { Answer } from "../state/live.js" */
/** @import { Move } from "../state/planet.js" */
/** @import { Hud } from "./hud.js" */
import { isLand, UNKNOWN } from "../../kit/codes.js";
import { counted } from "../../kit/formats.js";
import { eastward, fromPair } from "../../kit/grid.js";
import { announce } from "../../kit/ui/notices.js";
import { describeCell } from "../../kit/ui/sentences.js";
import { describeNeighbours, wayOf } from "../state/sentences.js";

/** Tells a screen reader what the cell cursor is on, and what the marks that a skill draws say. */
export class Narrator {
  #owesCell = false;
  #followsFlood = false;
  #region = "";
  #revealed;
  /** @type {(cell: Point) => number} */
  #codeAt = ({ x, y }) => this.planet.chunks.codeAt(x, y);

  /**
   * @param {Cursor} cursor
   * @param {Hud} hud
   */
  constructor(cursor, hud) {
    this.cursor = cursor;
    this.hud = hud;
    this.planet = hud.planet;
    this.#revealed = hud.planet.world.revealed;
  }

  noteCursor() {
    this.#owesCell = true;
  }

  /** Speaks once the cursor has come to rest on a cell that has arrived. */
  update() {
    const { cell, pilot, camera } = this.cursor;
    const { flooding, revealed } = this.planet.world;
    if (this.#followsFlood && !flooding) {
      if (cell) announce(`The flood opened ${counted(revealed - this.#revealed, "cell")} more.`);
      [this.#followsFlood, this.#revealed] = [false, revealed];
    }
    if (!this.#owesCell || !cell || pilot.isFlying) return;
    const region = this.hud.regionName(cell);
    if (!camera.canAim) {
      if (region !== this.#region && region !== "…") announce(`Over ${region}. Enter flies in.`);
      this.#region = region;
      return;
    }
    const code = this.#codeAt(cell);
    if (code === UNKNOWN) return;
    const isElsewhere = isLand(code) && region !== this.#region;
    announce(describeCell(this.#codeAt, cell) + (isElsewhere ? ` ${region}.` : ""));
    if (isElsewhere) this.#region = region;
    this.#owesCell = false;
  }

  readAround() {
    const { cell } = this.cursor;
    if (!cell) return;
    const place = `${this.hud.regionName(cell)}, cell ${cell.x}, ${cell.y}.`;
    announce(this.cursor.camera.canAim ? `${describeNeighbours(this.#codeAt, cell)} ${place}` : place);
    this.#owesCell = false;
  }

  /**
   * @param {Move} move
   * @param {Answer} answer
   */
  noteAnswer({ op, cell }, { result, mines, proof, cell: found }) {
    const { world, player } = this.planet;
    // The shared world's count rises by everyone's digging.
    const opened = this.planet.isShared ? 0 : world.revealed - this.#revealed;
    this.#revealed = world.revealed;
    if (result === "exploded" || result === "wrong_flag") announce(`${counted(player.hp, "hit point")} left.`);
    if (opened > 0) this.#followsFlood = world.flooding;
    if (!this.cursor.cell) return;
    /** @type {(from: Point, cells: [number, number][]) => string} */
    const ways = (from, cells) =>
      cells.map(([x, y]) => wayOf({ x: eastward(from.x, x, world), y: y - from.y })).join(", ");
    if (mines?.length) announce(`Mines: ${ways(cell, mines)}.`);
    else if (proof && found) announce(`The cursor is on it. The numbers: ${ways(fromPair(found), proof)}.`);
    else if (result === "nothing" && op === "chord") announce("Nothing opened.");
    else if (result === "revealed" && opened > 1) {
      announce(`${world.flooding ? "A flood spreads" : `${counted(opened, "cell")} opened`}.`);
    }
    this.noteCursor();
  }
}
