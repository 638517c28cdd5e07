/** @import { Identity } from "../../kit/net/api.js" */
import { onClick, sentenceOf, setText, sheetById } from "../../kit/ui/dom.js";
import { toast } from "../../kit/ui/notices.js";
import { fillProfile } from "../../kit/ui/profile.js";
import { signIn } from "../api.js";

/**
 * Signs the visitor in, and lets them change the name that the top ten shows.
 * @param {(player: Identity) => void} onKnown Called again after each change.
 */
export function setUpName(onKnown) {
  const dialog = sheetById("profile");
  /** @param {Identity} player */
  function show(player) {
    setText("own-name", player.name);
    onKnown(player);
  }
  onClick("open-profile", async () => {
    try {
      fillProfile(await signIn(), show);
      if (!dialog.open) dialog.showModal();
    } catch (error) {
      toast(sentenceOf(error));
    }
  });
  // Without a player an instant game still plays, and the game says what is wrong.
  return signIn().then(show, () => {});
}
