// The tools and skills, and what the player has in hand: the flag, or a tool that waits for its cell.

/** @import { Point } from "../../kit/grid.js" */
/** @import { Planet, Tool } from "../state/planet.js" */
import { Emitter } from "../../kit/events.js";
import { CellClicks } from "../../kit/input/clicks.js";

/**
 * A tool with no `aim` needs no cell. One that works from afar takes the camera to what it finds.
 * @type {Record<Tool, { name: string, does: string, aim?: string, worksFromAfar?: boolean }>}
 */
export const TOOLS = {
  defuse: { name: "Defuse", does: "Spends a kit to open any cell safely, mine or not.", aim: "a cell to defuse" },
  drop: {
    name: "Drop",
    does: "Opens safe ground nearby: the way into new land.",
    aim: "where to drop in",
    worksFromAfar: true,
  },
  pulse: { name: "Pulse", does: "Shows the mines around a cell for a moment.", aim: "the middle of the pulse" },
  insight: {
    name: "Insight",
    does: "Finds a certain cell, and the numbers that prove it.",
    aim: "where you are stuck",
    worksFromAfar: true,
  },
  sweep: { name: "Sweep", does: "Plays every certain move around a cell.", aim: "the middle of the sweep" },
  shield: { name: "Shield", does: "The next mine that explodes costs no hit point." },
};

export class Toolbox {
  /** @type {Tool | null} */
  armed = null;
  changed = new Emitter();
  /** @type {Emitter<[tool: Tool, cell: Point]>} Just before the move is sent. */
  used = new Emitter();

  /** @param {Planet} planet */
  constructor(planet) {
    this.planet = planet;
    this.clicks = new CellClicks(planet.codeAt, { name: "planet", chordsByDoubleTap: true });
    const skills = /** @type {Tool[]} */ (Object.keys(planet.balance.skills));
    /** @type {{ tool: Tool, key: string }[]} */
    this.tools = [{ tool: "defuse", key: "d" }, ...skills.map((tool, i) => ({ tool, key: String(i + 1) }))];
  }

  get isFlagging() {
    return this.clicks.isFlagging;
  }

  /** The armed tool's radius in cells. */
  get reach() {
    return this.armed && (this.planet.balance.skills[this.armed]?.radius ?? 0);
  }

  /**
   * Why the server would refuse a tool now, or "".
   * @param {Tool} tool
   */
  obstacleTo(tool) {
    const { player, balance } = this.planet;
    const { name } = TOOLS[tool];
    if (player.secondsDown) return `You are down for another ${Math.ceil(player.secondsDown)} s.`;
    if (tool === "defuse") return player.standing?.kits ? "" : "You have no kit. Chests hold them.";
    if (!player.knows(tool)) return `${name} unlocks at level ${balance.skills[tool].level}.`;
    return player.cooldownOf(tool) ? `${name} is ready in ${Math.ceil(player.cooldownOf(tool))} s.` : "";
  }

  toggleFlagging() {
    this.clicks.toggleFlagging();
    this.#hold(null);
  }

  /**
   * Arms a tool, or puts it back. One that needs no cell is used at once.
   * @param {Tool} tool
   * @param {Point} here
   */
  take(tool, here) {
    if (this.armed === tool) return this.disarm();
    if (!TOOLS[tool].aim || this.obstacleTo(tool)) return this.use(tool, here);
    this.#hold(tool);
  }

  /**
   * @param {Tool} tool
   * @param {Point} cell
   */
  use(tool, cell) {
    const obstacle = this.planet.player.standing && this.obstacleTo(tool);
    this.disarm();
    if (obstacle) return this.planet.refused.emit(obstacle);
    this.used.emit(tool, cell);
    this.planet.play(tool, cell);
  }

  disarm() {
    this.#hold(null);
  }

  /** @param {Tool | null} tool */
  #hold(tool) {
    this.armed = tool;
    this.changed.emit();
  }
}
