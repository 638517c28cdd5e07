// Wires the page together for playing.

/** @import { Rules } from "../kit/net/wire.js" */
/** @import { Match, MatchListener } from "./game/match.js" */
import { counted } from "../kit/formats.js";
import { listenToKeys } from "../kit/input/keys.js";
import { SCORES } from "../kit/sound/scores.js";
import { throttle } from "../kit/timing.js";
import { byId, onClick, setText } from "../kit/ui/dom.js";
import { announce, toast } from "../kit/ui/notices.js";
import { keepFocusOn } from "../kit/ui/screen.js";
import { InstantMatch } from "./game/instant.js";
import { KeptGame } from "./game/kept.js";
import { RankedMatch } from "./game/ranked.js";
import { areSameSettings, isSameSize } from "./game/settings.js";
import { Tickets } from "./game/tickets.js";
import { unsentWins } from "./game/unsent.js";
import { GameView } from "./game-view.js";
import { BoardClicks } from "./input/clicks.js";
import { bindControls } from "./input/controls.js";
import { Cursor } from "./input/cursor.js";
import { Chooser } from "./ui/chooser.js";
import { Endings } from "./ui/endings.js";
import { setUpName } from "./ui/name.js";
import { Result } from "./ui/result.js";
import { describeChoice, TopTens } from "./ui/top-tens.js";

const SAVE_EVERY_MS = 1000;

/** @param {Rules} rules */
export async function play(rules) {
  const kept = new KeptGame();
  const resumed = kept.resume();
  const chooser = new Chooser(rules, resumed?.choice ?? null);
  const topTens = new TopTens(rules, () => chooser.choice);
  await setUpName(({ id }) => {
    topTens.playerId = id;
    topTens.show();
  });

  const tickets = new Tickets();
  /** @type {MatchListener} */
  const listener = { change: update, refusal, end: (ending) => endings.show(match, ending) };
  let match = startMatch(resumed?.game ?? null);
  let tick = 0;

  const view = new GameView(match.position);
  const { canvas } = view.viewport;
  const result = new Result(view);
  const endings = new Endings(result, topTens, rules);
  endings.bests = resumed?.bests;
  const cursor = new Cursor(view);
  const input = new BoardClicks(() => match);

  /** @type {(saved: any) => Match} */
  function startMatch(saved) {
    const { choice } = chooser;
    return choice.mode === "ranked"
      ? new RankedMatch(choice, listener, saved)
      : new InstantMatch(choice, rules, tickets, listener, saved);
  }

  function restart() {
    if (!isSameSize(match.choice, chooser.choice)) cursor.hide();
    match.close();
    endings.clear();
    input.forget();
    match = startMatch(null);
    update();
    announce("New game.");
  }

  const save = kept.follow(() => match.saved && { choice: match.choice, game: match.saved, bests: endings.bests });
  const saveSoon = throttle(save, SAVE_EVERY_MS);

  function update() {
    // What comes back after a reload is no move, and makes no sound.
    const { hasPlayed: isMove, pressed } = input;
    const opened = view.show(match.position, { isMove, pressed, awaited: match.awaited });
    if (opened !== null && cursor.cell) {
      if (opened > 1) announce(`${counted(opened, "cell")} opened.`);
      cursor.speak();
    }
    setText("game-title", describeChoice(match.choice, rules) + (match.choice.win_by_flags ? " · unscored" : ""));
    warn(match.warning || endings.warning);
    canvas.toggleAttribute("data-ready", match.isReady);
    runClock();
    saveSoon();
  }

  /** @param {string} sentence */
  function warn(sentence) {
    const isNew = sentence && sentence !== byId("warning", HTMLElement).textContent;
    setText("warning", sentence);
    // On an upright phone it pushes the result off the screen.
    if (isNew) result.bringIntoView();
  }

  function runClock() {
    clearTimeout(tick);
    const { seconds } = match;
    view.dashboard.showTime(seconds);
    if (view.position.status === "playing") tick = window.setTimeout(runClock, 1000 * (1 - (seconds % 1)));
  }

  /** @param {string} sentence */
  function refusal(sentence) {
    toast(sentence);
    view.speaker.play(SCORES.refusal);
  }

  input.pressChanged.on(update);
  tickets.changed.on(update);
  endings.changed.on(update);
  chooser.changed.on(() => {
    // Pressing the choice that already holds must not throw a game away.
    const isSame = areSameSettings(match.choice, chooser.choice) && match.choice.mode === chooser.choice.mode;
    if (isSame && view.position.status === "playing") return;
    restart();
    topTens.show();
  });
  listenToKeys({
    ...view.keys,
    ...bindControls(view, cursor, input),
    o: () => result.toggleOdds(),
    n: restart,
    F2: restart,
  });
  onClick("restart", restart);
  keepFocusOn(canvas, ".dashboard, .footing, #sizes, #modes, #open-options, #show-odds, #copy-link, #mute, #open-help");
  addEventListener("online", () => match.choice.mode === "instant" && tickets.order(match.choice));
  if (!topTens.playerId) topTens.show();
  for (const win of unsentWins()) if (win.id !== resumed?.game?.deal?.id) endings.sendAgain(win);
  document.body.dataset.state = "playing";
  update();
}
