import assert from "node:assert/strict";
import { test } from "node:test";
import { Outbox } from "../../src/terrasweep/web/state/outbox.js";

/** An open outbox, with the ids that it has sent and given up. */
function setUp(context) {
  context.mock.timers.enable({ apis: ["setTimeout", "Date"] });
  const [sent, expired] = [[], []];
  const outbox = new Outbox(
    null,
    (id) => sent.push(id),
    (id) => expired.push(id),
  );
  outbox.setOpen(true);
  const play = (ids) => {
    for (const id of ids) outbox.add(id, { madeAt: Date.now() });
  };
  return { outbox, play, expired, news: () => sent.splice(0).join(""), wait: (ms) => context.mock.timers.tick(ms) };
}

test("moves that cannot be saved wait as long as asked, then go one at a time with later ones behind", (context) => {
  const { outbox, play, news, wait } = setUp(context);
  play("ab");
  assert.equal(news(), "ab");
  for (const id of "ab") assert.ok(outbox.postpone(id, 503, 4));
  play("c");
  wait(3999);
  assert.deepEqual([news(), outbox.isStalled], ["", true]);
  wait(2001);
  assert.deepEqual([news(), outbox.isStalled], ["a", true]);
  outbox.settle("a");
  play("d");
  assert.deepEqual([news(), outbox.isStalled], ["b", false]);
  for (const id of "bcd") outbox.settle(id);
  play("ef");
  assert.equal(news(), "cdef");
});

test("a pause outlasts a reconnection, and waits for the moves that are on their way", (context) => {
  const { outbox, play, news, wait } = setUp(context);
  play("ab");
  outbox.postpone("a", 503, 1);
  wait(1500);
  assert.equal(news(), "ab");
  outbox.postpone("b", 503, 1);
  for (const isOpen of [false, true]) outbox.setOpen(isOpen);
  assert.deepEqual([news(), outbox.isStalled], ["", true]);
  wait(1500);
  assert.equal(news(), "a");
});

test("a backlog waits out the limit on moves, while haste and the rules refuse for good", (context) => {
  const { outbox, play, news, wait } = setUp(context);
  play("a");
  assert.equal(outbox.postpone("a", 429, 1), false);
  for (const isOpen of [false, true]) outbox.setOpen(isOpen);
  assert.deepEqual([outbox.postpone("a", 409, 1), outbox.postpone("a", 429, 1)], [false, true]);
  wait(1500);
  assert.deepEqual([news(), outbox.isStalled], ["aaa", false]);
});

test("a move is given up after five minutes, and the stall ends with the last", (context) => {
  const { outbox, play, news, wait, expired } = setUp(context);
  play("a");
  wait(299_500);
  outbox.postpone("a", 503, 1);
  play("b");
  wait(1500);
  assert.deepEqual([news(), expired, outbox.isStalled], ["ab", ["a"], true]);
  wait(299_000);
  outbox.postpone("b", 503, 1);
  wait(1500);
  assert.deepEqual([news(), expired, outbox.isStalled, outbox.isHeld], ["", ["a", "b"], false, false]);
});
