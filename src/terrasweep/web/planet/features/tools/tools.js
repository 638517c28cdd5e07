// The buttons and keys for the flag, the kits and the skills.

/** @import { Scene } from "../../scene.js" */
/** @import { Planet, Tool } from "../../state/planet.js" */
import { counted } from "../../../kit/formats.js";
import { whenChanged } from "../../../kit/timing.js";
import { html, partOf, setAttribute, setIcon, setShare } from "../../../kit/ui/dom.js";
import { TOOLS } from "../../input/toolbox.js";
import { addTo, setTexts } from "../../shell.js";

/** @type {(planet: Planet, tool: Tool) => { state: string, badge: string, words: string, share?: number }} */
function statusOf({ player, balance }, tool) {
  if (tool === "defuse") {
    const kits = player.standing?.kits ?? 0;
    return { state: kits ? "ready" : "spent", badge: String(kits), words: counted(kits, "kit") };
  }
  const { level, cooldown_seconds: cooldown } = balance.skills[tool];
  if (!player.knows(tool)) return { state: "locked", badge: `Lv ${level}`, words: `unlocks at level ${level}` };
  const wait = Math.ceil(player.cooldownOf(tool));
  if (wait) return { state: "cooling", badge: String(wait), words: `ready in ${wait} s`, share: wait / cooldown };
  return { state: "ready", badge: "", words: "ready" };
}

/** @type {(planet: Planet) => number} The level of the next skill. Later ones have no button yet. */
const nextUnlock = ({ player, balance }) =>
  Math.min(...Object.entries(balance.skills).map(([skill, { level }]) => (player.knows(skill) ? Infinity : level)));

/** @param {Scene} scene */
export function mount({ planet, canvas, camera, flights, toolbox, cursor, digging, buttons, gameChanged, bindKeys }) {
  const root = html`
    <div id="tools" class="panel" role="group" aria-label="Tools and skills" hidden>
      <button id="tool-flag" class="tool" type="button" aria-label="Flag mode" aria-keyshortcuts="t" title="Flag mode (T). Clicks and taps plant flags.">
        <svg aria-hidden="true"><use href="/page/icons.svg#flag"/></svg><span class="name">Flag</span><kbd>T</kbd>
      </button>
    </div>`;
  const flag = partOf(addTo("bottom-middle", root), "#tool-flag");
  flag.addEventListener("click", () => toolbox.toggleFlagging());
  bindKeys({ t: () => toolbox.toggleFlagging() });
  const { player } = planet;
  /** @type {(() => void)[]} */
  const buttonUpdates = [];
  function update() {
    root.hidden = player.standing === null;
    setAttribute(flag, "aria-pressed", toolbox.isFlagging);
    canvas.classList.toggle("aiming", toolbox.armed !== null);
    for (const updateButton of buttonUpdates) updateButton();
  }
  gameChanged.on(
    whenChanged(() => [player.standing, player.secondsToNextCount, toolbox.armed, toolbox.isFlagging], update),
  );

  for (const { tool, key } of toolbox.tools) {
    const { name, does } = TOOLS[tool];
    const button = html`<button class="tool" type="button"><svg aria-hidden="true"><use/></svg><span class="name"></span><kbd></kbd><span class="badge"></span></button>`;
    Object.assign(button, {
      id: `tool-${tool}`,
      title: `${name} (${key.toUpperCase()}). ${does}`,
      ariaKeyShortcuts: key,
    });
    setIcon(button, tool);
    setTexts(button, { ".name": name, kbd: key.toUpperCase() });
    buttons.set(tool, root.appendChild(button));
    button.addEventListener("click", () => {
      toolbox.take(tool, cursor.cell ?? camera.centreCell);
      canvas.focus();
    });
    function useAtOnce() {
      const cell = cursor.cell ?? digging.cell;
      if (cell && camera.canAim && !flights.isFlying) toolbox.use(tool, cell);
      else toolbox.take(tool, camera.centreCell);
    }
    bindKeys({ [key]: useAtOnce });
    buttonUpdates.push(() => {
      const { state, badge, words, share = 0 } = statusOf(planet, tool);
      button.hidden = state === "locked" && planet.balance.skills[tool].level > nextUnlock(planet);
      setAttribute(button, "data-state", state);
      setAttribute(button, "aria-label", `${name}, ${words}`);
      setAttribute(button, "aria-pressed", toolbox.armed === tool);
      setTexts(button, { ".badge": badge });
      setShare(button, share);
    });
  }
}
