/** @import { Point } from "../core/grid.js" */
/** @import { Answer } from "../net/live.js" */
/** @import { Renderer } from "../render/renderer.js" */
/** @import { Speaker } from "../sound/speaker.js" */
/** @import { Move, Planet, Tool } from "../state/planet.js" */
/** @import { Standing } from "../state/player.js" */
import { fromPair } from "../core/grid.js";
import { TOOLS } from "../input/belt.js";
import { CLEARED, DEFUSED, GOLD, SAFE, TURFS, WHITE } from "../render/palette.js";
import { blast, caption, confetti, pings, unveiling, verdict, wave } from "../render/spectacles.js";
import { SCORES, scoreOf } from "../sound/scores.js";
import { toast } from "../ui/notices.js";
import { explain } from "../ui/sentences.js";

const PRIZE_CAPTIONS = { kit: "+KIT", hp: "+HP", xp: "+XP" };
/** In cells, for a wave that stands for no radius of the rules. */
const RIPPLE = 2;
const PARTY_WAVE = 24;

/** Turns what happens on a planet into sound, effects and sentences. */
export class Feedback {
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
   * @param {Move} move
   * @param {Answer} answer
   */
  answer({ op, cell }, answer) {
    const spot = answer.cell ? fromPair(answer.cell) : cell;
    const sentence = explain(op, answer);
    if (sentence) toast(sentence);
    const code = this.planet.chunks.codeAt(spot.x, spot.y);
    this.speaker.play(scoreOf(op, answer, code));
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
  #effectsOf(op, spot, { result, cells = [], mines = [], proof = [], prize, forced, shielded }) {
    const { radius = 0, shows_seconds: seconds = 0 } = this.planet.balance.skills[op] ?? {};
    switch (result) {
      case "exploded":
        return [...cells.map(fromPair).map(blast), ...(shielded ? [wave(spot, RIPPLE, DEFUSED)] : [])];
      case "defused":
        return [wave(spot, RIPPLE, DEFUSED), caption(spot, forced ? "FREE" : "DEFUSED", DEFUSED)];
      case "chest":
        return [wave(spot, RIPPLE, GOLD), ...(prize ? [caption(spot, PRIZE_CAPTIONS[prize], GOLD)] : [])];
      case "pulsed":
        return [pings(spot, radius, mines.map(fromPair), seconds), wave(spot, radius, DEFUSED)];
      case "safe":
      case "mined":
        return [verdict(spot, result === "safe", proof.map(fromPair), seconds)];
      case "swept": {
        const { looks, planet } = this.renderer;
        const covered = cells.map(([x, y]) => ({ x, y, turf: TURFS[looks.soilOf(planet.chunks.regionAt(x, y))] }));
        return [unveiling(spot, radius, covered), wave(spot, radius, WHITE)];
      }
      case "shielded":
        return [wave(spot, RIPPLE, DEFUSED)];
      default:
        return op === "drop" && result === "revealed" ? [wave(spot, RIPPLE, SAFE)] : [];
    }
  }
}
