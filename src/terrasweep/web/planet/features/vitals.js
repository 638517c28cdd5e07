/** @import { Player } from "../state/player.js" */

import { formatCount } from "../../kit/formats.js";
import { byId, setAttribute, setShare, setShown, setText, stamp } from "../../kit/ui/dom.js";

/** Hit points, the shield, the level and XP, and the countdown of a player who is down. */
export class Vitals {
  onRecovery = () => {};
  #hearts;
  #wasDown = false;

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.#hearts = Array.from({ length: player.balance.hit_points }, () => stamp("heart-template"));
    byId("hearts", HTMLElement).prepend(...this.#hearts);
  }

  update() {
    const { standing, hp, secondsDown, shareOfLevel, balance } = this.player;
    setShown("vitals", standing !== null);
    if (!standing) return;
    for (const [i, heart] of this.#hearts.entries()) heart.classList.toggle("lost", i >= hp);
    const health = `${hp} of ${balance.hit_points} hit points${standing.shielded ? ", shielded" : ""}`;
    setAttribute(byId("hearts", HTMLElement), "aria-label", health);
    setShown("shielded", standing.shielded);
    setText("level", String(standing.level));
    setText("xp", `${formatCount(standing.xp)} / ${formatCount(standing.next_level_xp)} XP`);
    setShare(byId("xp-bar", HTMLElement), shareOfLevel);

    const isDown = secondsDown > 0;
    setShown("down", isDown);
    setText("down-seconds", String(Math.ceil(secondsDown)));
    document.body.classList.toggle("down", isDown);
    if (this.#wasDown && !isDown) this.onRecovery();
    this.#wasDown = isDown;
  }
}
