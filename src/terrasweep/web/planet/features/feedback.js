/** @import { Point } from "../../kit/grid.js" */
/** @import { Answer } from "../state/live.js" */
/** @import { Renderer } from "../map/renderer.js" */
/** @import { Speaker } from "../../kit/sound/speaker.js" */
/** @import { Move, Planet, Tool } from "../state/planet.js" */
/** @import { Standing } from "../state/player.js" */
import { CHEST, HIDDEN, isMarkedMine, MAX_NUMBER } from "../../kit/codes.js";
import { fromPair } from "../../kit/grid.js";
import { blast, confetti } from "../../kit/paint/effects.js";
import { CLEARED, DEFUSED, FLAG, GOLD, SAFE, WHITE } from "../../kit/paint/palette.js";
import { SCORES, scoreOf } from "../../kit/sound/scores.js";
import { toast } from "../../kit/ui/notices.js";
import { TOOLS } from "../input/belt.js";
import { caption, pings, unveiling, verdict, wave } from "../map/effects.js";
import { explain, explainShared } from "../state/sentences.js";

const PRIZE_CAPTIONS = { kit: "+KIT", hp: "+HP", xp: "+XP" };
/** In cells, for a wave that stands for no radius of the rules. */
const RIPPLE = 2;
const PARTY_WAVE = 24;

/** @type {(code: number) => boolean} */
const isOpenAndSafe = (code) => code <= MAX_NUMBER || code === CHEST;

/** Turns what happens on a planet into sound, effects and sentences. */
export class Feedback {
  /** @type {(Point & { soil: number })[]} */
  #hiddenBeforeSweep = [];
  /** @type {(cell: Point) => number} */
  #codeAt = ({ x, y }) => this.planet.chunks.codeAt(x, y);

  /**
   * @param {Planet} planet
   * @param {Renderer} renderer
   * @param {Speaker} speaker
   */
  constructor(planet, renderer, speaker) {
    this.planet = planet;
    this.renderer = renderer;
    this.speaker = speaker;
  }

  /**
   * A sweep's answer leaves out the floods that it starts, so its wave needs to know what was hidden before.
   * @param {Tool} tool
   * @param {Point} centre
   */
  anticipate(tool, centre) {
    if (tool !== "sweep") return;
    const { chunks, balance } = this.planet;
    const reach = 2 * balance.skills.sweep.radius;
    this.#hiddenBeforeSweep = [];
    for (let y = centre.y - reach; y <= centre.y + reach; y++) {
      for (let x = centre.x - reach; x <= centre.x + reach; x++) {
        if (chunks.codeAt(x, y) !== HIDDEN) continue;
        this.#hiddenBeforeSweep.push({ x, y, soil: this.renderer.looks.soilOf(chunks.regionAt(x, y)) });
      }
    }
  }

  /**
   * @param {Move} move
   * @param {Answer} answer
   */
  answer({ op, cell }, answer) {
    const spot = answer.cell ? fromPair(answer.cell) : cell;
    const sentence = (this.planet.isShared && explainShared(op, answer)) || explain(op, answer);
    if (sentence) toast(sentence);
    this.speaker.play(scoreOf(op, answer, this.#codeAt(spot)));
    for (const effect of this.#effectsOf(op, spot, answer)) this.renderer.effects.play(effect);
  }

  /** @param {string} sentence */
  refusal(sentence) {
    toast(sentence);
    this.speaker.play(SCORES.refusal);
  }

  /**
   * @param {Standing} before
   * @param {Standing} after
   */
  news(before, after) {
    if (after.down_until && after.down_until !== before.down_until) this.speaker.play(SCORES.down);
    if (after.level <= before.level) return;
    const unlocked = Object.entries(this.planet.balance.skills)
      .filter(([, { level }]) => level > before.level && level <= after.level)
      .map(([skill]) => TOOLS[/** @type {Tool} */ (skill)].name);
    toast(`Level ${after.level}!${unlocked.length ? ` Unlocked: ${unlocked.join(", ")}.` : ""}`, "level-up");
    this.speaker.play(SCORES.level);
  }

  recovery() {
    toast("You are back on your feet, with full health.");
    this.speaker.play(SCORES.up);
  }

  /** @param {Point} heart */
  party(heart) {
    this.speaker.play(SCORES.fanfare);
    this.renderer.effects.play(wave(heart, PARTY_WAVE, CLEARED));
    this.renderer.effects.play(confetti());
  }

  /**
   * @param {Move["op"]} op
   * @param {Point} spot
   * @param {Answer} answer
   */
  #effectsOf(op, spot, { result, cell: landing, cells = [], mines = [], proof = [], prize, forced, shielded }) {
    const { radius = 0, shows_seconds: seconds = 0 } = this.planet.balance.skills[op] ?? {};
    switch (result) {
      case "exploded":
        return [...cells.map(fromPair).map(blast), ...(shielded ? [wave(spot, RIPPLE, DEFUSED)] : [])];
      case "wrong_flag":
        return [wave(spot, RIPPLE, FLAG), caption(spot, "NO MINE", FLAG)];
      case "defused":
        return [wave(spot, RIPPLE, DEFUSED), caption(spot, forced ? "FREE" : "DEFUSED", DEFUSED)];
      case "chest":
        return [wave(spot, RIPPLE, GOLD), ...(prize ? [caption(spot, PRIZE_CAPTIONS[prize], GOLD)] : [])];
      case "pulsed": {
        const found = pings(spot, radius, mines.map(fromPair), seconds, (mine) => isMarkedMine(this.#codeAt(mine)));
        return [found, wave(spot, radius, DEFUSED)];
      }
      case "safe":
      case "mined": {
        // Once played, the cell has a number or a flag to show.
        const isSpent = () => (result === "safe" ? isOpenAndSafe : isMarkedMine)(this.#codeAt(spot));
        return [{ ...verdict(spot, result === "safe", proof.map(fromPair), seconds), isSpent }];
      }
      case "swept": {
        const changed = this.#hiddenBeforeSweep.filter((cell) => this.#codeAt(cell) !== HIDDEN);
        return [unveiling(spot, radius, changed), wave(spot, radius, WHITE)];
      }
      case "shielded":
        return [wave(spot, RIPPLE, DEFUSED)];
      default:
        return landing ? [wave(spot, RIPPLE, SAFE)] : [];
    }
  }
}
