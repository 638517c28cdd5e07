// The player's name, in the top bar.

/** @import { Player } from "../../kit/net/wire.js" */
import { greetArrival } from "../../kit/ui/arrival.js";
import { byId, setText } from "../../kit/ui/dom.js";
import { openProfile, profileButton } from "../../kit/ui/profile.js";
import { say } from "../../kit/words.js";
import { keepAsking, signIn } from "../api.js";

/**
 * Signs the visitor in, and lets them change the name that the top ten shows.
 * @param {(player: Player) => void} onKnown Called again after each change.
 */
export function setUpName(onKnown) {
  /** @param {Player} player */
  function show(player) {
    setText("own-name", player.name);
    onKnown(player);
  }
  const nameShows = say`It shows in the top 10, on your replays and on the shared Earth.`;
  const open = async () => openProfile(await signIn(), { onRename: show, nameShows, hasCodes: false });
  byId("worlds", HTMLElement).after(profileButton("Your name", open));
  greetArrival();
  // This page may have no socket to hear of new names and bans, so it looks when the player comes back to it.
  document.addEventListener("visibilitychange", () => document.hidden || signIn().then(show, () => {}));
  // Without a player an instant game still plays, and the game says what is wrong.
  return signIn().then(show, () => void keepAsking(signIn).then(show, () => {}));
}
