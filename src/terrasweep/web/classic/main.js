import { UnreachableError } from "../kit/net/api.js";
import { sentenceOf, setText } from "../kit/ui/dom.js";
import { setUpFarewell } from "../kit/ui/farewell.js";
import { setUpThemes } from "../kit/ui/theme.js";
import { fetchRules } from "./api.js";
import { holdsReplay } from "./game/links.js";
import { play } from "./play.js";
import { watch } from "./watch.js";

const RETRY_MS = 2000;

async function start() {
  const replayId = new URLSearchParams(location.search).get("replay");
  const isReplay = replayId !== null || holdsReplay(location.hash);
  try {
    const rules = await fetchRules();
    await (isReplay ? watch(replayId, rules) : play(rules));
  } catch (error) {
    document.body.dataset.state = "failed";
    setText("failure-title", isReplay ? "This replay will not open" : "The game will not open");
    setText("failure", sentenceOf(error));
    if (error instanceof UnreachableError) setTimeout(start, RETRY_MS);
  }
}

// A link that differs only in its fragment loads no new page.
addEventListener("hashchange", () => location.reload());
setUpThemes();
if (!setUpFarewell()) start();
