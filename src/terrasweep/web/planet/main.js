// Opens the world that the address asks for, builds its scene, and mounts the features.

/** @import { Scene } from "./scene.js" */
import { EARTH, ensurePlayer, hasStatus, oneTabAtATime, UnreachableError } from "../kit/net/api.js";
import { reloadWhenServed, showFailure } from "../kit/rescue.js";
import { jittered } from "../kit/timing.js";
import { greetArrival } from "../kit/ui/arrival.js";
import { MISSING_PART, sentenceOf } from "../kit/ui/dom.js";
import { setUpFarewell } from "../kit/ui/farewell.js";
import { toast } from "../kit/ui/notices.js";
import { applyTheme } from "../kit/ui/theme.js";
import { speakOf } from "../kit/words.js";
import * as features from "./features/list.js";
import { openWorld } from "./input/address.js";
import { acceptInvitation } from "./input/invitation.js";
import { buildScene } from "./scene.js";
import { addNotices } from "./shell.js";
import { fetchAtlas, fetchBalance, fetchGeography, fetchLandBox } from "./state/api.js";
import { rulesOf } from "./state/rules.js";
import { tileOrders } from "./state/tiles.js";

const RETRY_MS = 2000;
const LONGEST_LIMIT_MS = 60_000;

const query = new URLSearchParams(location.search);

/** @type {(error: unknown) => number} How long until it is worth trying again, or 0. An outage can itself use up a limit. */
function msUntilRetry(error) {
  const passes = error instanceof UnreachableError || (hasStatus(error, 429) && error.retryMs <= LONGEST_LIMIT_MS);
  return passes ? jittered(error.retryMs || RETRY_MS) : 0;
}

/** @param {unknown} refusal Of a player. The page watches meanwhile, and reloads as one. */
function joinLater(refusal) {
  const waitMs = msUntilRetry(refusal);
  if (waitMs) setTimeout(() => oneTabAtATime(ensurePlayer).then(() => location.reload(), joinLater), waitMs);
}

/** Returns the visitor's player, or why they have none. Without one they can still watch. */
async function admit() {
  try {
    return { player: await ensurePlayer() };
  } catch (error) {
    if (hasStatus(error, 403)) throw error;
    return { refusal: error };
  }
}

/** @param {unknown} error */
function fail(error) {
  // Every world would refuse this visitor again. An instant classic game needs no player.
  if (hasStatus(error, 403)) {
    const sentence = `${sentenceOf(error)} Classic's instant games still play, unscored.`;
    return showFailure({ title: "You cannot dig here", sentence, offers: ["classic"] });
  }
  const waitMs = msUntilRetry(error);
  const waiting = hasStatus(error, 503) ? "The server cannot save just now" : "Please wait";
  showFailure({
    title: waitMs ? waiting : "This planet will not open",
    sentence: sentenceOf(error) + (waitMs ? " This page will try again by itself." : ""),
    wayOut: !waitMs && location.search !== "" ? "Go to my planet" : "",
    offers: query.get("world") === EARTH ? ["classic"] : ["earth", "classic"],
  });
  if (waitMs) setTimeout(start, waitMs);
}

/** @returns {Promise<(scene: Scene) => void>} What mounts the shared Earth's features. */
async function loadShared() {
  const parts = Promise.all([import("./shared/scene.js"), import("./features/shared.js")]);
  const [{ extendScene }, sharedFeatures] = await parts.catch(() => Promise.reject(new Error(MISSING_PART)));
  return (scene) => {
    const sharedScene = extendScene(scene);
    for (const mount of Object.values(sharedFeatures)) mount(sharedScene);
  };
}

/** @param {Scene} scene A planet's first guest can come at any time, and only then are cursors loaded. */
function mountCursorsInCompany(scene) {
  let isWanted = false;
  scene.planet.changed.on(() => {
    if (isWanted || !scene.planet.hasCompany) return;
    isWanted = true;
    import("./features/cursors/cursors.js").then(
      ({ mount }) => mount(scene),
      () => toast(MISSING_PART),
    );
  });
}

async function start() {
  try {
    // Its scripts load while the world opens, so the first tiles need not wait for them.
    tileOrders.start();
    const world = await oneTabAtATime(() => openWorld(query));
    const rules = rulesOf(world);
    const whyNotGuest = rules.hasOwner ? await acceptInvitation(world.id) : "";
    const [admission, balance, atlas, geography, landBox, mountShared] = await Promise.all([
      rules.isOpenToAll ? oneTabAtATime(admit) : null,
      fetchBalance(),
      fetchAtlas(world.id),
      fetchGeography(world.id),
      fetchLandBox(world.id),
      rules.showsPlayers ? loadShared() : mountCursorsInCompany,
    ]);
    if (geography.own) speakOf(geography.own);
    document.body.dataset.state = "playing";
    addNotices();
    const scene = buildScene({ world, balance, atlas, geography, landBox });
    const { player, refusal } = admission ?? {};
    // Anyone can dig here, so a move that is made before the socket greets must already name its player.
    if (player) scene.planet.moves.claimFor(player.id);
    mountShared(scene); // First, so that other players are painted under the player's own marks.
    for (const mount of Object.values(features)) mount(scene);
    scene.planet.whyNoPlayer = whyNotGuest;
    scene.start();
    const theirDigging = greetArrival();
    if (theirDigging) scene.flights.flyInTo(theirDigging);
    if (!refusal) return;
    const next = msUntilRetry(refusal) ? "You will join as soon as you can." : "Reload to join in.";
    scene.planet.whyNoPlayer = `${sentenceOf(refusal)} ${next}`;
    joinLater(refusal);
  } catch (error) {
    if (sentenceOf(error) === MISSING_PART) reloadWhenServed();
    else fail(error);
  }
}

applyTheme();
const farewell = setUpFarewell();
if (farewell) showFailure(farewell);
else start();
