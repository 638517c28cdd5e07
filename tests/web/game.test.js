import assert from "node:assert/strict";
import { test } from "node:test";
import { CHEST, FLAGGED, HIDDEN, WATER } from "../../src/terrasweep/web/kit/codes.js";
import { CellClicks, opFor } from "../../src/terrasweep/web/kit/input/clicks.js";
import { SCORES, scoreOf } from "../../src/terrasweep/web/kit/sound/scores.js";
import { describeCell } from "../../src/terrasweep/web/kit/ui/sentences.js";
import { listNames } from "../../src/terrasweep/web/planet/features/celebration/words.js";
import { adviceFor } from "../../src/terrasweep/web/planet/features/coach/advice.js";
import { chancesNear, Lessons } from "../../src/terrasweep/web/planet/features/coach/lessons.js";
import { explain } from "../../src/terrasweep/web/planet/features/feedback/sentences.js";
import { wayOf } from "../../src/terrasweep/web/planet/features/narrator/narrator.js";
import { Player } from "../../src/terrasweep/web/planet/state/player.js";

const BALANCE = {
  hit_points: 3,
  down_seconds: 30,
  skills: { drop: { level: 1, cooldown_seconds: 9 }, pulse: { level: 2 } },
};
const STANDING = { hp: 2, xp: 30, level: 1, level_xp: 0, next_level_xp: 120, down_until: null, ready_at: {} };
const CODES = { "#": HIDDEN, F: FLAGGED, C: CHEST, "~": WATER };

/** A board with water all around it. */
const boardOf =
  (...rows) =>
  ({ x, y }) =>
    CODES[rows[y]?.[x] ?? "~"] ?? Number(rows[y][x]);

test("countdowns run on the server's clock, and a player gets up with full health untold", (context) => {
  context.mock.timers.enable({ apis: ["Date"], now: 5000 });
  const player = new Player(BALANCE);
  player.greet({ ...STANDING, hp: 0, down_until: 1030, ready_at: { drop: 1002.5 } }, 1000);
  assert.deepEqual([player.hp, player.secondsDown, player.cooldownOf("drop")], [0, 30, 2.5]);
  assert.equal(player.secondsToNextCount, 0.5);
  context.mock.timers.tick(30_000);
  assert.deepEqual([player.hp, player.secondsDown, player.cooldownOf("drop")], [3, 0, 0]);
  assert.equal(player.secondsToNextCount, null);
});

test("a greeting is not news, and a level unlocks its skills", () => {
  const player = new Player(BALANCE);
  const news = [];
  player.changed.on((before, after) => news.push([before.level, after.level]));
  player.greet(STANDING, 0);
  assert.deepEqual([player.knows("drop"), player.knows("pulse"), player.shareOfLevel], [true, false, 0.25]);
  player.update({ ...STANDING, level: 2 });
  assert.deepEqual([news, player.knows("pulse")], [[[1, 2]], true]);
});

test("flag mode flags, but still opens chests and chords", () => {
  const taps = (isFlagging) => [HIDDEN, FLAGGED, CHEST, 2, WATER].map((code) => opFor("tap", code, isFlagging));
  assert.deepEqual(taps(false), ["reveal", null, "reveal", "chord", null]);
  assert.deepEqual(taps(true), ["flag", "flag", "reveal", "chord", null]);
});

/** Clicks on a row of cells, whose codes the test can change. */
function row(codes, game = {}) {
  const clicks = new CellClicks(({ x }) => codes[x], { name: "test", ...game });
  function click(x, kind, half = "first") {
    const move = clicks.moveFor({ x, y: 0 }, kind, half);
    return move && `${move.op} ${move.cell.x}`;
  }
  return { clicks, click };
}

test("a double tap chords its number, even if the second tap slips onto the hidden cell beside it", () => {
  const { click } = row([1, HIDDEN], { chordsByDoubleTap: true });
  assert.deepEqual([click(0, "tap"), click(0, "tap", "second"), click(0, "tap", "second")], [null, "chord 0", null]);
  assert.equal(click(1, "tap", "same spot"), "chord 0");
  assert.deepEqual([click(0, "tap"), click(1, "tap", "second")], [null, null]);
  assert.equal(click(1, "tap"), "reveal 1");
});

test("the second half of a double click neither chords the number that the first opened nor lifts its flag", () => {
  const codes = [HIDDEN, HIDDEN];
  const { clicks, click } = row(codes);
  assert.equal(click(0, "primary"), "reveal 0");
  codes[0] = 1;
  assert.equal(click(0, "primary", "second"), null);
  clicks.toggleFlagging();
  assert.deepEqual([click(1, "primary"), click(1, "primary", "second")], ["flag 1", null]);
  assert.deepEqual([click(1, "flag"), click(1, "flag", "same spot")], ["flag 1", "flag 1"]);
});

