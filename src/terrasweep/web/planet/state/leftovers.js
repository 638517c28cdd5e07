// The marked cells of an area that are still to be settled. They only ever go, until the player asks again.

/** @import { Point } from "../../kit/grid.js" */
/** @import { Planet } from "./planet.js" */
import { isCovered, UNKNOWN } from "../../kit/codes.js";
import { Emitter } from "../../kit/events.js";
import { isSameCell } from "../../kit/grid.js";
import { throttle } from "../../kit/timing.js";
import { fetchLeftovers } from "./api.js";

const RECHECK_MS = 1000;

export class Leftovers {
  changed = new Emitter();
  /** @type {{ id: string, near: Point, cells: Point[], revealed?: number } | null} */
  #marked = null;
  /** A dig also proves mines, and opens cells in chunks that are not here. */
  #recheck = throttle(async () => {
    const marked = this.#marked;
    if (!marked) return;
    const fresh = await fetchLeftovers(this.planet.world.id, marked.id, marked.near).catch(() => marked);
    marked.cells = marked.cells.filter((cell) => fresh.cells.some((other) => isSameCell(cell, other)));
    this.changed.emit();
  }, RECHECK_MS);

  /** @param {Planet} planet */
  constructor(planet) {
    this.planet = planet;
  }

  get cells() {
    return (this.#marked?.cells ?? []).filter((cell) => {
      const code = this.planet.codeAt(cell);
      return isCovered(code) || code === UNKNOWN;
    });
  }

  /**
   * @param {string} id An area's.
   * @param {Point} near
   */
  async mark(id, near) {
    const found = await fetchLeftovers(this.planet.world.id, id, near);
    this.#marked = { id, near, cells: found.cells, revealed: this.planet.countries.byId(id)?.revealed };
    this.changed.emit();
    return found;
  }

  clear() {
    if (!this.#marked) return;
    this.#marked = null;
    this.changed.emit();
  }

  /** Drops the marks that the latest digging has settled. */
  follow() {
    const area = this.#marked && this.planet.countries.byId(this.#marked.id);
    if (!this.#marked || !area) return;
    if (area.cleared || this.#marked.cells.length === 0) return this.clear();
    if (area.revealed === this.#marked.revealed) return;
    this.#marked.revealed = area.revealed;
    this.#recheck();
  }
}
