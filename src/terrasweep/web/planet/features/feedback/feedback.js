// Shows what came of a move: a sentence, and effects on the map.

/** @import { Point } from "../../../kit/grid.js" */
/** @import { Answer, Op } from "../../../kit/net/wire.js" */
/** @import { Scene } from "../../scene.js" */
import { HIDDEN, isMarkedMine, isOpenAndSafe } from "../../../kit/codes.js";
import { fromPair } from "../../../kit/grid.js";
import { blast } from "../../../kit/paint/effects.js";
import { DEFUSED, FLAG, GOLD, SAFE, WHITE } from "../../../kit/paint/palette.js";
import { colourOf } from "../../../kit/paint/pixels.js";
import { toast } from "../../../kit/ui/notices.js";
import { wave } from "../../map/wave.js";
import { caption, pings, unveiling, verdict } from "./effects.js";
import { explain, explainByRules, explainMissedLanding } from "./sentences.js";

/** @type {Record<string, string>} */
const PRIZE_CAPTIONS = { kit: "+KIT", hp: "+HP", xp: "+XP" };
/** In cells, for a wave that stands for no radius of the rules. */
const RIPPLE = 2;

/** @param {Scene} scene */
export function mount({ planet, rules, renderer, toolbox }) {
  const { chunks, balance, codeAt } = planet;
  /** @type {(Point & { look: number, colour: string })[]} A sweep's answer leaves out the floods that it starts, so this finds them. */
  let hiddenBeforeSweep = [];

  toolbox.used.on((tool, centre) => {
    if (tool !== "sweep") return;
    const reach = 2 * balance.skills.sweep.radius;
    hiddenBeforeSweep = [];
    for (let y = centre.y - reach; y <= centre.y + reach; y++) {
      for (let x = centre.x - reach; x <= centre.x + reach; x++) {
        if (chunks.codeAt(x, y) !== HIDDEN) continue;
        hiddenBeforeSweep.push({ x, y, look: renderer.looks.at(x, y), colour: colourOf(renderer.looks.tint) });
      }
    }
  });
  planet.answered.on(({ op }, answer, spot) => {
    const sentence = explainByRules(op, answer, rules) || explain(op, answer);
    // A landing that clears its district leaves nothing to warn of.
    const isMoot = op === "land" && planet.districts.cleared.has(planet.districts.numberAt(spot) ?? 0);
    if (sentence && !isMoot) toast(sentence);
    for (const effect of effectsOf(op, spot, answer)) renderer.effects.play(effect);
  });
  planet.refused.on(toast);
  planet.landings.missed.on((district) =>
    toast(explainMissedLanding(district, rules.landsNewcomers && planet.isFirstDig)),
  );

  /**
   * @param {Op} op
   * @param {Point} spot
   * @param {Answer} answer
   */
  function effectsOf(op, spot, { result, cell: landing, cells = [], mines = [], proof = [], prize, forced, shielded }) {
    const { radius = 0, shows_seconds: seconds = 0 } = balance.skills[op] ?? {};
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
        const found = pings(spot, radius, mines.map(fromPair), seconds, (mine) => isMarkedMine(codeAt(mine)));
        return [found, wave(spot, radius, DEFUSED)];
      }
      case "safe":
      case "mined": {
        // Once played, the cell has a number or a flag to show.
        const isSpent = () => (result === "safe" ? isOpenAndSafe : isMarkedMine)(codeAt(spot));
        return [{ ...verdict(spot, result === "safe", proof.map(fromPair), seconds), isSpent }];
      }
      case "swept": {
        const changed = hiddenBeforeSweep.filter((cell) => codeAt(cell) !== HIDDEN);
        return [unveiling(spot, radius, changed), wave(spot, radius, WHITE)];
      }
      case "shielded":
        return [wave(spot, RIPPLE, DEFUSED)];
      default:
        return landing ? [wave(spot, RIPPLE, SAFE)] : [];
    }
  }
}
