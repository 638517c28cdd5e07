// The card for a finished game: its figures, what the numbers could have told, and its replay.

/** @import { GameView } from "../game-view.js" */
/** @import { Hindsight } from "../game/hindsight.js" */
/** @import { Measures } from "../game/measures.js" */
/** @import { Position, Recording } from "../game/types.js" */
import { EXPLODED } from "../../kit/codes.js";
import { Emitter } from "../../kit/events.js";
import { formatCount } from "../../kit/formats.js";
import { themeChanged } from "../../kit/paint/themes.js";
import { byId, onClick, partOf, sentenceOf, setAttribute, setShown, setText } from "../../kit/ui/dom.js";
import { announce } from "../../kit/ui/notices.js";
import { shareLink } from "../../kit/ui/share.js";
import { keepAsking } from "../api.js";
import { lookBack, verdictOf } from "../game/hindsight.js";
import { formatEfficiency, formatSeconds, formatSpeed } from "../game/measures.js";
import { cellOf } from "../game/position.js";
import { inTheme } from "./sentences.js";

export class Result {
  /** Just before the odds show. */
  oddsAsked = new Emitter();
  #card = byId("result", HTMLElement);
  #link = byId("watch", HTMLAnchorElement);
  /** @type {Hindsight | null} */
  #hindsight = null;
  #verdict = "";
  /** Counts the cards shown, so that a late answer about one is not written on the next. */
  #serial = 0;

  /** @param {GameView} view */
  constructor(view) {
    this.view = view;
    onClick("show-odds", () => this.toggleOdds());
    onClick("copy-link", () =>
      shareLink(this.#link.href, {
        copied: "A link to the replay is copied.",
        failed: "The link could not be copied. Open the replay, and copy its address.",
      }),
    );
    themeChanged.on(() => this.#say(this.#verdict));
  }

  hide() {
    this.#setShown(false);
  }

  /** @param {Measures} measures */
  show({ isWon, seconds, clicks, bbbv, solved, speed, efficiency, score }) {
    this.#card.dataset.outcome = isWon ? "won" : "lost";
    setText("result-title", isWon ? "Cleared!" : "Boom!");
    setText("result-time", formatSeconds(seconds));
    setText("result-bbbv", solved < bbbv ? `${solved}/${bbbv}` : String(bbbv));
    setText("result-speed", formatSpeed(speed));
    setText("result-clicks", formatCount(clicks));
    setText("result-efficiency", formatEfficiency(efficiency));
    this.setScore(score);
    this.setNote();
    this.setBests([]);
    this.#say("");
    for (const id of ["show-odds", "watch", "copy-link"]) setShown(id, false);
    this.#setShown(true);
  }

  /** Scrolls the page no further than it takes to show the card's headline. */
  bringIntoView() {
    if (!this.#card.hidden) partOf(this.#card, "header").scrollIntoView({ block: "nearest" });
  }

  /** @param {number | null} score */
  setScore(score) {
    setText("result-score", score === null ? "–" : formatCount(score));
  }

  /** @param {string[]} sentences Some may be empty. */
  setNote(...sentences) {
    setText("result-note", sentences.filter(Boolean).join(" "));
  }

  /** @param {string[]} bests The figures that are personal bests. */
  setBests(bests) {
    for (const figure of ["time", "speed", "efficiency"]) {
      byId(`result-${figure}`, HTMLElement).classList.toggle("best", bests.includes(figure));
    }
  }

  /**
   * @param {string} link
   * @param {boolean} isOpen Whether this page is that replay.
   */
  setLink(link, isOpen) {
    this.#link.href = link;
    setShown("watch", !isOpen);
    setShown("copy-link", true);
  }

  /**
   * @param {() => Promise<Recording>} recording
   * @param {Position} end
   */
  async explainLoss(recording, end) {
    const serial = this.#serial;
    const isWanted = () => serial === this.#serial;
    try {
      const recorded = await keepAsking(
        recording,
        ({ message }) => this.#say(`The odds will follow. ${message}`),
        isWanted,
      );
      // The loss is painted first: the odds of a tangled position take a moment.
      await new Promise((resume) => requestAnimationFrame(() => setTimeout(resume)));
      if (!isWanted()) return;
      this.#hindsight = lookBack(recorded, end);
      this.#say(verdictOf(this.#hindsight));
      announce(inTheme(this.#verdict));
      setShown("show-odds", this.#hindsight.odds !== null);
    } catch (error) {
      if (isWanted()) this.#say(`There are no odds to show. ${sentenceOf(error)}`);
    }
  }

  toggleOdds() {
    if (this.view.hindsight) return this.hideOdds();
    if (!this.#hindsight?.odds) return;
    this.oddsAsked.emit();
    this.view.showOdds(this.#hindsight);
    setAttribute(byId("show-odds", HTMLElement), "aria-pressed", true);
    byId("console", HTMLElement).scrollIntoView({ block: "nearest" });
  }

  hideOdds() {
    if (this.view.hindsight) this.view.showOdds(null);
    setAttribute(byId("show-odds", HTMLElement), "aria-pressed", false);
  }

  /** @param {boolean} isShown */
  #setShown(isShown) {
    const [stage, { viewport }] = [byId("stage", HTMLElement), this.view];
    const { clientWidth } = stage;
    this.#serial++;
    this.#card.hidden = !isShown;
    this.#hindsight = null;
    this.hideOdds();
    // On a phone held sideways, the card takes a part of the board's room.
    if (stage.clientWidth === clientWidth) return;
    viewport.layOut();
    const { codes, settings } = this.view.position;
    if (isShown && codes.includes(EXPLODED)) viewport.bringIntoView(cellOf(settings, codes.indexOf(EXPLODED)));
  }

  /** @param {string} verdict */
  #say(verdict) {
    this.#verdict = verdict;
    setText("verdict", inTheme(verdict));
  }
}
