// Opens the classic page: a game to play, the daily place, a district's race, or a replay to watch.

import { hasStatus, UnreachableError } from "../kit/net/api.js";
import { showFailure } from "../kit/rescue.js";
import { byId, sentenceOf, setAttribute } from "../kit/ui/dom.js";
import { setUpFarewell } from "../kit/ui/farewell.js";
import { noticeRegion } from "../kit/ui/notices.js";
import { gameSwitch } from "../kit/ui/switch.js";
import { applyTheme, themeChooser } from "../kit/ui/theme.js";
import { fetchRules } from "./api.js";
import { holdsReplay, linkToChallenge } from "./game/links.js";
import { play } from "./play.js";
import { race } from "./race/race.js";
import { watch } from "./watch.js";

const RETRY_MS = 2000;
const [isClassic, isDaily] = ["/classic", "/daily"].map((path) => location.pathname === path);

async function start() {
  const replayId = new URLSearchParams(location.search).get("replay");
  const isReplay = isClassic && (replayId !== null || holdsReplay(location.hash));
  try {
    const rules = await fetchRules();
    await (isReplay ? watch(replayId, rules) : isClassic ? play(rules) : race(isDaily, rules));
  } catch (error) {
    // The replay is of today's place, which the visitor has yet to play.
    if (replayId && hasStatus(error, 403)) return location.replace(linkToChallenge(replayId, true));
    const title = isReplay ? "This replay will not open" : "The game will not open";
    const sentence = sentenceOf(error);
    showFailure(isClassic ? { title, sentence, wayOut: "Play a game", offers: [] } : { title, sentence });
    if (error instanceof UnreachableError) setTimeout(start, RETRY_MS);
  }
}

// A link that differs only in its fragment loads no new page.
addEventListener("hashchange", () => location.reload());
applyTheme();
byId("open-help", HTMLElement).before(gameSwitch());
setAttribute(byId("go-classic", HTMLElement), "aria-current", isClassic);
setAttribute(byId("go-daily", HTMLElement), "aria-current", isDaily);
byId("zoom-fit", HTMLElement).before(themeChooser());
document.body.append(noticeRegion());
const farewell = setUpFarewell();
if (farewell) showFailure({ ...farewell, offers: [] });
else start();
