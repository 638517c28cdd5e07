// The page's list of a planet's people. It is read again whenever a tick says that it may have changed.

/** @import { Invitation, People, Person } from "../../../kit/net/wire.js" */
/** @import { Planet } from "../../state/planet.js" */
import { Emitter } from "../../../kit/events.js";

const RETRY_MS = 3000;

export class Company {
  /** @type {Emitter<[before: Person[]]>} The list has been read. */
  listed = new Emitter();
  /** Someone has played or pointed. */
  moved = new Emitter();
  /** @type {Person[]} */
  people = [];
  most = 0;
  /** @type {Invitation | null} */
  invitation = null;
  /** How the planet stood when the list was last asked for. */
  #askedAt = "";
  #reads = 0;
  #planet;
  #fetchPeople;

  /**
   * @param {Planet} planet
   * @param {() => Promise<People>} fetchPeople
   */
  constructor(planet, fetchPeople) {
    this.#planet = planet;
    this.#fetchPeople = fetchPeople;
    planet.changed.on(() => this.#follow());
    planet.othersSeen.on((marks) => {
      for (const [id, , x, y] of marks) {
        const person = this.people.find((each) => each.id === id);
        if (person) person.cell = [x, y];
      }
      if (marks.length) this.moved.emit();
    });
    this.#follow();
  }

  /** The others who have the planet open. */
  get present() {
    return this.people.filter(({ id, is_online: isOnline }) => isOnline && id !== this.#planet.playerId);
  }

  async refresh() {
    const read = ++this.#reads;
    const list = this.#planet.canPlay ? await this.#fetchPeople() : { people: [], most: 0, invitation: null };
    if (read !== this.#reads) return;
    const before = this.people;
    [this.people, this.most, this.invitation] = [list.people, list.most, list.invitation];
    this.listed.emit(before);
  }

  #follow() {
    const { link, namesVersion, online } = this.#planet;
    const now = `${namesVersion}/${online}`;
    if (link !== "live" || now === this.#askedAt) return;
    this.#askedAt = now;
    this.refresh().catch(() =>
      setTimeout(() => {
        this.#askedAt = "";
        this.#follow();
      }, RETRY_MS),
    );
  }
}
