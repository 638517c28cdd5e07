// The sounds of moves, and the button that mutes the page.

/** @import { Scene } from "../../scene.js" */
import { SCORES, scoreOf } from "../../../kit/sound/scores.js";
import { muteButton } from "../../../kit/ui/mute.js";
import { addTo } from "../../shell.js";

/** @param {Scene} scene */
export function mount({ planet, speaker, bindKeys }) {
  const button = addTo("top-right", muteButton(speaker), 1);
  bindKeys({ m: () => button.click() });
  planet.answered.on(({ op }, answer, spot) => speaker.play(scoreOf(op, answer, planet.codeAt(spot))));
  planet.refused.on(() => speaker.play(SCORES.refusal));
}
