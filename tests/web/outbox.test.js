import assert from "node:assert/strict";
import { test } from "node:test";
import { Outbox } from "../../src/terrasweep/web/kit/net/outbox.js";

const refusal = (status, seconds) => ({ status, error: "Not now.", retry_after: seconds });

/** An open outbox, with the ids that it has sent and given up. */
function setUp(context) {
  context.mock.timers.enable({ apis: ["setTimeout", "Date"] });
  const [sent, expired] = [[], []];
  const outbox = new Outbox(null, (id) => sent.push(id), { mayRepeat: ({ op }) => op === "reveal" });
  outbox.expired.on((moves) => expired.push(...moves.map(([id]) => id)));
  outbox.setOpen(true);
  const play = (ids, op = "flag") => {
    for (const id of ids) outbox.add(id, { op });
  };
  return { outbox, play, expired, news: () => sent.splice(0).join(""), wait: (ms) => context.mock.timers.tick(ms) };
}

for (const [status, delay] of [
  [503, "unsaved"],
  [429, "busy"],
]) {
  test(`moves refused with ${status} wait as long as asked, then go one at a time with later ones behind`, (context) => {
    const { outbox, play, news, wait } = setUp(context);
    play("ab");
    assert.equal(news(), "ab");
    for (const id of "ab") assert.ok(outbox.postpone(id, refusal(status, 4)));
    play("c");
    wait(3999);
    assert.deepEqual([news(), outbox.delay], ["", delay]);
    wait(2001);
    assert.deepEqual([news(), outbox.delay], ["a", delay]);
    outbox.settle("a");
    play("d");
    assert.equal(news(), "b");
    for (const id of "bcd") outbox.settle(id);
    play("ef");
    assert.deepEqual([news(), outbox.delay, outbox.isWaiting], ["cdef", "", false]);
  });
}

test("a pause outlasts a reconnection, and waits for the moves that are on their way", (context) => {
  const { outbox, play, news, wait } = setUp(context);
  play("ab");
  outbox.postpone("a", refusal(503, 1));
  wait(1500);
  assert.equal(news(), "ab");
  outbox.postpone("b", refusal(503, 1));
  for (const isOpen of [false, true]) outbox.setOpen(isOpen);
  assert.deepEqual([news(), outbox.delay], ["", "unsaved"]);
  wait(1500);
  assert.equal(news(), "a");
});

test("no wait for a limit is so long that a move is dropped, while the rules refuse for good", (context) => {
  const { outbox, play, news, wait, expired } = setUp(context);
  play("a");
  assert.deepEqual([outbox.postpone("a", refusal(409, 1)), outbox.postpone("a", refusal(429, 400))], [false, true]);
  play("b");
  wait(399_000);
  assert.deepEqual([news(), outbox.longLimit], ["a", "Not now."]);
  wait(3000);
  for (const isOpen of [false, true]) outbox.setOpen(isOpen);
  outbox.settle("a");
  assert.deepEqual([news(), expired, outbox.longLimit], ["aab", [], ""]);
});

test("a move is given up after five minutes, and takes those behind it along", (context) => {
  const { outbox, play, news, wait, expired } = setUp(context);
  play("a");
  wait(299_500);
  outbox.postpone("a", refusal(503, 1));
  play("b");
  wait(1500);
  assert.deepEqual([news(), expired, outbox.delay, outbox.isWaiting], ["a", ["a", "b"], "", false]);
});

test("moves are given up on time while there is no connection, but not those ahead of the late one", (context) => {
  const { outbox, play, wait, expired } = setUp(context);
  play("a", "reveal");
  play("b");
  outbox.setOpen(false);
  play("c");
  wait(299_999);
  assert.deepEqual(expired, []);
  wait(1);
  assert.deepEqual([expired, [...outbox.moves.keys()]], [["b", "c"], ["a"]]);
});

test("a move that was never sent waits for any length of time", (context) => {
  const { outbox, play, news, wait, expired } = setUp(context);
  outbox.setOpen(false);
  play("a");
  wait(86_400_000);
  outbox.setOpen(true);
  assert.deepEqual([news(), expired], ["a", []]);
});

test("a slow answer is told once, and a prompt one never", (context) => {
  const { outbox, play, news, wait } = setUp(context);
  const onSlow = context.mock.fn();
  outbox.slowed.on(onSlow);
  play("a");
  wait(1400);
  play("bc");
  outbox.settle("a");
  wait(1400);
  assert.equal(outbox.isWaiting, false);
  wait(100);
  assert.deepEqual([outbox.delay, outbox.isWaiting, onSlow.mock.callCount()], ["busy", true, 1]);
  for (const id of "bc") outbox.settle(id);
  play("d");
  assert.deepEqual([news(), outbox.isWaiting], ["abcd", false]);
});

test("a limit that meets the first move on a new connection keeps those behind it from expiring too", (context) => {
  const { outbox, play, wait, expired } = setUp(context);
  play("ab");
  for (const isOpen of [false, true]) outbox.setOpen(isOpen);
  outbox.postpone("a", refusal(429, 600));
  wait(599_000);
  assert.deepEqual([[...outbox.moves.keys()], expired], [["a", "b"], []]);
});
