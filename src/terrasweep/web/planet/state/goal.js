// The area that the player is working on: the last one chosen or dug in.

/** @import { Point } from "../../kit/grid.js" */
/** @import { Area } from "./areas.js" */
/** @import { Planet } from "./planet.js" */
import { Emitter } from "../../kit/events.js";
import { StoredValue } from "../../kit/storage.js";
import { Leftovers } from "./leftovers.js";

const STEPS = [-6, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 6];
/** Settling a border takes moves on its far side, and those do not change the goal. */
const NEAR = STEPS.flatMap((y) => STEPS.map((x) => ({ x, y })));

export class Goal {
  /** The player has chosen an area, or its leftovers have changed. */
  changed = new Emitter();
  /** @type {StoredValue<string>} */
  #stored;
  #id;

  /** @param {Planet} planet */
  constructor(planet) {
    this.planet = planet;
    this.leftovers = new Leftovers(planet);
    this.leftovers.changed.on(() => this.changed.emit());
    this.#stored = new StoredValue("localStorage", `country/${planet.rules.storageName}`);
    this.#id = this.#stored.read();
    planet.workedAt.on((cell) => this.#follow(cell));
  }

  /** @returns {Area | undefined} */
  get area() {
    return this.#id ? this.planet.countries.byId(this.#id) : undefined;
  }

  /** The area, while it is not cleared. */
  get unfinished() {
    return this.area?.cleared ? undefined : this.area;
  }

  /** @param {Area} area */
  choose(area) {
    this.leftovers.clear();
    this.#remember(area);
    this.changed.emit();
  }

  /** @param {Point} cell Where a move was made. */
  #follow({ x, y }) {
    const [{ countryAt }, current] = [this.planet, this.unfinished];
    if (current && NEAR.some((step) => countryAt({ x: x + step.x, y: y + step.y }) === current)) return;
    const area = countryAt({ x, y });
    if (area) this.#remember(area);
  }

  /** @param {Area} area */
  #remember({ id }) {
    if (id !== this.#id) this.#stored.write(id);
    this.#id = id;
  }
}
