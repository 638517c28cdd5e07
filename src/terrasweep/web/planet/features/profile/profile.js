// The menu's button with the player's name, which opens the dialog to change it.

/** @import { SharedScene } from "../../shared/scene.js" */
import { fetchVisitor } from "../../../kit/net/api.js";
import { openProfile, profileButton } from "../../../kit/ui/profile.js";
import { addTo, setTexts } from "../../shell.js";

/** @param {SharedScene} scene */
export function mount({ me }) {
  const open = async () => openProfile((await fetchVisitor()).player, { onRename: (player) => me.update(player) });
  const button = addTo("menu", profileButton("Your name, and other devices", open), 1);
  me.changed.on(() => setTexts(button, { "#own-name": me.identity?.name ?? "" }));
}
