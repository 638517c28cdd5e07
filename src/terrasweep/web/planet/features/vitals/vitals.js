// Hit points, the shield, the level and XP, and the news of going down, getting up and gaining a level.

/** @import { Scene } from "../../scene.js" */
/** @import { Tool } from "../../state/planet.js" */
import { formatCount } from "../../../kit/formats.js";
import { SCORES } from "../../../kit/sound/scores.js";
import { whenChanged } from "../../../kit/timing.js";
import { html, partOf, setAttribute, setShare } from "../../../kit/ui/dom.js";
import { toast } from "../../../kit/ui/notices.js";
import { TOOLS } from "../../input/toolbox.js";
import { addTo, setTexts } from "../../shell.js";
import { abilitiesBetween, gainsBetween } from "../../state/crews.js";

/** @param {Scene} scene */
export function mount({ planet: { player, balance, crews }, canvas, speaker, gameChanged }) {
  const root = html`
    <section id="vitals" class="panel" aria-label="You" hidden>
      <div id="hearts" role="img"><span id="shielded" hidden><svg aria-hidden="true"><use href="/page/icons.svg#shield"/></svg></span></div>
      <p class="level">Lv <span id="level"></span></p>
      <div id="xp-bar" class="bar"></div>
    </section>`;
  const down = html`<p id="down" class="notice urgent" role="timer" hidden>You are down. Back in <strong id="down-seconds"></strong> s</p>`;
  const hearts = Array.from(
    { length: balance.hit_points },
    () => html`<span class="heart"><svg aria-hidden="true"><use href="/page/icons.svg#heart"/></svg></span>`,
  );
  partOf(root, "#hearts").prepend(...hearts);
  addTo("top-left", root);
  addTo("notices", down, 1);
  addTo("status", html`<p id="level-up" class="notice pops"></p>`, -2);

  function update() {
    const { standing, hp, secondsDown } = player;
    root.hidden = !standing;
    if (!standing) return;
    for (const [i, heart] of hearts.entries()) heart.classList.toggle("lost", i >= hp);
    const health = `${hp} of ${balance.hit_points} hit points${standing.shielded ? ", shielded" : ""}`;
    setAttribute(partOf(root, "#hearts"), "aria-label", health);
    partOf(root, "#shielded").hidden = !standing.shielded;
    const xp = `${formatCount(standing.xp)} / ${formatCount(standing.next_level_xp)} XP`;
    setTexts(root, { "#level": String(standing.level) });
    setAttribute(root, "title", xp);
    setShare(partOf(root, "#xp-bar"), player.shareOfLevel);

    if (!down.hidden && !secondsDown) {
      toast("You are back on your feet, with full health.");
      speaker.play(SCORES.up);
    }
    down.hidden = !secondsDown;
    setTexts(down, { "#down-seconds": String(Math.ceil(secondsDown)) });
    canvas.classList.toggle("down", secondsDown > 0);
  }
  gameChanged.on(whenChanged(() => [player.standing, Math.ceil(player.secondsDown)], update));
  player.changed.on((before, after) => {
    if (after.down_until && after.down_until !== before.down_until) speaker.play(SCORES.down);
    if (after.level <= before.level) return;
    const unlocked = Object.entries(balance.skills)
      .filter(([, { level }]) => level > before.level && level <= after.level)
      .map(([skill]) => TOOLS[/** @type {Tool} */ (skill)].name);
    // Nothing is said of crews before the first is earned.
    const [was, is] = [before, after.crews ? after : before].map(({ level }) => crews.rankAt(level));
    unlocked.push(...gainsBetween(was, is));
    const gifts = unlocked.length ? [`Unlocked: ${unlocked.join(", ")}.`] : [];
    toast(
      [`Level ${after.level}!`, ...gifts, ...abilitiesBetween(was, is).map(({ does }) => does)].join(" "),
      "level-up",
    );
    speaker.play(SCORES.level);
  });
}
