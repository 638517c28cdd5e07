/** @import { Point } from "../../kit/grid.js" */
/** @import { Planet } from "./planet.js" */
import { isCovered, UNKNOWN } from "../../kit/codes.js";
import { isSameCell } from "../../kit/grid.js";
import { throttle } from "../../kit/timing.js";
import { fetchLeftovers } from "./api.js";

const RECHECK_MS = 1000;

/** The marks on what is left of a country. They only ever go, until the player asks again. */
export class Leftovers {
  onChange = () => {};
  /** @type {{ id: string, near: Point, cells: Point[], revealed?: number } | null} */
  #marked = null;
  /** A dig also proves mines, and opens cells in chunks that are not here. */
  #recheck = throttle(async () => {
    const marked = this.#marked;
    if (!marked) return;
    const fresh = await fetchLeftovers(this.planet.world.id, marked.id, marked.near).catch(() => marked);
    marked.cells = marked.cells.filter((cell) => fresh.cells.some((other) => isSameCell(cell, other)));
    this.onChange();
  }, RECHECK_MS);

  /** @param {Planet} planet */
  constructor(planet) {
    this.planet = planet;
  }

  get cells() {
    return (this.#marked?.cells ?? []).filter(({ x, y }) => {
      const code = this.planet.chunks.codeAt(x, y);
      return isCovered(code) || code === UNKNOWN;
    });
  }

  /**
   * @param {string} id A country's.
   * @param {Point} near
   */
  async mark(id, near) {
    const found = await fetchLeftovers(this.planet.world.id, id, near);
    this.#marked = { id, near, cells: found.cells, revealed: this.planet.countries.byId(id)?.revealed };
    this.onChange();
    return found;
  }

  clear() {
    if (!this.#marked) return;
    this.#marked = null;
    this.onChange();
  }

  /** For after a tick. */
  follow() {
    const country = this.#marked && this.planet.countries.byId(this.#marked.id);
    if (!this.#marked || !country) return;
    if (country.cleared || this.#marked.cells.length === 0) return this.clear();
    if (country.revealed === this.#marked.revealed) return;
    this.#marked.revealed = country.revealed;
    this.#recheck();
  }
}
