import { EARTH, ensurePlayer, hasStatus, oneTabAtATime, UnreachableError } from "../kit/net/api.js";
import { reloadWhenServed, showFailure } from "../kit/rescue.js";
import { jittered } from "../kit/timing.js";
import { MISSING_PART, sentenceOf } from "../kit/ui/dom.js";
import { setUpFarewell } from "../kit/ui/farewell.js";
import { applyTheme } from "../kit/ui/theme.js";
import { openWorld } from "./features/address.js";
import { showPlanet } from "./scene.js";
import { fetchAtlas, fetchBalance, fetchLandBox } from "./state/api.js";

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

/** Returns why the visitor has no player, or null. Without one they can still watch. */
async function admit() {
  try {
    await ensurePlayer();
    return null;
  } catch (error) {
    if (hasStatus(error, 403)) throw error;
    return error;
  }
}

async function open() {
  const world = await openWorld(query);
  return { world, refusal: world.id === EARTH ? await admit() : null };
}

/** @param {unknown} error */
function fail(error) {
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

const loadShared = () => import("./features/shared.js").catch(() => Promise.reject(new Error(MISSING_PART)));

async function start() {
  try {
    const { world, refusal } = await oneTabAtATime(open);
    const [balance, atlas, landBox, shared] = await Promise.all([
      fetchBalance(),
      fetchAtlas(world.id),
      fetchLandBox(world.id),
      world.season ? loadShared() : null,
    ]);
    document.body.dataset.state = "playing";
    document.body.classList.toggle("shared", shared !== null);
    const scene = showPlanet(world, balance, atlas, landBox);
    shared?.joinOthers(scene);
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
