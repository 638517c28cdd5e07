// A game played in the browser, which the server checks afterwards from its log.

/** @import { Point } from "../../kit/grid.js" */
/** @import { Action, ClassicGame, GameOp, Rules } from "../../kit/net/wire.js" */
/** @import { Match, MatchListener } from "./match.js" */
/** @import { Choice } from "./settings.js" */
/** @import { Tickets } from "./tickets.js" */
/** @import { Receipt } from "./types.js" */
import { formatCount } from "../../kit/formats.js";
import { sentenceOf } from "../../kit/ui/dom.js";
import { reportStart, submitLog } from "../api.js";
import { Board } from "../rules/board.js";
import { layMines, randomSeed } from "../rules/layout.js";
import { linkToGame, linkToRecording } from "./links.js";
import { NOBODY } from "./match.js";
import { isOver } from "./recording.js";
import { settingsOf } from "./settings.js";
import { whyUnscored } from "./tickets.js";
import { sendWin } from "./unsent.js";

/** A win that takes longer than this to send is worth a warning. */
const SLOW_MS = 2000;

/** @typedef {{ id: string, seed: string, startedAt: number, problem: string }} Deal With a problem, it is unscored. */
/** @typedef {{ deal: Deal | null, actions: Action[], receipt?: Receipt }} SavedInstant */

/**
 * @param {string} id
 * @param {Promise<ClassicGame>} sending Its log.
 * @param {string} link The one to give if the server does not take the game.
 * @returns {Promise<Receipt>}
 */
export const receiptFor = (id, sending, link) =>
  sending.then(
    ({ scored, seconds }) => ({ link: linkToGame(id), problem: "", game: { scored, seconds } }),
    (error) => ({ link, problem: sentenceOf(error) }),
  );

/** @implements {Match} */
export class InstantMatch {
  /** @type {Deal | null} */
  #deal = null;
  /** @type {Action[]} */
  #actions = [];
  /** While the mines are laid the board shows nothing, and a click on it would be blind. */
  #isBlind = false;
  /** @type {Point | null} The cell that they are being laid for. */
  #first = null;
  /** @type {Promise<unknown>} */
  #started = Promise.resolve();
  /** @type {Receipt | undefined} Once the server has answered the log, which is then not sent again. */
  #receipt;
  #logWarning = "";

  /**
   * @param {Choice} choice
   * @param {Rules} rules
   * @param {Tickets} tickets
   * @param {MatchListener} listener
   * @param {SavedInstant | null} saved
   */
  constructor(choice, rules, tickets, listener, saved) {
    this.choice = choice;
    this.rules = rules;
    this.tickets = tickets;
    this.listener = listener;
    this.position = new Board(settingsOf(choice));
    tickets.order(this.position.settings);
    if (saved) this.#waitFor(this.#restore(saved));
  }

  get seconds() {
    return (isOver(this.position) ? this.#lastMs : this.#msNow) / 1000;
  }

  get awaited() {
    return this.#first ? [this.#first] : [];
  }

  get isReady() {
    return this.#deal !== null || this.tickets.isReady;
  }

  get warning() {
    if (isOver(this.position)) return this.#receipt ? "" : this.#logWarning;
    const { problem } = this.#deal ?? this.tickets;
    return problem && `${problem} This game is unscored.`;
  }

  /** @returns {SavedInstant | null} */
  get saved() {
    return this.#actions.length ? { deal: this.#deal, actions: this.#actions, receipt: this.#receipt } : null;
  }

  get #lastMs() {
    return this.#actions.at(-1)?.[3] ?? 0;
  }

