// Keeps the next instant game's seed at hand, so that not even a first click needs the server.

/** @import { Setup, Ticket } from "../../kit/net/wire.js" */
import { Emitter } from "../../kit/events.js";
import { hasStatus, UnreachableError } from "../../kit/net/api.js";
import { jittered } from "../../kit/timing.js";
import { sentenceOf } from "../../kit/ui/dom.js";
import { fetchTicket } from "../api.js";
import { areSameSettings } from "./settings.js";

/** A click that beats its ticket would rather wait this long, off the clock, than go unscored. */
const PATIENCE_MS = 4000;
const [FIRST_RETRY_MS, LONGEST_RETRY_MS] = [1000, 30_000];
/** While the server is away, so that the page soon stops saying so once it is back. */
const LONGEST_AWAY_RETRY_MS = 2000;
const LATE = "The server's seed did not arrive in time.";

/** @type {(error: unknown) => string} Why a game began without the server, in words that stay true once that has passed. */
export function whyUnscored(error) {
  if (error instanceof UnreachableError) return "The server was away when this game began.";
  return hasStatus(error, 429) ? "The server was limiting requests when this game began." : sentenceOf(error);
}

/** @typedef {{ settings: Setup, ticket: Ticket | null, error: unknown, arrival?: Promise<unknown> }} Order */

export class Tickets {
  /** @type {Order | null} */
  #order = null;
  changed = new Emitter();

  /** Why there is no ticket, or "" if one is here or on its way. */
  get problem() {
    return this.#order?.error ? sentenceOf(this.#order.error) : "";
  }

  get isReady() {
    return Boolean(this.#order?.ticket);
  }

  /** @param {Setup} settings */
  order(settings) {
    if (this.#order && areSameSettings(this.#order.settings, settings) && !this.problem) return;
    this.#order = { settings, ticket: null, error: null };
    this.#order.arrival = this.#fetch(this.#order, FIRST_RETRY_MS);
  }

  /**
   * @param {Order} order
   * @param {number} retryMs
   */
  async #fetch(order, retryMs) {
    if (order !== this.#order) return;
    try {
      [order.ticket, order.error] = [await fetchTicket(order.settings), null];
    } catch (error) {
      order.error = error;
      const longestMs = error instanceof UnreachableError ? LONGEST_AWAY_RETRY_MS : LONGEST_RETRY_MS;
      setTimeout(() => this.#fetch(order, Math.min(2 * retryMs, longestMs)), jittered(retryMs));
    }
    this.changed.emit();
  }

  /** @returns {Promise<{ ticket: Ticket | null, problem: string }>} The ticket stays until it is spent. */
  async peek() {
    const order = this.#order;
    if (order && !order.ticket && !order.error) {
      await Promise.race([order.arrival, new Promise((giveUp) => setTimeout(giveUp, PATIENCE_MS))]);
    }
    return {
      ticket: order?.ticket ?? null,
      problem: order?.ticket ? "" : order?.error ? whyUnscored(order.error) : LATE,
    };
  }

  /** @param {Ticket} ticket */
  spend(ticket) {
    if (this.#order?.ticket !== ticket) return;
    const { settings } = this.#order;
    this.#order = null;
    this.order(settings);
  }
}
