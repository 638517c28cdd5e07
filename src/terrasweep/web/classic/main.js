// Opens the classic page: a game to play, or a replay to watch.

import { UnreachableError } from "../kit/net/api.js";
import { showFailure } from "../kit/rescue.js";
import { byId, sentenceOf, setAttribute } from "../kit/ui/dom.js";
import { setUpFarewell } from "../kit/ui/farewell.js";
import { noticeRegion } from "../kit/ui/notices.js";
import { gameSwitch } from "../kit/ui/switch.js";
import { applyTheme, themeChooser } from "../kit/ui/theme.js";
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
    const title = isReplay ? "This replay will not open" : "The game will not open";
    showFailure({ title, sentence: sentenceOf(error), wayOut: "Play a game", offers: [] });
    if (error instanceof UnreachableError) setTimeout(start, RETRY_MS);
  }
}

// A link that differs only in its fragment loads no new page.
addEventListener("hashchange", () => location.reload());
applyTheme();
byId("open-help", HTMLElement).before(gameSwitch());
setAttribute(byId("go-classic", HTMLElement), "aria-current", true);
byId("zoom-fit", HTMLElement).before(themeChooser());
document.body.append(noticeRegion());
const farewell = setUpFarewell();
if (farewell) showFailure({ ...farewell, offers: [] });
else start();
