import { showPlanet } from "./modes/planet.js";
import { EARTH, ensurePlayer, fetchAtlas, fetchBalance, fetchLandBox, hasStatus, UnreachableError } from "./net/api.js";
import { openWorld } from "./ui/address.js";
import { loadStyles, sentenceOf, setText } from "./ui/dom.js";
import { setUpThemes } from "./ui/theme.js";

const RETRY_MS = 2000;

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

async function start() {
  try {
    // Two tabs on a first visit would each make a player, and the second one's cookie would replace the first's.
    const { world, whyNoPlayer } = await (navigator.locks?.request("terrasweep", open) ?? open());
    const [balance, atlas, landBox, shared] = await Promise.all([
      fetchBalance(),
      fetchAtlas(world.id),
      fetchLandBox(world.id),
      world.season ? import("./modes/shared.js") : null,
      world.season && loadStyles("shared"),
    ]);
    document.body.dataset.state = "playing";
    document.body.classList.toggle("shared", shared !== null);
    const scene = showPlanet(world, balance, atlas, landBox);
    scene.planet.whyNoPlayer = whyNoPlayer;
    shared?.joinOthers(scene);
  } catch (error) {
    document.body.dataset.state = "failed";
    setText("failure", sentenceOf(error));
    if (error instanceof UnreachableError) setTimeout(start, RETRY_MS);
  }
}

setUpThemes();
start();
