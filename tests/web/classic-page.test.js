import assert from "node:assert/strict";
import { test } from "node:test";
import { feedbackFor } from "../../src/terrasweep/web/classic/feedback.js";
import { lookBack, percentOf, verdictOf } from "../../src/terrasweep/web/classic/game/hindsight.js";
import { fragmentOf, linkToRecording, readRecording } from "../../src/terrasweep/web/classic/game/links.js";
import { measure, whyNoRecord } from "../../src/terrasweep/web/classic/game/measures.js";
import { Playback } from "../../src/terrasweep/web/classic/game/playback.js";
import { minesLeft } from "../../src/terrasweep/web/classic/game/position.js";
import { boardAfter, minesAt } from "../../src/terrasweep/web/classic/game/recording.js";
import { noteWin, readRecords, relinkWin } from "../../src/terrasweep/web/classic/game/records.js";
import { problemWith, readChoice } from "../../src/terrasweep/web/classic/game/settings.js";
import { BoardClicks } from "../../src/terrasweep/web/classic/input/clicks.js";
import { Mouse } from "../../src/terrasweep/web/classic/input/mouse.js";
import { dailyEvent } from "../../src/terrasweep/web/classic/race/events.js";
import { looksOf, MINE, WRONG_FLAG } from "../../src/terrasweep/web/classic/view/looks.js";
import { EXPLODED, FLAGGED, HIDDEN } from "../../src/terrasweep/web/kit/codes.js";
import { numberScore, SCORES } from "../../src/terrasweep/web/kit/sound/scores.js";

const RULES = {
  presets: [{ name: "Beginner", width: 9, height: 9, mines: 10, least_bbbv: 4 }],
  least_bbbv: 3,
  least_side: 4,
  most_side: 100,
  most_actions: 20_000,
  score_start: 1000,
  score_a_mine: 10,
  score_a_second: 5,
};

// The first click opens the two top rows, which prove the third. The bottom row hides one more mine.
//   0 0 0 0
//   1 1 1 1
//   * . . *
//   . . . *
const SETTINGS = { width: 4, height: 4, mines: 3, no_guess: false, win_by_flags: false };
const MINES = minesAt(SETTINGS, [
  [0, 2],
  [3, 2],
  [3, 3],
]);
const recorded = (...actions) => ({ settings: SETTINGS, mines: MINES, actions });
const FIRST = ["reveal", 0, 0, 0];
const WON = recorded(
  ["flag", 0, 2, 0],
  FIRST,
  ["chord", 1, 1, 400],
  ...[0, 1, 2].map((x) => ["reveal", x, 3, 2500 + x]),
);
const LOST = recorded(FIRST, ["flag", 1, 3, 300], ["flag", 0, 2, 400], ["reveal", 3, 3, 2 ** 33]);
const endOf = (recording) => boardAfter(recording, recording.actions.length);

test("a link carries a whole game", () => {
  const optioned = { ...WON, settings: { ...SETTINGS, no_guess: true, win_by_flags: true } };
  for (const recording of [WON, LOST, optioned])
    assert.deepEqual(readRecording(fragmentOf(recording), RULES), recording);
});

