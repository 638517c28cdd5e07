// Tells how games have ended: on the result card, in the top tens, and in a toast if the player has moved on.

/** @import { Rules } from "../../kit/net/wire.js" */
/** @import { Ending, Match } from "../game/match.js" */
/** @import { Best } from "../game/records.js" */
/** @import { Receipt } from "../game/types.js" */
/** @import { UnsentWin } from "../game/unsent.js" */
/** @import { Result } from "./result.js" */
/** @import { TopTens } from "./top-tens.js" */
import { Emitter } from "../../kit/events.js";
import { formatList } from "../../kit/formats.js";
import { announce, toast } from "../../kit/ui/notices.js";
import { receiptFor } from "../game/instant.js";
import { describeScoring, formatSeconds, measure, whyNoRecord } from "../game/measures.js";
import { noteWin, relinkWin, stillBest } from "../game/records.js";
import { sendWin } from "../game/unsent.js";
import { inTheme } from "./sentences.js";

const BEST_NAMES = { time: "time", speed: "3BV/s", efficiency: "efficiency" };

/** @type {(bests: Best[]) => string} */
const praiseFor = (bests) =>
  bests.length ? `Your best ${formatList(bests.map((best) => BEST_NAMES[best]))} on this size.` : "";

/** @type {(receipt: Receipt, played: number) => string} Why a win was not scored as it was played, or "". */
const newsOf = ({ problem, game }, played) =>
  problem ? `Unscored. ${problem}` : game ? describeScoring(game, played) : "";

export class Endings {
  /** @type {Best[] | undefined} Those that the game on the board has set, once it is over. */
  bests;
  changed = new Emitter();
  /** @type {string | null} The key of the game on the card. */
  #shown = null;
  /** @type {Set<string>} The keys of the wins that are on their way to the server. */
  #sending = new Set();

  /**
   * @param {Result} result
   * @param {TopTens} topTens
   * @param {Rules} rules
   */
  constructor(result, topTens, rules) {
    this.result = result;
    this.topTens = topTens;
    this.rules = rules;
  }

  get warning() {
    return [...this.#sending].some((key) => key !== this.#shown) ? "Your last win is still being sent." : "";
  }

  /** For a new game. */
  clear() {
    [this.#shown, this.bests] = [null, undefined];
    this.result.hide();
  }

  /**
   * @param {Match} match
   * @param {Ending} ending
   */
  async show({ choice, position }, ending) {
    const [{ result, rules }, { key, seconds, clicks }] = [this, ending];
    const measures = measure(position, seconds, clicks, rules);
    const { isWon } = measures;
    const noRecord = isWon ? whyNoRecord(choice, measures, rules) : "";
    // The browser's own record does not wait for a server that may be slow, or a tab that may close.
    if (this.bests) this.bests = stillBest(choice, measures, this.bests);
    else this.bests = isWon && !noRecord ? noteWin(choice, measures, ending) : [];
    const praise = praiseFor(this.bests);
    this.#shown = key;
    result.show(measures);
    result.setBests(this.bests);
    result.setNote(praise, noRecord, isWon ? "Sending your win to the server…" : "");
    result.bringIntoView();
    announce(isWon ? `Cleared in ${formatSeconds(seconds)}.` : inTheme("A mine went off. N starts a new game."));
    this.topTens.showOwn();
    if (!isWon) result.explainLoss(ending.recording, position);

    const receipt = await (isWon ? this.#follow({ key, choice }, ending.receipt) : ending.receipt);
    const { link, problem, game } = receipt;
    const news = isWon && (problem || !noRecord) ? newsOf(receipt, seconds) : "";
    if (this.#shown !== key) return news && toast(`Your last win: ${news}`);
    const isUnscored = news !== "" && !game?.scored;
    const isLate = !isUnscored && news !== "";
    if (isLate) result.show(measure(position, game?.seconds ?? seconds, clicks, rules));
    if (isUnscored) result.setScore(null);
    result.setLink(link, false);
    result.setNote(isLate ? "" : praise, news, noRecord);
  }

  /** @param {UnsentWin} win One that an earlier page left. */
  async sendAgain(win) {
    const sending = sendWin(win, () => {});
    const receipt = await this.#follow(win, receiptFor(win.id, sending, ""));
    const news = newsOf(receipt, (win.actions.at(-1)?.[3] ?? 0) / 1000);
    if (news) toast(`Your last win: ${news}`);
  }

  /**
   * Waits for a win's receipt, and brings the top tens up to date.
   * @param {Pick<UnsentWin, "key" | "choice">} win
   * @param {Promise<Receipt>} arrival
   */
  async #follow({ key, choice }, arrival) {
    this.#sending.add(key);
    const receipt = await arrival;
    this.#sending.delete(key);
    if (receipt.game) relinkWin(choice, { key, link: receipt.link });
    this.topTens.show();
    this.changed.emit();
    return receipt;
  }
}
