import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Board, bbbv, neighbours, solvedBbbv } from "../../src/terrasweep/web/classic/rules/board.js";
import { randomWords } from "../../src/terrasweep/web/classic/rules/chacha.js";
import { Deductions } from "../../src/terrasweep/web/classic/rules/deduce.js";
import { layMines, randBelow, randomSeed } from "../../src/terrasweep/web/classic/rules/layout.js";
import { mineOdds } from "../../src/terrasweep/web/classic/rules/odds.js";
import { stepsAround, withRim } from "../../src/terrasweep/web/classic/rules/rim.js";

const VECTORS = JSON.parse(readFileSync(new URL("../classic/vectors.json", import.meta.url)));
const OPS = { r: "reveal", f: "flag", c: "chord" };

const codesIn = (text) => Uint8Array.from(text, (digit) => Number.parseInt(digit, 16));

test("the keystream is that of RFC 8439", () => {
  for (const [seed, draw, skipped, expected] of VECTORS.keystreams) {
    const words = randomWords(seed, draw);
    const stream = Uint32Array.from({ length: skipped + 4 }, () => words.next().value);
    assert.equal(Buffer.from(stream.buffer, 4 * skipped).toString("hex"), expected);
  }
});

test("randBelow skips the words that would favour small results", () => {
  assert.equal(randBelow([2 ** 32 - 1, 2 ** 32 - 6, 2 ** 32 - 7].values(), 10), 9);
  assert.equal(randBelow([2 ** 32 - 1].values(), 16), 15);
});

test("a seed made offline is 32 new bytes", () => {
  assert.match(randomSeed(), /^[0-9a-f]{64}$/);
  assert.notEqual(randomSeed(), randomSeed());
});

test("plain and no-guess boards and their 3BV are the server's", async () => {
  for (const { settings, firsts, bbbvs, sha256 } of VECTORS.layouts) {
    const digest = createHash("sha256");
    for (const [number, first] of firsts.entries()) {
      const mines = await layMines(settings, createHash("sha256").update(`${number}`).digest("hex"), ...first);
      assert.equal(bbbv(settings, mines), bbbvs[number]);
      digest.update(mines);
    }
    assert.equal(digest.digest("hex"), sha256, JSON.stringify(settings));
  }
});

test("a hopeless search lets timers run, and gives up as the server does", async (t) => {
  let now = 0;
  t.mock.method(performance, "now", () => now++);
  for (const { settings, seed, first, error } of VECTORS.hopeless) {
    const timer = t.mock.fn();
    setTimeout(timer);
    await assert.rejects(layMines(settings, seed, ...first), { message: error });
    assert.equal(timer.mock.callCount(), 1);
  }
});

test("games end as the server's do, each move names what it changed, and nothing moves afterwards", async () => {
  for (const { settings, seed, moves, status, codes } of VECTORS.games) {
    const board = new Board(settings);
    for (const [letter, ...digits] of moves.split(" ")) {
      const [move, before] = [[OPS[letter], ...digits.map(Number)], board.codes.slice()];
      assert.equal(board.status, board.mines ? "playing" : "ready");
      if (board.needsMines(...move)) board.lay(await layMines(settings, seed, move[1], move[2]));
      const changed = board.play(...move).sort((a, b) => a - b);
      assert.deepEqual(
        changed,
        [...before.keys()].filter((index) => before[index] !== board.codes[index]),
      );
      assert.equal(board.flags, board.codes.filter((code) => code === 10).length);
    }
    for (const op of Object.values(OPS)) for (let x = 0; x < 5; x++) assert.deepEqual(board.play(op, x, 0), []);
    assert.deepEqual([board.status, board.codes], [status, codesIn(codes)]);
  }
});

test("an opening counts as solved once all its zeros are open, and a number only if no zero touches it", () => {
  const [settings, mines] = [{ width: 5, height: 4, mines: 1 }, codesIn("01000000000000000000")];
  const board = new Board(settings);
  const solvedAfter = (...move) => board.play(...move) && solvedBbbv(settings, mines, board.codes);
  board.lay(mines);
  const moves = [
    ["flag", 4, 3],
    ["reveal", 0, 3],
    ["reveal", 0, 0],
    ["flag", 4, 3],
    ["chord", 3, 3],
  ];
  assert.deepEqual(
    moves.map((move) => solvedAfter(...move)),
    [0, 0, 1, 1, 2],
  );
  assert.deepEqual([board.status, bbbv(settings, mines)], ["won", 2]);
});

test("nothing wraps", () => {
  assert.deepEqual(neighbours({ width: 5, height: 4 }, 4), [3, 8, 9]);
  assert.deepEqual(neighbours({ width: 5, height: 4 }, 15), [10, 11, 16]);
});

test("the search for proofs gives up on the same cells as the server's", () => {
  for (const { settings, codes, verdicts } of VECTORS.hard) {
    const padded = withRim(settings, codesIn(codes));
    const deductions = new Deductions(padded, stepsAround(settings));
    const hidden = [...padded.keys()].filter((cell) => padded[cell] === 9);
    for (const cell of hidden) deductions.verdict(cell); // A later search can settle a cell that was too hard.
    assert.equal(hidden.map((cell) => deductions.verdict(cell)).join(""), verdicts);
  }
});

test("odds are the server's, whatever is flagged", () => {
  for (const { settings, codes, odds } of VECTORS.positions) {
    const ours = mineOdds(settings, codesIn(codes.replace("9", "a"))).filter((chance) => !Number.isNaN(chance));
    assert.equal(ours.length, odds.length);
    for (const [i, chance] of odds.entries()) assert.ok(Math.abs(ours[i] - chance) <= (chance % 1 ? 1e-9 : 0));
  }
});

test("a position too tangled to count has no odds", () => {
  const codes = Uint8Array.from({ length: 31 * 31 }, (_, i) => ((i % 31) % 2 && Math.floor(i / 31) % 2 ? 3 : 9));
  assert.equal(mineOdds({ width: 31, height: 31, mines: 300 }, codes), null);
});
