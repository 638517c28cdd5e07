// Names the place that a cell lies in.

/** @import { Point } from "../../kit/grid.js" */
/** @import { DistrictRow } from "../../kit/net/wire.js" */
/** @import { Countries } from "./countries.js" */
/** @import { Planet } from "./planet.js" */
import { isLand, WATER } from "../../kit/codes.js";
import { Emitter } from "../../kit/events.js";
import { isSameCell } from "../../kit/grid.js";
import { terrainOf } from "./regions.js";

const REST_MS = 80;

/** Stands for a name that is not known yet. */
export const UNNAMED = "…";

/**
 * Such as "Agadez, Niger · Desert". The overview leaves the district out.
 * @type {(planet: Planet, cell: Point, lookup: RegionLookup | null) => string} `lookup` serves where no chunk will come.
 */
export function placeName({ chunks, countries, districts, balance, codeAt }, cell, lookup) {
  if (codeAt(cell) === WATER) return "Water";
  const region = isLand(codeAt(cell)) ? chunks.regionAt(cell.x, cell.y) : lookup?.regionAt(cell);
  if (region === undefined) return UNNAMED;
  if (region === null) return "Water";
  const id = districts.exist && !lookup ? districts.numberAt(cell) : 0;
  const district = id ? districts.nameOf(id) : "";
  if (id === undefined || district === undefined) return UNNAMED;
  const place = [district, ...namesBeyond(district, [countries.ofRegion(region)?.name])].filter(Boolean).join(", ");
  return [place, balance.terrains[terrainOf(region)].name].filter(Boolean).join(" · ");
}

/** @type {(district: DistrictRow, countries: Countries) => string[]} Its province and its country. */
export const placesAround = ({ name, province, country }, countries) =>
  namesBeyond(name, [province, countries.byId(country ?? "")?.name]);

/**
 * Leaves out the names that a district's own already gives, as "Niger (north)" and "Niger 19°N 11°E" do.
 * @type {(district: string, names: (string | null | undefined)[]) => string[]}
 */
function namesBeyond(district, names) {
  const bare = district.replace(/ (\(.*|\d.*°.*)$/, "");
  return [...new Set(names)].flatMap((name) => (name && name !== bare ? name : []));
}

/** Asks the server for the region of a cell whose chunk is not here: one request at a time, once the cursor rests. */
export class RegionLookup {
  answered = new Emitter();
  /** @type {number | null | undefined} Null is water. */
  #region;
  /** @type {Point | null} */
  #wanted = null;
  #isAsking = false;
  #timer = 0;

  /** @param {(cell: Point) => Promise<number | null>} fetchRegion */
  constructor(fetchRegion) {
    this.fetchRegion = fetchRegion;
  }

  /**
   * The latest answer, which stands in until this cell's arrives.
   * @param {Point} cell
   */
  regionAt(cell) {
    if (!isSameCell(cell, this.#wanted)) {
      this.#wanted = cell;
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#ask(), REST_MS);
    }
    return this.#region;
  }

  async #ask() {
    const cell = this.#wanted;
    if (this.#isAsking || !cell) return;
    clearTimeout(this.#timer);
    this.#isAsking = true;
    this.#region = await this.fetchRegion(cell).catch(() => undefined);
    this.#isAsking = false;
    if (cell !== this.#wanted) this.#ask();
    this.answered.emit();
  }
}
