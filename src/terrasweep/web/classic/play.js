// Wires the page together for playing.

/** @import { Rules } from "../kit/net/wire.js" */
/** @import { Ending, Match, MatchListener } from "./game/match.js" */
/** @import { Choice } from "./game/settings.js" */
import { counted } from "../kit/formats.js";
import { listenToKeys } from "../kit/input/keys.js";
import { SCORES } from "../kit/sound/scores.js";
import { StoredValue } from "../kit/storage.js";
import { throttle } from "../kit/timing.js";
import { onClick, setText } from "../kit/ui/dom.js";
import { announce, toast } from "../kit/ui/notices.js";
import { keepFocusOn } from "../kit/ui/screen.js";
import { InstantMatch } from "./game/instant.js";
import { describeScoring, formatSeconds, measure, whyNoRecord } from "./game/measures.js";
import { RankedMatch } from "./game/ranked.js";
import { noteWin, relinkWin } from "./game/records.js";
import { areSameSettings, isSameSize } from "./game/settings.js";
import { Tickets } from "./game/tickets.js";
import { GameView } from "./game-view.js";
import { BoardClicks } from "./input/clicks.js";
import { bindControls } from "./input/controls.js";
import { Cursor } from "./input/cursor.js";
import { Chooser } from "./ui/chooser.js";
import { setUpName } from "./ui/name.js";
import { Result } from "./ui/result.js";
import { inTheme } from "./ui/sentences.js";
import { describeChoice, TopTens } from "./ui/top-tens.js";

const SAVE_EVERY_MS = 1000;
const BEST_NAMES = { time: "time", speed: "3BV/s", efficiency: "efficiency" };

/** @param {Rules} rules */
export async function play(rules) {
  /** @type {StoredValue<{ choice: Choice, game: any } | null>} Each tab has a game of its own. */
  const keptGame = new StoredValue("sessionStorage", "classic/game");
  const resumed = keptGame.read();
  const chooser = new Chooser(rules, resumed?.choice ?? null);
  const topTens = new TopTens(rules);
  await setUpName(({ id }) => {
    topTens.playerId = id;
    topTens.show(chooser.choice);
  });

  const tickets = new Tickets();
  /** @type {MatchListener} */
  const listener = { change: update, refusal, end };
  let match = startMatch(resumed?.game ?? null);
  let tick = 0;

  const view = new GameView(match.position);
  const { canvas } = view.viewport;
  const result = new Result(view);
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
    result.hide();
    input.forget();
    match = startMatch(null);
    update();
    announce("New game.");
  }

  const save = () => keptGame.write(match.saved && { choice: match.choice, game: match.saved });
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
    setText("warning", match.warning);
    canvas.toggleAttribute("data-ready", match.isReady);
    runClock();
    saveSoon();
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

  /** @param {Ending} ending */
  async function end(ending) {
    const { key, seconds, clicks, receipt, recording } = ending;
    const [ended, { choice, position }] = [match, match];
    const measures = measure(position, seconds, clicks, rules);
    result.show(measures);
    announce(
      measures.isWon ? `Cleared in ${formatSeconds(seconds)}.` : inTheme("A mine went off. N starts a new game."),
    );
    if (!measures.isWon) result.explainLoss(recording, position);

    // The browser's own record does not wait for a server that may be slow, or a tab that may close.
    const noRecord = measures.isWon ? whyNoRecord(choice, measures, rules) : "";
    const bests = measures.isWon && !noRecord ? noteWin(choice, measures, ending) : [];
    const praise = bests.length
      ? `Your best ${new Intl.ListFormat("en-GB").format(bests.map((best) => BEST_NAMES[best]))} on this size.`
      : "";
    result.setBests(bests);
    result.setNote(praise || noRecord);
    topTens.showOwn(choice);

    const { link, problem, game } = await receipt;
    relinkWin(choice, { key, link });
    if (measures.isWon) topTens.show(chooser.choice);
    const scoring = game && measures.isWon && !noRecord ? describeScoring(game, seconds) : "";
    const news = problem ? `Unscored. ${problem}` : scoring;
    if (match !== ended) return measures.isWon && news && toast(`Your last win: ${news}`);
    if (scoring) result.show(measure(position, game?.seconds ?? seconds, clicks, rules));
    result.setLink(link, false);
    result.setNote([!scoring && praise, news, noRecord].filter(Boolean).join(" "));
  }

  input.pressChanged.on(update);
  tickets.changed.on(update);
  chooser.changed.on(() => {
    // Pressing the choice that already holds must not throw a game away.
    const isSame = areSameSettings(match.choice, chooser.choice) && match.choice.mode === chooser.choice.mode;
    if (isSame && view.position.status === "playing") return;
    restart();
    topTens.show(chooser.choice);
  });
  listenToKeys({
    ...view.keys,
    ...bindControls(view, cursor, input),
    o: () => result.toggleOdds(),
    n: restart,
    F2: restart,
  });
  onClick("restart", restart);
  keepFocusOn(canvas, ".dashboard, .footing, #sizes, #modes, #show-odds, #mute");
  addEventListener("pagehide", save);
  addEventListener("online", () => match.choice.mode === "instant" && tickets.order(match.choice));
  if (!topTens.playerId) topTens.show(chooser.choice);
  document.body.dataset.state = "playing";
  update();
}
