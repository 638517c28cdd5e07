import { jittered } from "./core/timing.js";
import { showPlanet } from "./modes/planet.js";
import {
  EARTH,
  ensurePlayer,
  fetchAtlas,
  fetchBalance,
  fetchLandBox,
  hasStatus,
  oneTabAtATime,
  UnreachableError,
} from "./net/api.js";
import { reloadWhenServed } from "./rescue.js";
import { openWorld } from "./ui/address.js";
import { loadStyles, MISSING_PART, sentenceOf, setShown, setText } from "./ui/dom.js";
import { setUpThemes } from "./ui/theme.js";

const RETRY_MS = 2000;
const LONGEST_LIMIT_MS = 60_000;

/** Returns why the visitor has no player, or "". Without one they can still watch. */
async function admit() {
  try {
    await ensurePlayer();
    return "";
  } catch (error) {
    if (error instanceof UnreachableError || hasStatus(error, 403)) throw error;
    return sentenceOf(error);
  }
}

async function open() {
  const world = await openWorld(new URLSearchParams(location.search));
  return { world, whyNoPlayer: world.id === EARTH ? await admit() : "" };
}

/** @param {unknown} error */
function fail(error) {
  // Trying through an outage can itself use up a limit.
  const passes = error instanceof UnreachableError || (hasStatus(error, 429) && error.retryMs <= LONGEST_LIMIT_MS);
  const waiting = hasStatus(error, 503) ? "The server cannot save just now" : "Please wait";
  document.body.dataset.state = "failed";
  setText("failure-title", passes ? waiting : "This planet will not open");
  setText("failure", sentenceOf(error) + (passes ? " This page will try again by itself." : ""));
  setShown("way-out", !passes);
  if (passes) setTimeout(start, jittered(error.retryMs || RETRY_MS));
}

async function loadShared() {
  const [shared] = await Promise.all([import("./modes/shared.js"), loadStyles("shared")]).catch(() => {
    throw new Error(MISSING_PART);
  });
  return shared;
}

async function start() {
  try {
    const { world, whyNoPlayer } = await oneTabAtATime(open);
    const [balance, atlas, landBox, shared] = await Promise.all([
      fetchBalance(),
      fetchAtlas(world.id),
      fetchLandBox(world.id),
      world.season ? loadShared() : null,
    ]);
    document.body.dataset.state = "playing";
    document.body.classList.toggle("shared", shared !== null);
    const scene = showPlanet(world, balance, atlas, landBox);
    scene.planet.whyNoPlayer = whyNoPlayer;
    shared?.joinOthers(scene);
  } catch (error) {
    if (sentenceOf(error) === MISSING_PART) reloadWhenServed();
    else fail(error);
  }
}

setUpThemes();
start();
