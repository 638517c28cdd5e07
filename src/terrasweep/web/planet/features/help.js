/** @import { Belt } from "../input/belt.js" */

import { formatDensity } from "../../kit/formats.js";
import { TURFS } from "../../kit/paint/palette.js";
import { byId, onClick, partOf, setIcon, setText, sheetById, stamp } from "../../kit/ui/dom.js";
import { themeChooser } from "../../kit/ui/theme.js";
import { TOOLS } from "../input/belt.js";

/**
 * Fills the help sheet from the balance table. Returns what opens it.
 * @param {Belt} belt
 */
export function setUpHelp(belt) {
  const dialog = sheetById("help");
  byId("help-more", HTMLElement).prepend(themeChooser());
  const { balance, density: evenDensity, countries } = belt.planet;
  setText("help-hit-points", String(balance.hit_points));
  setText("help-down-seconds", String(balance.down_seconds));
  for (const { tool, key } of belt.slots) {
    const [row, skill] = [stamp("help-tool-template"), balance.skills[tool]];
    setIcon(row, tool);
    setText(partOf(row, "strong"), TOOLS[tool].name);
    setText(partOf(row, "kbd"), key.toUpperCase());
    setText(partOf(row, "small"), skill ? `Level ${skill.level} · every ${skill.cooldown_seconds} s` : "");
    setText(partOf(row, "p"), TOOLS[tool].does);
    byId("help-tools", HTMLElement).append(row);
  }
  balance.terrains.slice(0, countries.atlas.length ? undefined : 1).forEach(({ name, density }, terrain) => {
    const row = stamp("help-terrain-template");
    row.style.setProperty("--turf", TURFS[terrain]);
    setText(partOf(row, "strong"), name);
    setText(partOf(row, "small"), formatDensity(evenDensity ?? density));
    byId("help-terrains", HTMLElement).append(row);
  });
  const open = () => dialog.showModal();
  onClick("open-help", open);
  return open;
}
