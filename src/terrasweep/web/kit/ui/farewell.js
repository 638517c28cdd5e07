// Where a tab goes once its planet or player is gone: a page that asks the server nothing, and so makes no new player.

import { forget } from "../storage.js";
import { setShown, setText } from "./dom.js";

/** @type {Record<string, [title: string, sentence: string, wayOut: string] | undefined>} */
const FAREWELLS = {
  planet: ["This planet is gone", "It has been deleted, with all its digging.", "Go to my planet"],
  player: [
    "Your player is deleted",
    "Your name, planets, games and records are gone, and this browser has forgotten you. Playing again makes a new player.",
    "Start afresh",
  ],
  cookie: [
    "Your player is gone",
    "It was deleted, or this browser's cookie was cleared. Playing again makes a new player.",
    "Start afresh",
  ],
};
const CHANNEL = "terrasweep/player-deleted";

let isLeaving = false;
/** @type {Promise<unknown> | null} This tab's own request to delete its player. */
let deleting = null;

/** @param {"planet" | "player" | "cookie"} what `cookie` is a player that the server no longer knows. */
export function sayFarewell(what) {
  // A tab that deletes its player also sees its socket close, perhaps first, and knows less from that.
  if (deleting && what !== "player") {
    deleting.catch(() => sayFarewell(what));
    return;
  }
  if (isLeaving && what !== "player") return;
  isLeaving = true;
  if (what !== "planet") forget("sessionStorage");
  // Best times are kept nowhere else, so they go only where the player has agreed to it.
  if (what === "player") forget("localStorage");
  location.replace(`${location.pathname}?gone=${what}`);
}

/** @param {Promise<unknown>} deletion Of the player. Once it is done, every tab of this browser goes to the farewell. */
export async function leaveAfter(deletion) {
  deleting = deletion.finally(() => {
    deleting = null;
  });
  await deleting;
  new BroadcastChannel(CHANNEL).postMessage(null);
  sayFarewell("player");
}

/** Shows the farewell that the address asks for, and says whether it did. Otherwise it listens for one. */
export function setUpFarewell() {
  const what = new URLSearchParams(location.search).get("gone") ?? "";
  const words = Object.hasOwn(FAREWELLS, what) && FAREWELLS[what];
  if (!words) {
    new BroadcastChannel(CHANNEL).onmessage = () => sayFarewell("player");
    return false;
  }
  document.body.dataset.state = "failed";
  for (const [index, id] of ["failure-title", "failure", "way-out"].entries()) setText(id, words[index]);
  setShown("way-out", true);
  return true;
}
