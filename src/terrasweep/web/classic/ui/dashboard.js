// The mine counter, the face and the timer.

/** @import { Position } from "../game/types.js" */
import { contextOf } from "../../kit/paint/canvas.js";
import { themeChanged } from "../../kit/paint/themes.js";
import { byId, setAttribute } from "../../kit/ui/dom.js";
import { minesLeft } from "../game/position.js";
import { showCount } from "../view/counter.js";
import { drawFace } from "../view/faces.js";
import { inTheme } from "./sentences.js";

export class Dashboard {
  #face = contextOf(byId("face", HTMLCanvasElement));
  /** @type {import("../view/faces.js").Mood} */
  #mood = "calm";

  constructor() {
    const showTheme = () => {
      drawFace(this.#face, this.#mood);
      setAttribute(byId("mines-left", HTMLElement), "aria-label", inTheme("Mines left"));
    };
    themeChanged.on(showTheme);
    showTheme();
  }

  /**
   * @param {Position} position
   * @param {boolean} isPressing
   */
  show(position, isPressing) {
    const { status } = position;
    showCount(byId("mines-left", HTMLElement), minesLeft(position));
    this.#mood = status === "won" || status === "lost" ? status : isPressing ? "tense" : "calm";
    this.#face.canvas.dataset.mood = this.#mood;
    drawFace(this.#face, this.#mood);
  }

  /** @param {number} seconds */
  showTime(seconds) {
    showCount(byId("timer", HTMLElement), Math.min(Math.floor(seconds), 9999));
  }
}
