// Takes a tab whose planet or player is gone to a page that says so. It asks the server nothing, and so makes no player.

/** @import { Failure } from "../rescue.js" */
import { forget } from "../storage.js";

/** @type {Record<string, Failure>} */
const FAREWELLS = {
  planet: {
    title: "This planet is gone",
    sentence: "It has been deleted, with all its digging.",
    wayOut: "Go to my planet",
  },
  player: {
    title: "Your player is deleted",
    sentence:
      "Your name, planets, games and records are gone, and this browser has forgotten you. Playing again makes a new player.",
    wayOut: "Start afresh",
  },
  cookie: {
    title: "Your player is gone",
    sentence: "It was deleted, or this browser's cookie was cleared. Playing again makes a new player.",
    wayOut: "Start afresh",
  },
  replaced: {
    title: "Your player has changed",
    sentence: "A code was entered in another tab, so this browser now has that code's player.",
    wayOut: "Play on",
  },
};
/** @type {Record<"player" | "replaced", BroadcastChannel> | undefined} A tab does not hear what it posts on its own. */
let tabs;

let isLeaving = false;
/** @type {Promise<unknown> | null} This tab's own request to delete its player. */
let deleting = null;

/** @param {"planet" | "player" | "cookie" | "replaced"} what `cookie` is a player that the server no longer knows. */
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
  tabs?.player.postMessage(null);
  sayFarewell("player");
}

/** Stops the other tabs, whose sockets would go on as the player that a code has replaced. This one is about to leave. */
export function replacePlayerInTabs() {
  tabs?.replaced.postMessage(null);
  forget("sessionStorage", "classic/game");
}

/** Returns the farewell that the address asks for, to be shown. With none, it listens for another tab's. */
export function setUpFarewell() {
  const what = new URLSearchParams(location.search).get("gone") ?? "";
  if (Object.hasOwn(FAREWELLS, what)) return FAREWELLS[what];
  tabs = {
    player: new BroadcastChannel("terrasweep/player-deleted"),
    replaced: new BroadcastChannel("terrasweep/player-replaced"),
  };
  tabs.player.onmessage = () => sayFarewell("player");
  tabs.replaced.onmessage = () => sayFarewell("replaced");
  return null;
}
