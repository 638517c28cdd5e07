// What playing and watching a replay share: the board, its dashboard and its sounds.

/** @import { Point } from "../kit/grid.js" */
/** @import { Bindings } from "../kit/input/keys.js" */
/** @import { Hindsight } from "./game/hindsight.js" */
/** @import { Position } from "./game/types.js" */
import { Speaker } from "../kit/sound/speaker.js";
import { addSheet, byId, onClick, setText } from "../kit/ui/dom.js";
import { muteButton } from "../kit/ui/mute.js";
import { onScreenChange } from "../kit/ui/screen.js";
import { feedbackFor } from "./feedback.js";
import { Dashboard } from "./ui/dashboard.js";
import { describeOdds } from "./ui/sentences.js";
import { BoardPainter } from "./view/painter.js";
import { Viewport } from "./view/viewport.js";

const ZOOM_STEP = 1.15;

export class GameView {
  viewport = new Viewport();
  painter = new BoardPainter(this.viewport);
  dashboard = new Dashboard();
  speaker = new Speaker();
  /** @type {Hindsight | null} Set while the odds show. */
  hindsight = null;
  /** @type {Uint8Array} A copy, since a position may be changed in place. */
  #codesShown;

  /** @param {Position} position */
  constructor(position) {
    this.position = position;
    this.#codesShown = position.codes.slice();
    const help = addSheet(byId("help", HTMLDialogElement));
    const mute = muteButton(this.speaker);
    byId("open-help", HTMLElement).before(mute);
    const zoomIn = () => this.viewport.zoomAround(ZOOM_STEP);
    const zoomOut = () => this.viewport.zoomAround(1 / ZOOM_STEP);
    /** @type {Bindings} */
    this.keys = {
      "+": zoomIn,
      "=": zoomIn,
      "-": zoomOut,
      0: () => this.viewport.fit(),
      m: () => mute.click(),
      h: () => help.showModal(),
      "?": () => help.showModal(),
    };
    onClick("open-help", () => help.showModal());
    onClick("zoom-in", zoomIn);
    onClick("zoom-out", zoomOut);
    // They move with the board's edge, and the board can grow under a pointer that is about to press again.
    for (const id of ["zoom-in", "zoom-out"]) byId(id, HTMLElement).toggleAttribute("data-repeats");
    onClick("zoom-fit", () => this.viewport.fit());
    onScreenChange(() => this.viewport.layOut());
  }

  /**
   * Returns how many cells have opened since the last position, or null if none has changed.
   * @param {Position} position
   * @param {{ isMove: boolean, pressed?: Point[], awaited?: Point[] }} how Only a move makes a sound.
   */
  show(position, { isMove, pressed = [], awaited = [] }) {
    const feedback = isMove ? feedbackFor(this.#codesShown, position) : null;
    [this.position, this.#codesShown] = [position, position.codes.slice()];
    this.painter.show(position, [...pressed, ...awaited], this.hindsight);
    this.dashboard.show(position, pressed.length + awaited.length > 0);
    this.viewport.canvas.dataset.status = position.status;
    if (!feedback) return null;
    this.speaker.play(feedback.score);
    for (const effect of feedback.effects) this.painter.effects.play(effect);
    return feedback.opened;
  }

  /** @param {Hindsight | null} hindsight */
  showOdds(hindsight) {
    this.hindsight = hindsight;
    this.pointAt(null);
    this.show(this.position, { isMove: false });
  }

  /** @param {Point | null} cell Gets a frame. */
  mark(cell) {
    this.painter.cursor = cell;
    this.painter.repaint();
  }

  /** @param {Point | null} cell Has its odds spelt out, while they show. */
  pointAt(cell) {
    setText(
      "cell-odds",
      (cell && describeOdds(this.hindsight, cell)) || (this.hindsight ? "Percentages, just before the last move." : ""),
    );
  }
}
