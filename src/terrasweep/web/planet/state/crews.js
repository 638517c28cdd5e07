// The planet's crews: how they stand, where they are stuck, and what levels give them.

/** @import { Point, Size } from "../../kit/grid.js" */
/** @import { CrewBalance, CrewPage, CrewRank, CrewReport, Tick } from "../../kit/net/wire.js" */
/** @import { Knot } from "./knots.js" */
/** @import { Move } from "./moves.js" */
import { Emitter } from "../../kit/events.js";
import { UnreachableError } from "../../kit/net/api.js";
import { Knots } from "./knots.js";

const RETRY_MS = 2000;
/** A knot that goes this soon after a move, and this near to it, was untied by it. */
const UNTYING = { ms: 5000, cells: 12 };

/** @type {CrewReport} */
const NO_CREWS = { count: 0, level: 1, goal: null, working: [], knots: 0, banked_seconds: 0, waits_for: null };

/** @type {Record<CrewRank["abilities"][number], { name: string, does: string }>} */
export const ABILITIES = {
  boats: { name: "boats", does: "Boats take crews across water." },
  pockets: { name: "free guesses", does: "Crews take a closed pocket's free guess." },
  pairs: { name: "pair logic", does: "Crews read two numbers together." },
};

/** @type {(before: CrewRank, after: CrewRank) => { name: string, does: string }[]} */
export const abilitiesBetween = (before, after) =>
  after.abilities.filter((ability) => !before.abilities.includes(ability)).map((ability) => ABILITIES[ability]);

/** @type {(before: CrewRank, after: CrewRank) => string[]} Such as "boats" and "faster crews". */
export function gainsBetween(before, after) {
  const more = after.crews - before.crews;
  return [
    ...abilitiesBetween(before, after).map(({ name }) => name),
    ...(more > 0 ? [more === 1 ? "another crew" : `${more} more crews`] : []),
    ...(after.cells_a_second > before.cells_a_second ? ["faster crews"] : []),
  ];
}

export class Crews {
  report = NO_CREWS;
  /** @type {Emitter<[before: CrewReport, isNews: boolean]>} What the page finds as it opens is no news. */
  reported = new Emitter();
  /** @type {Emitter<[order: Move]>} The server has taken an order. */
  ordered = new Emitter();
  /** @type {Emitter<[knot: Knot]>} The player's move has let logic go on there. */
  untiedByHand = new Emitter();
  /** @type {Set<number>} The districts in which the page has seen a crew or a knot. */
  taken = new Set();
  /** @type {Pick<Tick, "crews" | "knots">[] | null} The ticks that have come while the page asks how the crews stand. */
  #inbox = null;
  /** @type {{ cell: Point, at: number } | null} */
  #lastMove = null;
  #hasCaughtUp = false;
  #retry = 0;
  #fetchPage;

  /**
   * @param {Size} grid
   * @param {CrewBalance} balance
   * @param {(() => Promise<CrewPage>) | null} fetchPage Null where there can be no crews.
   */
  constructor(grid, balance, fetchPage) {
    this.balance = balance;
    this.knots = new Knots(grid);
    this.#fetchPage = fetchPage;
    this.knots.untied.on((knots) => {
      const move = this.#lastMove;
      if (!move || Date.now() - move.at > UNTYING.ms) return;
      const knot = knots.find((each) => this.knots.distance(each, move.cell) <= UNTYING.cells);
      if (knot) this.untiedByHand.emit(knot);
    });
  }

  /** Whether they have been put to work, so that ground can be cleared with no move of the player's. */
  get areOut() {
    return this.report.goal !== null || this.taken.size > 0;
  }

  get rank() {
    return this.rankAt(this.report.level);
  }

  get nextRank() {
    return this.balance.ranks.find(({ level }) => level > this.report.level);
  }

  /** @param {number} level */
  rankAt(level) {
    return this.balance.ranks.findLast((rank) => rank.level <= level) ?? this.balance.ranks[0];
  }

  /** @param {number} district */
  areIn(district) {
    return this.report.working.some(([id]) => id === district);
  }

  /** @param {Point} cell Where the player has made a move. */
  notePlay(cell) {
    this.#lastMove = { cell, at: Date.now() };
  }

  /** Learns how they stand, as the socket opens. */
  async catchUp() {
    if (!this.#fetchPage) return;
    clearTimeout(this.#retry);
    /** @type {Pick<Tick, "crews" | "knots">[]} */
    const inbox = [];
    this.#inbox = inbox;
    const page = await this.#fetchPage().catch((error) => {
      if (this.#inbox !== inbox || !(error instanceof UnreachableError || error.retryMs)) return;
      this.#retry = setTimeout(() => this.catchUp(), error.retryMs || RETRY_MS);
    });
    if (this.#inbox !== inbox) return;
    this.#inbox = null;
    if (!page) return;
    // The answer may be older than those ticks. Where it is newer, a later tick says the same again.
    const knots = [...page.knots, ...inbox.flatMap((tick) => tick.knots ?? [])];
    for (const [district] of knots) this.taken.add(district);
    this.knots.reset(knots);
    this.#take(inbox.findLast((tick) => tick.crews)?.crews ?? page.crews);
    this.#hasCaughtUp = true;
  }

  /** @param {Pick<Tick, "crews" | "knots">} tick */
  advance({ crews, knots = [] }) {
    this.#inbox?.push({ crews, knots });
    for (const [district] of knots) this.taken.add(district);
    this.knots.merge(knots);
    if (crews) this.#take(crews);
  }

  /** @param {CrewReport} report */
  #take(report) {
    const before = this.report;
    this.report = report;
    for (const [district] of report.working) this.taken.add(district);
    this.reported.emit(before, this.#hasCaughtUp);
  }
}