test("a cell that opens under a press is not chorded", () => {
  const codes = [HIDDEN];
  const { clicks, click } = row(codes);
  clicks.press({ x: 0, y: 0 }, "primary");
  codes[0] = 1;
  assert.equal(click(0, "primary"), null);
  clicks.release();
  assert.equal(click(0, "primary"), "chord 0");
});

test("a reveal's pitch rises with its number, a blast falls, and a flood is one sound", () => {
  const pitches = [1, 2, 3, 4, 5, 6, 7, 8].map((number) => scoreOf("reveal", { result: "revealed" }, number)[0].hz);
  assert.ok(pitches.slice(1).every((hz, i) => hz > pitches[i]));
  assert.ok(scoreOf("reveal", { result: "exploded" }, 12).every(({ hz, toHz }) => toHz < hz));
  assert.equal(scoreOf("reveal", { result: "revealed" }, 0), SCORES.flood);
  assert.deepEqual(scoreOf("chord", { result: "nothing" }, 1), []);
});

test("the coach points at a proven mine, and at a chord only where its flags are proven", () => {
  const centre = { x: 0, y: 0 };
  assert.deepEqual(chancesNear(boardOf("1#", "C~"), centre), { flag: { x: 1, y: 0 }, chest: { x: 0, y: 1 } });
  assert.deepEqual(chancesNear(boardOf("1F1#"), centre), { chord: { x: 2, y: 0 } });
  assert.deepEqual(chancesNear(boardOf("1#~1#1#"), centre), { flag: { x: 4, y: 0 } });
  assert.deepEqual(chancesNear(boardOf("F1#"), centre), {});
});

test("lessons come in order, and end when learned or ignored", () => {
  let kept = null;
  const memory = {
    read: () => kept,
    write(names) {
      kept = names;
    },
  };
  const lessons = new Lessons(memory);
  const cell = { x: 1, y: 1 };
  const situation = { chances: { chord: cell, flag: cell }, usable: ["defuse", "drop"] };
  assert.equal(lessons.dueIn(situation).name, "flag");
  lessons.learn("flag");
  assert.equal(lessons.dueIn(situation).name, "chord");
  assert.equal(lessons.dueIn({ ...situation, chances: { flag: cell } }).name, "more-flags");
  for (let move = 0; move < 10; move++) lessons.ignore("chord");
  assert.equal(new Lessons(memory).dueIn(situation), undefined);
  assert.equal(lessons.dueIn({ ...situation, wasHurt: true }).name, "defuse");
  lessons.learn("defuse");
  assert.equal(lessons.dueIn({ ...situation, chances: {} }).name, "drop");
});

test("sentences describe cells, ways and results", () => {
  assert.equal(describeCell(boardOf("#F#", "~2~"), { x: 1, y: 1 }), "2, with 2 hidden and 1 marked.");
  assert.equal(wayOf({ x: 1, y: -2 }), "2 north 1 east");
  const blast = (mines, shielded, hp) =>
    explain("chord", { result: "exploded", cells: Array(mines), shielded, player: { hp } });
  assert.match(blast(1, true, 3), /Your shield took the blast/);
  assert.match(blast(2, false, 1), /2 mines went off. They cost 2 hit points/);
  assert.match(blast(3, true, 0), /took one, and the others knocked you down/);
  assert.match(explain("pulse", { result: "pulsed", mines: [] }), /no mine/);
  assert.match(explain("sweep", { result: "nothing" }), /still ready/);
  assert.equal(explain("chord", { result: "nothing" }), "");
  assert.equal(listNames(["Chad", "Mali", "Niger", "Togo"]), "Chad, Mali and 2 more");
});

test("the coach passes over the mines of a cleared district, but not its chest", () => {
  const lessons = new Lessons({ read: () => [], write() {} });
  function pointedAt(...cleared) {
    const codeAt = boardOf("1#C~~1#");
    const planet = {
      canPlay: true,
      codeAt,
      countryAt() {},
      world: { height: 1 },
      balance: BALANCE,
      player: {},
      chunks: { codeAt: (x, y) => codeAt({ x, y }) },
      crews: { knots: { count: 0 }, taken: new Set() },
      districts: { cleared: new Set(cleared), numberAt: ({ x }) => (x < 4 ? 1 : 2) },
      landings: { isOffered: () => false },
    };
    const centreCell = { x: 0, y: 0 };
    const view = { ...centreCell, centreCell, zoom: 20, screen: { width: 400, height: 400 } };
    const camera = { ...view, canAim: true, isTouched: true, isInClearView: () => true };
    const rest = { rules: {}, flights: {}, cursor: {}, toolbox: { tools: [] }, goal: { leftovers: { cells: [] } } };
    return adviceFor({ planet, camera, ...rest }, lessons, centreCell).cell.x;
  }
  assert.deepEqual([pointedAt(), pointedAt(1), pointedAt(1, 2)], [1, 6, 2]);
});
