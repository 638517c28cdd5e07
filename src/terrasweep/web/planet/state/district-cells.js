// The cells of one district, as far as the page holds its chunks: their counts, and the line around them.

/** @import { Point } from "../../kit/grid.js" */
/** @import { DistrictPage } from "../../kit/net/wire.js" */
/** @import { Planet } from "./planet.js" */
import { HIDDEN, isMarkedMine, isOpenAndSafe } from "../../kit/codes.js";
import { CHUNK, eastward, neighboursOf, tileKey, tileOf } from "../../kit/grid.js";

/** @typedef {Point & { length: number, isAcross: boolean }} Edge From a cell's top left corner, east or else south. */

export class DistrictCells {
  /** @type {Map<number, Uint16Array>} By chunk, where its cells are. */
  #indices = new Map();
  /** @type {Edge[] | null} */
  #edges = null;
  #planet;

  /**
   * @param {Planet} planet
   * @param {DistrictPage} page
   */
  constructor(planet, { district, chunks }) {
    this.#planet = planet;
    this.id = district.id;
    this.keys = chunks.map(([x, y]) => tileKey(0, x, y));
  }

  /** Null until all its chunks have come. `marked` are flags, craters and defused mines. */
  count() {
    if (!this.#areKnown()) return null;
    const counts = { open: 0, marked: 0 };
    for (const [key, indices] of this.#indices) {
      const codes = this.#planet.chunks.get(key)?.codes;
      if (!codes) return null;
      for (const index of indices) {
        if (isOpenAndSafe(codes[index])) counts.open++;
        else if (isMarkedMine(codes[index])) counts.marked++;
      }
    }
    return counts;
  }

  /**
   * Its hidden cells that touch open ground, which is where digging can go on.
   * @param {Point} near The nearest to this comes first.
   */
  frontier(near) {
    const planet = this.#planet;
    /** @type {(cell: Point) => number} */
    const distanceTo = ({ x, y }) => Math.hypot(eastward(near.x, x, planet.world), y - near.y);
    return this.#all()
      .filter((cell) => planet.codeAt(cell) === HIDDEN && isBesideNumbers(planet, cell))
      .sort((a, b) => distanceTo(a) - distanceTo(b));
  }

  /** The outline, in straight pieces. It is empty until the numbers of all its chunks have come. */
  get edges() {
    if (!this.#edges && this.#areKnown()) this.#edges = this.#trace();
    return this.#edges ?? [];
  }

  #areKnown() {
    for (const key of this.keys) {
      const numbers = this.#indices.has(key) ? undefined : this.#planet.districts.numbersIn(key);
      if (numbers) this.#indices.set(key, indicesOf(this.id, numbers));
    }
    return this.#indices.size === this.keys.length;
  }

  /** @returns {Point[]} Row by row within each chunk. */
  #all() {
    return [...this.#indices].flatMap(([key, indices]) => {
      const { x, y } = tileOf(key);
      return Array.from(indices, (i) => ({ x: x * CHUNK + (i % CHUNK), y: y * CHUNK + Math.floor(i / CHUNK) }));
    });
  }

  #trace() {
    /** @type {Edge[]} */
    const edges = [];
    /** @type {Map<string, Edge>} Each piece by where it ends so far, so that the next cell's side can lengthen it. */
    const ends = new Map();
    /** @type {(x: number, y: number, isAcross: boolean) => void} */
    function add(x, y, isAcross) {
      const edge = ends.get(`${x},${y},${isAcross}`) ?? { x, y, length: 0, isAcross };
      if (edge.length++ === 0) edges.push(edge);
      ends.set(isAcross ? `${x + 1},${y},true` : `${x},${y + 1},false`, edge);
    }
    /** @type {(x: number, y: number) => boolean} */
    const isOutside = (x, y) => this.#planet.districts.numberAt({ x, y }) !== this.id;
    for (const { x, y } of this.#all()) {
      if (isOutside(x, y - 1)) add(x, y, true);
      if (isOutside(x, y + 1)) add(x, y + 1, true);
      if (isOutside(x - 1, y)) add(x, y, false);
      if (isOutside(x + 1, y)) add(x + 1, y, false);
    }
    return edges;
  }
}

/** @type {(planet: Pick<Planet, "codeAt">, cell: Point) => boolean} */
export const isBesideNumbers = ({ codeAt }, cell) => neighboursOf(cell).some((near) => isOpenAndSafe(codeAt(near)));

/** @type {(id: number, numbers: Uint16Array) => Uint16Array} */
function indicesOf(id, numbers) {
  const indices = [];
  for (let index = 0; index < numbers.length; index++) if (numbers[index] === id) indices.push(index);
  return Uint16Array.from(indices);
}