  /** By the wall clock, which like the server's runs on through a reload or a sleep. It may be set back, though. */
  get #msNow() {
    return this.#deal ? Math.max(Date.now() - this.#deal.startedAt, this.#lastMs) : 0;
  }

  /**
   * @param {GameOp} op
   * @param {Point} cell
   */
  play(op, cell) {
    if (isOver(this.position) || this.#isBlind) return;
    if (this.#actions.length >= this.rules.most_actions) {
      return this.listener.refusal(`A game takes at most ${formatCount(this.rules.most_actions)} moves.`);
    }
    if (this.position.needsMines(op, cell.x, cell.y)) this.#waitFor(this.#begin(cell));
    else this.#apply([op, cell.x, cell.y, this.#msNow]);
    this.listener.change();
  }

  close() {
    this.listener = NOBODY;
  }

  /** @param {Promise<void>} laying */
  async #waitFor(laying) {
    this.#isBlind = true;
    try {
      await laying;
    } catch (error) {
      this.listener.refusal(sentenceOf(error));
    }
    [this.#isBlind, this.#first] = [false, null];
    this.listener.change();
  }

  /** @param {Point} cell */
  async #begin(cell) {
    this.#first = cell;
    const { ticket, problem } = await this.tickets.peek();
    const seed = ticket?.seed ?? randomSeed();
    const mines = await layMines(this.position.settings, seed, cell.x, cell.y);
    // The next game may have taken the same ticket by now.
    if (this.listener === NOBODY) return;
    const deal = { id: ticket?.id ?? "", seed, startedAt: Date.now(), problem };
    this.#deal = deal;
    if (ticket) {
      this.#started = reportStart(ticket.id, cell).catch((error) => {
        deal.problem = whyUnscored(error);
        this.listener.change();
      });
      this.tickets.spend(ticket);
    }
    this.position.lay(mines);
    this.#apply(["reveal", cell.x, cell.y, 0]);
  }

  /** @param {SavedInstant} saved */
  async #restore({ deal, actions, receipt }) {
    // At once, so that another reload meanwhile saves the same game.
    [this.#deal, this.#actions, this.#receipt] = [deal, actions, receipt];
    const board = new Board(this.position.settings);
    for (const [op, x, y] of actions) {
      if (deal && board.needsMines(op, x, y)) board.lay(await layMines(board.settings, deal.seed, x, y));
      board.play(op, x, y);
    }
    this.position = board;
    this.#endIfOver();
  }

  /** @param {Action} action */
  #apply(action) {
    const [op, x, y] = action;
    this.#actions.push(action);
    this.position.play(op, x, y);
    this.#endIfOver();
  }

  #endIfOver() {
    const { settings, mines } = this.position;
    if (!isOver(this.position) || !mines || !this.#deal) return;
    const recording = { settings, mines, actions: this.#actions };
    const link = linkToRecording(recording);
    const receipt = this.#receipt ? Promise.resolve(this.#receipt) : this.#submit(this.#deal, link);
    this.listener.change();
    this.listener.end({
      key: this.#deal.seed,
      seconds: this.seconds,
      clicks: this.#actions.length,
      link,
      receipt,
      recording: async () => recording,
    });
  }

  /**
   * @param {Deal} deal
   * @param {string} link One that holds the whole game.
   * @returns {Promise<Receipt>}
   */
  async #submit(deal, link) {
    const { id, seed: key } = deal;
    const started = this.#started.then(() => {
      if (deal.problem) throw new Error(deal.problem);
    });
    const [{ choice }, actions] = [this, this.#actions];
    /** @param {string} sentence */
    const warn = (sentence) => {
      this.#logWarning = sentence;
      this.listener.change();
    };
    /** @param {Error} error */
    const onDelay = ({ message }) =>
      warn(`${message} Your win will be sent again, and its clock runs until it arrives.`);
    const isWon = this.position.status === "won";
    if (isWon) setTimeout(() => warn(this.#logWarning || "Your win is still being sent."), SLOW_MS);
    const sending = isWon
      ? sendWin({ id, key, choice, actions }, onDelay, started)
      : started.then(() => submitLog(id, { status: "lost", actions }));
    this.#receipt = await receiptFor(id, sending, link);
    this.listener.change();
    return this.#receipt;
  }
}
