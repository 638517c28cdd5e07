import { showPlanet } from "./modes/planet.js";
import { UnreachableError } from "./net/api.js";
import { openWorld } from "./ui/address.js";
import { sentenceOf, setText } from "./ui/dom.js";

const RETRY_MS = 2000;

async function start() {
  try {
    const world = await openWorld(new URLSearchParams(location.search));
    document.body.dataset.state = "playing";
    showPlanet(world);
  } catch (error) {
    document.body.dataset.state = "failed";
    setText("failure", sentenceOf(error));
    if (error instanceof UnreachableError) setTimeout(start, RETRY_MS);
  }
}

start();
