// Where a player sits at a match: its board, its clock and its input. Classic and races each put their own around it.

/** @import { Ending, Match, MatchListener } from "./game/match.js" */
import { Emitter } from "../kit/events.js";
import { counted } from "../kit/formats.js";
import { SCORES } from "../kit/sound/scores.js";
import { byId, setText } from "../kit/ui/dom.js";
import { announce, toast } from "../kit/ui/notices.js";
import { keepFocusOn } from "../kit/ui/screen.js";
import { isSameSize } from "./game/settings.js";
import { GameView } from "./game-view.js";
import { BoardClicks } from "./input/clicks.js";
import { bindControls } from "./input/controls.js";
import { Cursor } from "./input/cursor.js";

/** @typedef {(listener: MatchListener) => Match} StartMatch */

export class Seat {
  /** The match has been shown anew. */
  updated = new Emitter();
  /** A new warning shows. On an upright phone it pushes the result off the screen. */
  warned = new Emitter();
  /** @type {Emitter<[ending: Ending]>} */
  ended = new Emitter();
  /** What to warn of while the match has no warning. */
  otherWarning = () => "";
  /** @type {MatchListener} */
  #listener = {
    change: () => this.update(),
    end: (ending) => this.ended.emit(ending),
    refusal: (sentence) => {
      toast(sentence);
      this.view.speaker.play(SCORES.refusal);
    },
  };
  #input = new BoardClicks(() => this.match);
  #cursor;
  #tick = 0;

  /** @param {StartMatch} start */
  constructor(start) {
    /** @type {Match} */
    this.match = start(this.#listener);
    this.view = new GameView(this.match.position);
    this.#cursor = new Cursor(this.view);
    this.keys = { ...this.view.keys, ...bindControls(this.view, this.#cursor, this.#input) };
    this.#input.pressChanged.on(this.#listener.change);
    const buttons = ".dashboard, .footing, #sizes, #modes, #open-options, #show-odds, #copy-link, #mute, #open-help";
    keepFocusOn(this.view.viewport.canvas, buttons);
  }

  /** @param {StartMatch} start The match that takes this one's place. */
  replace(start) {
    const { choice } = this.match;
    this.match.close();
    this.#input.forget();
    this.match = start(this.#listener);
    if (!isSameSize(choice, this.match.choice)) this.#cursor.hide();
    this.update();
    announce("New game.");
  }

  update() {
    // What comes back after a reload is no move, and makes no sound.
    const [{ match, view }, { hasPlayed: isMove, pressed }] = [this, this.#input];
    const opened = view.show(match.position, { isMove, pressed, awaited: match.awaited });
    if (opened !== null && this.#cursor.cell) {
      if (opened > 1) announce(`${counted(opened, "cell")} opened.`);
      this.#cursor.speak();
    }
    this.#warn(match.warning || this.otherWarning());
    view.viewport.canvas.toggleAttribute("data-ready", match.isReady);
    this.#runClock();
    this.updated.emit();
  }

  /** @param {string} sentence */
  #warn(sentence) {
    const isNew = sentence && sentence !== byId("warning", HTMLElement).textContent;
    setText("warning", sentence);
    if (isNew) this.warned.emit();
  }

  #runClock() {
    clearTimeout(this.#tick);
    const { seconds } = this.match;
    this.view.dashboard.showTime(seconds);
    if (this.view.position.status !== "playing") return;
    this.#tick = window.setTimeout(() => this.#runClock(), 1000 * (1 - (seconds % 1)));
  }
}
