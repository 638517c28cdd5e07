/** @import { Belt } from "../input/belt.js" */
/** @import { Tool } from "../state/planet.js" */

import { counted } from "../../kit/formats.js";
import { byId, partOf, setAttribute, setIcon, setShare, setShown, setText, stamp } from "../../kit/ui/dom.js";
import { TOOLS } from "../input/belt.js";

/** The buttons for the flag, the kits and the skills. */
export class Toolbar {
  #buttons;

  /**
   * @param {Belt} belt
   * @param {(tool: Tool) => void} take
   */
  constructor(belt, take) {
    this.belt = belt;
    byId("tool-flag", HTMLElement).addEventListener("click", () => belt.toggleFlagging());
    this.#buttons = belt.slots.map(({ tool, key }) => {
      const button = stamp("tool-template");
      button.id = `tool-${tool}`;
      button.title = `${TOOLS[tool].name} (${key.toUpperCase()}). ${TOOLS[tool].does}`;
      setAttribute(button, "aria-keyshortcuts", key);
      setIcon(button, tool);
      setText(partOf(button, ".name"), TOOLS[tool].name);
      setText(partOf(button, "kbd"), key.toUpperCase());
      button.addEventListener("click", () => take(tool));
      return { tool, button };
    });
    byId("tools", HTMLElement).append(...this.#buttons.map(({ button }) => button));
  }

  update() {
    const { planet, armed, isFlagging } = this.belt;
    setShown("tools", planet.player.standing !== null);
    setAttribute(byId("tool-flag", HTMLElement), "aria-pressed", isFlagging);
    document.body.classList.toggle("aiming", armed !== null);
    for (const { tool, button } of this.#buttons) {
      const { state, badge, words, share } = this.#statusOf(tool);
      setAttribute(button, "data-state", state);
      setAttribute(button, "aria-label", `${TOOLS[tool].name}, ${words}`);
      setAttribute(button, "aria-pressed", armed === tool);
      setText(partOf(button, ".badge"), badge);
      setShare(button, share);
    }
  }

  /** @param {Tool} tool */
  #statusOf(tool) {
    const { player, balance } = this.belt.planet;
    if (tool === "defuse") {
      const kits = player.standing?.kits ?? 0;
      return { state: kits ? "ready" : "spent", badge: String(kits), words: counted(kits, "kit"), share: 0 };
    }
    const { level, cooldown_seconds: cooldown } = balance.skills[tool];
    if (!player.knows(tool))
      return { state: "locked", badge: `Lv ${level}`, words: `unlocks at level ${level}`, share: 0 };
    const wait = Math.ceil(player.cooldownOf(tool));
    if (wait) return { state: "cooling", badge: String(wait), words: `ready in ${wait} s`, share: wait / cooldown };
    return { state: "ready", badge: "", words: "ready", share: 0 };
  }
}
