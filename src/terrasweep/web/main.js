import { showPlanet } from "./modes/planet.js";
import { fetchAtlas, fetchBalance, UnreachableError } from "./net/api.js";
import { openWorld } from "./ui/address.js";
import { sentenceOf, setText } from "./ui/dom.js";

const RETRY_MS = 2000;

async function start() {
  try {
    // Two tabs on a first visit would each make a player, and the second one's cookie would replace the first's.
    const open = () => openWorld(new URLSearchParams(location.search));
    const world = await (navigator.locks?.request("terrasweep", open) ?? open());
    const [balance, atlas] = await Promise.all([fetchBalance(), fetchAtlas(world.id)]);
    document.body.dataset.state = "playing";
    showPlanet(world, balance, atlas);
  } catch (error) {
    document.body.dataset.state = "failed";
    setText("failure", sentenceOf(error));
    if (error instanceof UnreachableError) setTimeout(start, RETRY_MS);
  }
}

start();