test("a link says before its fragment what a chat should show", () => {
  const { width, height, mines } = SETTINGS;
  assert.equal(linkToRecording(WON), `/classic?game=${width}x${height}x${mines}-won-2502${fragmentOf(WON)}`);
  assert.match(linkToRecording(LOST), /-lost-8589934592#replay=1\./);
});

test("a link that is cut short, garbled or no finished game gets a sentence", () => {
  const whole = fragmentOf(WON);
  const cut = Array.from({ length: whole.length - 8 }, (_, i) => whole.slice(0, 8 + i));
  const unsound = [
    recorded(FIRST),
    recorded(...LOST.actions, ["flag", 1, 2, 2 ** 34]),
    recorded(FIRST, ["reveal", 0, 4, 1]),
    { ...LOST, settings: { ...SETTINGS, width: 101 } },
    {
      ...LOST,
      mines: minesAt({ width: 4, height: 9 }, [
        [0, 2],
        [3, 3],
        [0, 8],
      ]),
    },
  ];
  for (const fragment of [...cut, `${whole}%20`, `#replay=1.${"_".repeat(400)}AA`, ...unsound.map(fragmentOf)]) {
    assert.throws(() => readRecording(fragment, RULES), /link is broken/, fragment);
  }
  assert.throws(() => readRecording(whole.replace("=1.", "=2."), RULES), /another version/);
});

test("a bad size gets a sentence, and a bad kept choice gives way to Beginner", () => {
  assert.equal(problemWith({ width: 4, height: 100, mines: 391 }, RULES), "");
  assert.match(problemWith({ width: 3, height: 9, mines: 1 }, RULES), /width .* from 4 to 100/);
  assert.match(problemWith({ width: 9, height: Number.NaN, mines: 1 }, RULES), /height/);
  for (const mines of [0, 8, 1.5]) assert.match(problemWith({ width: 4, height: 4, mines }, RULES), /from 1 to 7/);
  const beginner = { width: 9, height: 9, mines: 10, no_guess: false, win_by_flags: false, mode: "instant" };
  for (const kept of [null, 7, { width: 500, mode: "x" }]) assert.deepEqual(readChoice(kept, RULES), beginner);
});

test("a win is measured, and says why it holds no record", () => {
  const measures = measure(endOf(WON), 2.5, 6, RULES);
  assert.deepEqual(measures, {
    isWon: true,
    seconds: 2.5,
    clicks: 6,
    bbbv: 6,
    solved: 6,
    speed: 2.4,
    efficiency: 1,
    score: 1018,
  });
  assert.equal(measure(endOf(WON), 999, 6, RULES).score, 0);
  assert.equal(measure(endOf(LOST), 0, 4, RULES).speed, null);
  assert.equal(whyNoRecord(SETTINGS, measures, RULES), "");
  assert.match(whyNoRecord(SETTINGS, { bbbv: 2 }, RULES), /3BV is 2, and a record needs 3/);
  assert.match(whyNoRecord({ ...SETTINGS, win_by_flags: true }, measures, RULES), /unscored/);
});

test("a loss shows the mines, the one hit and the wrong flags, and a win flags every mine", () => {
  assert.deepEqual(
    [...looksOf(endOf(LOST)).slice(8)],
    [FLAGGED, HIDDEN, HIDDEN, MINE, HIDDEN, WRONG_FLAG, HIDDEN, EXPLODED],
  );
  assert.equal(looksOf(boardAfter(LOST, 3)).includes(MINE), false);
  assert.equal(looksOf(endOf(WON)).filter((look) => look === FLAGGED).length, 3);
  assert.deepEqual([minesLeft(endOf(LOST)), minesLeft(endOf(WON))], [1, 0]);
});

test("a loss is judged from the position before it", () => {
  assert.equal(
    verdictOf(lookBack(LOST, endOf(LOST))),
    "There was a certain move: 2 cells could be proved safe. The cell that went off was 25% likely to be a mine.",
  );
  assert.match(
    verdictOf({ odds: Float64Array.of(Number.NaN, 0.5, 0.5), hit: [1] }),
    /no certain move.* none was safer/,
  );
  assert.match(
    verdictOf({ odds: Float64Array.of(1 / 3, 1), hit: [1] }),
    /certainly a mine, against 33.33% for the safest/,
  );
  assert.match(verdictOf({ odds: null, hit: [1] }), /too tangled/);
  assert.deepEqual(
    [0, 1e-9, 0.999, 1].map((chance) => percentOf(chance, 0)),
    [0, 1, 99, 100],
  );
});

test("a replay keeps the game's pace, and seeks both ways", () => {
  const playback = new Playback(WON);
  const movesAfter = (ms) => {
    playback.advance(ms);
    return playback.moves;
  };
  assert.deepEqual([100, 400, 399, 1, 9999].map(movesAfter), [0, 2, 2, 3, 6]);
  assert.deepEqual([playback.position.status, playback.seconds], ["won", 2.502]);
  playback.seek(3);
  assert.deepEqual([playback.position.codes, playback.seconds], [boardAfter(WON, 3).codes, 0.4]);
});

test("each move has its sound", () => {
  const scoreOf = (recording, move) =>
    feedbackFor(boardAfter(recording, move).codes, boardAfter(recording, move + 1)).score;
  const expected = [SCORES.flag, SCORES.flood, numberScore(2), numberScore(1), numberScore(1), SCORES.fanfare];
  assert.deepEqual(
    WON.actions.map((_, move) => scoreOf(WON, move)),
    expected,
  );
  assert.deepEqual(scoreOf(LOST, 3), [...SCORES.blast, ...SCORES.down]);
});

test("the browser keeps ten wins a size, each game once, and bests that outlast their rows", (context) => {
  const kept = new Map();
  const value = { getItem: (key) => kept.get(key) ?? null, setItem: (key, text) => kept.set(key, text) };
  Object.defineProperty(globalThis, "localStorage", { value, configurable: true });
  context.after(() => delete globalThis.localStorage);
  const choice = { ...SETTINGS, mode: "instant" };
  const win = (seconds, speed, key = `${seconds} ${speed}`) =>
    noteWin(choice, { seconds, bbbv: 6, clicks: 6, speed, efficiency: 1 }, { key, link: "" });
  assert.deepEqual(win(50, 9), ["time", "speed", "efficiency"]);
  assert.deepEqual(win(50, 1), []);
  for (let seconds = 10; seconds > 0; seconds--) assert.deepEqual(win(seconds, 1), ["time"]);
  assert.deepEqual(win(0.5, 1, "1 1"), []);
  relinkWin(SETTINGS, { key: "2 1", link: "/classic?replay=two" });
  const { wins, speed } = readRecords(SETTINGS);
  assert.deepEqual([wins[0].link, wins[1].link], ["", "/classic?replay=two"]);
  assert.deepEqual([wins.map(({ seconds }) => seconds), speed], [[1, 2, 3, 4, 5, 6, 7, 8, 9, 10], 9]);
  assert.deepEqual([...kept.keys()], ["terrasweep/1/classic/records/4x4x3"]);
  kept.set([...kept.keys()][0], '{"wins": [null, {"seconds": "x"}]}');
  assert.deepEqual(readRecords(SETTINGS), { wins: [], speed: 0, efficiency: 0 });
});

/** The clicks that come of some `[x, buttons]`, on a row of cells 20 pixels wide. */
function clicksOf(...events) {
  const clicks = [];
  const mouse = new Mouse({ press() {}, release() {}, click: (cell, click) => clicks.push(`${click} ${cell.x}`) });
  for (const [x, buttons] of events) mouse.update({ x, y: 0 }, { x: Math.floor(x / 20), y: 0 }, buttons);
  return clicks;
}

test("the mouse's buttons act as they always have", () => {
  assert.deepEqual(clicksOf([1, 1]), []);
  assert.deepEqual(clicksOf([1, 1], [19, 1], [19, 0]), ["primary 0"]);
  assert.deepEqual(clicksOf([19, 1], [21, 0]), ["primary 0"]);
  assert.deepEqual(clicksOf([10, 1], [30, 1], [10, 1], [10, 0]), []);
  assert.deepEqual(clicksOf([1, 2], [1, 0]), ["flag 0"]);
  assert.deepEqual(clicksOf([1, 4], [1, 0]), ["chord 0"]);
  for (const stays of [1, 2]) assert.deepEqual(clicksOf([1, 1], [1, 3], [1, stays], [1, 0]), ["chord 0"]);
  assert.deepEqual(clicksOf([10, 2], [30, 2], [30, 3], [30, 0]), ["flag 0", "chord 1"]);
});

test("a double click is one click, but for the right button", () => {
  const [position, ops] = [boardAfter(WON, 2), []];
  const play = (op, { x, y }) => ops.push(op) && position.play(op, x, y);
  const hand = new BoardClicks(() => ({ position, play }));
  const double = (cell, click) => ["first", "second"].map((half) => hand.click(cell, click, half));
  double({ x: 2, y: 2 }, "primary");
  double({ x: 1, y: 1 }, "tap");
  double({ x: 3, y: 3 }, "flag");
  assert.deepEqual(ops, ["reveal", "chord", "flag", "flag"]);
});

test("a press sinks the cell that would open, or all that a chord would, and nothing after the end", () => {
  const sunk = (position, cell, click) => {
    const hand = new BoardClicks(() => ({ position }));
    hand.press(cell, click);
    return hand.pressed.length;
  };
  const [playing, hidden, number] = [boardAfter(WON, 2), { x: 1, y: 3 }, { x: 1, y: 1 }];
  assert.deepEqual([sunk(playing, hidden, "primary"), sunk(playing, { x: 0, y: 2 }, "primary")], [1, 0]);
  assert.deepEqual([sunk(playing, number, "primary"), sunk(playing, hidden, "chord")], [9, 9]);
  assert.equal(sunk(endOf(LOST), number, "chord"), 0);
});

test("on a daily page that is open over midnight, each game counts down to the end of its own day", async (context) => {
  context.mock.timers.enable({ apis: ["Date"] });
  context.mock.method(globalThis, "fetch", async () => Response.json({ day: "2026-12-31", ends_in: 60 }));
  const { secondsLeftOf } = await dailyEvent({ blast_seconds: 10 });
  context.mock.timers.tick(90_000);
  assert.deepEqual([null, "2026-12-31", "2027-01-01"].map(secondsLeftOf), [-30, -30, 86_370]);
});
