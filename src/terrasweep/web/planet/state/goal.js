// The area that the player is working on: the last one chosen or dug in.
// Digging makes it a district, or a country on a map that has no districts.

/** @import { Point } from "../../kit/grid.js" */
/** @import { Area, District } from "./areas.js" */
/** @import { Planet } from "./planet.js" */
import { Emitter } from "../../kit/events.js";
import { hasStatus, UnreachableError } from "../../kit/net/api.js";
import { StoredValue } from "../../kit/storage.js";
import { throttle } from "../../kit/timing.js";
import { DistrictCells } from "./district-cells.js";
import { Leftovers } from "./leftovers.js";

const STEPS = [-6, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 6];
/** Settling a border takes moves on its far side, and those do not change the goal. */
const NEAR = STEPS.flatMap((y) => STEPS.map((x) => ({ x, y })));
const UPDATE_EVERY_MS = 400;
/** Crews can take the next district many times a second. */
const NEXT_EVERY_MS = 4000;
const RETRY_MS = 3000;

export class Goal {
  /** It is another area, or its counts or its leftovers have changed. */
  changed = new Emitter();
  /** @type {DistrictCells | null} Of a district, once the server has described it. */
  cells = null;
  /** @type {{ country: StoredValue<string>, district: StoredValue<number> }} At most one is set. */
  #stored;
  /** @type {string | number | null} A country's is a string, and a district's a number. */
  #id;
  /** @type {District | undefined} Counted when it is next read. */
  #district;
  #clearedAt = 0;
  /** Rises with each choice and move, so that a slow answer about an earlier one is dropped. */
  #turn = 0;

  /** @param {Planet} planet */
  constructor(planet) {
    const { districts, chunks, crews, rules } = planet;
    this.planet = planet;
    this.leftovers = new Leftovers(planet, (id) => this.areaCalled(id));
    this.leftovers.changed.on(() => this.changed.emit());
    this.#stored = {
      country: new StoredValue("localStorage", `country/${rules.storageName}`),
      district: new StoredValue("localStorage", `district/${rules.storageName}`),
    };
    this.#id = (districts.exist && this.#stored.district.read()) || this.#stored.country.read();

    planet.answered.on(({ op, cell, madeAt }, { result }, spot) => {
      if (op === "land") this.#follow(cell, madeAt);
      else if (result !== "nothing" && op !== "shield") this.#follow(spot, madeAt);
      if (result === "swept") this.update();
    });
    for (const event of [chunks.changed, districts.arrived]) {
      event.on((/** @type {number} */ key) => this.cells?.keys.includes(key) && this.#recount());
    }
    districts.described.on(() => this.#recount());
    districts.newlyCleared.on((ids) => {
      const isDone = ids.some((id) => id === this.#id);
      if (isDone) this.#clearedAt = Date.now();
      if (isDone) this.update();
      else if (ids.some((id) => id === this.page?.next?.id)) this.#updateNext();
      this.#recount();
    });
    crews.reported.on(() => {
      const { district, next, in_reach: stars } = this.page ?? {};
      const hasLostStar = district && !district.cleared && stars?.includes("by_hand") && crews.areIn(district.id);
      if (hasLostStar || (district?.cleared && next && crews.areIn(next.id))) this.#updateNext();
    });
    // The chunks cannot tell the page of mines that gave way to the first dig, or of a lost star.
    let facts = "";
    planet.changed.on(() => {
      const { link, world } = planet;
      const before = facts;
      facts = String(rules.hasSecretMines ? link : [link, world.mines, world.exploded]);
      if (facts !== before && link === "live") this.update();
    });
  }

  /** @returns {Area | undefined} */
  get area() {
    return this.#id ? this.areaCalled(this.#id) : undefined;
  }

  /** The area, while it is not cleared. */
  get unfinished() {
    return this.area?.cleared ? undefined : this.area;
  }

  /** What the server last said of it, if it is a district. */
  get page() {
    return typeof this.#id === "number" ? this.planet.districts.pageOf(this.#id) : undefined;
  }

  /** Whether it is a district that the server has yet to describe. */
  get isComing() {
    return typeof this.#id === "number" && !this.page;
  }

  /** The area, if it is a district. Ticks carry no district's counts, so they come from its chunks. */
  get district() {
    const { page } = this;
    if (!page || this.#district) return this.#district;
    const { district: row, heart } = page;
    const counts = this.cells?.count();
    const isCleared = row.cleared || this.planet.districts.cleared.has(row.id);
    const revealed = Math.max(row.revealed, counts?.open ?? 0);
    this.#district = { ...row, heart, revealed, cleared: isCleared, marked: counts?.marked };
    return this.#district;
  }

  /** @param {Pick<Area, "id">} area */
  choose({ id }) {
    this.#turn++;
    this.leftovers.clear();
    this.#become(id);
  }

  /**
   * Any country, or the district that is the goal, with its latest counts.
   * @param {Area["id"]} id
   */
  areaCalled(id) {
    if (typeof id === "string") return this.planet.countries.byId(id);
    return id === this.#id ? this.district : undefined;
  }

  /**
   * @param {Point} cell Where a move was made.
   * @param {number} madeAt The news that a move has cleared the goal can come before its answer.
   */
  async #follow({ x, y }, madeAt) {
    const [{ countryAt, districts }, turn] = [this.planet, ++this.#turn];
    /** @type {(cell: Point) => string | number | undefined} */
    const idAt = (cell) => (districts.exist ? districts.numberAt(cell) : countryAt(cell)?.id);
    const wasUnfinished = !this.area?.cleared || this.#clearedAt >= madeAt;
    if (wasUnfinished && NEAR.some((step) => idAt({ x: x + step.x, y: y + step.y }) === this.#id)) return;
    const id = idAt({ x, y }) ?? (districts.exist && (await districts.find({ x, y }).catch(() => 0)));
    if (id && id !== this.#id && turn === this.#turn) this.#become(id);
  }

  /** @param {string | number} id */
  #become(id) {
    this.#id = id;
    this.#stored.district.remove();
    this.#stored.country.remove();
    if (typeof id === "string") this.#stored.country.write(id);
    else this.#stored.district.write(id);
    this.update();
    this.#recount();
  }

  #recount() {
    const { page } = this;
    if (this.cells?.id !== page?.district.id) this.cells = page ? new DistrictCells(this.planet, page) : null;
    this.#district = undefined;
    this.changed.emit();
  }

  #updateNext = throttle(() => this.update(), NEXT_EVERY_MS);

  /** Asks the server again about a district. */
  update = throttle(() => {
    const id = this.#id;
    if (typeof id !== "number") return;
    this.planet.districts.describe(id).catch((error) => {
      if (id !== this.#id) return;
      if (hasStatus(error, 404) && !(error instanceof UnreachableError)) {
        this.#id = null; // The map's districts have been cut anew.
        this.#recount();
      } else if (this.planet.link === "live") {
        setTimeout(this.update, RETRY_MS); // A lost socket asks as it returns.
      }
    });
  }, UPDATE_EVERY_MS);
}
