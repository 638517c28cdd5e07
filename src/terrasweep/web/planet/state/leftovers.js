// The marked cells of an area that are still to be settled. They only ever go, until the player asks again.

/** @import { Point } from "../../kit/grid.js" */
/** @import { Area } from "./areas.js" */
/** @import { Planet } from "./planet.js" */
import { isCovered, UNKNOWN } from "../../kit/codes.js";
import { Emitter } from "../../kit/events.js";
import { fromPair, isSameCell } from "../../kit/grid.js";
import { get } from "../../kit/net/api.js";
import { throttle } from "../../kit/timing.js";

const RECHECK_MS = 1000;

/** @type {(worldId: string, id: Area["id"], near: Point) => Promise<{ cells: Point[], more: boolean }>} */
async function fetchLeftovers(worldId, id, { x, y }) {
  const route = typeof id === "string" ? `leftovers/${encodeURIComponent(id)}` : `districts/${id}/leftovers`;
  const { cells, more } = await get(`/page/worlds/${worldId}/${route}?x=${x}&y=${y}`);
  return { cells: cells.map(fromPair), more };
}

export class Leftovers {
  changed = new Emitter();
  /** @type {{ id: Area["id"], near: Point, cells: Point[], revealed?: number } | null} */
  #marked = null;
  /** A dig also proves mines, and opens cells in chunks that are not here. */
  #recheck = throttle(async () => {
    const marked = this.#marked;
    if (!marked) return;
    const fresh = await fetchLeftovers(this.planet.world.id, marked.id, marked.near).catch(() => marked);
    marked.cells = marked.cells.filter((cell) => fresh.cells.some((other) => isSameCell(cell, other)));
    this.changed.emit();
  }, RECHECK_MS);

  /**
   * @param {Planet} planet
   * @param {(id: Area["id"]) => Area | undefined} areaCalled Gives an area with its latest counts.
   */
  constructor(planet, areaCalled) {
    this.planet = planet;
    this.areaCalled = areaCalled;
  }

  get cells() {
    return (this.#marked?.cells ?? []).filter((cell) => {
      const code = this.planet.codeAt(cell);
      return isCovered(code) || code === UNKNOWN;
    });
  }

  /**
   * @param {Area["id"]} id
   * @param {Point} near
   */
  async mark(id, near) {
    const found = await fetchLeftovers(this.planet.world.id, id, near);
    this.#marked = { id, near, cells: found.cells, revealed: this.areaCalled(id)?.revealed };
    this.changed.emit();
    return found;
  }

  clear() {
    if (!this.#marked) return;
    this.#marked = null;
    this.changed.emit();
  }

  /** Drops the marks that the latest digging has settled, and those of a district that is no longer the goal. */
  follow() {
    if (!this.#marked) return;
    const area = this.areaCalled(this.#marked.id);
    if (!area || area.cleared || this.#marked.cells.length === 0) return this.clear();
    if (area.revealed === this.#marked.revealed) return;
    this.#marked.revealed = area.revealed;
    this.#recheck();
  }
}
