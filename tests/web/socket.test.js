import assert from "node:assert/strict";
import { test } from "node:test";
import { Socket } from "../../src/terrasweep/web/kit/net/socket.js";

const SILENCE_MS = 50_000;

/** A socket whose server the test plays, on a clock that it turns. */
function connected(context) {
  context.mock.timers.enable({ apis: ["setTimeout", "Date"] });
  context.mock.method(performance, "now", () => Date.now());
  const [wires, losses] = [[], []];
  class Wire {
    static OPEN = 1;
    readyState = 1;
    constructor() {
      wires.push(this);
    }
    send() {}
    close() {}
  }
  const page = { window: globalThis, location: { origin: "http://here" }, addEventListener() {} };
  Object.assign(globalThis, page, { WebSocket: Wire });
  const socket = new Socket("/live", SILENCE_MS, { receive() {}, lose: () => losses.push(Date.now()) });
  const waitUntil = (time) => {
    while (Date.now() < time) context.mock.timers.tick(100);
  };
  return { socket, wires, losses, waitUntil, hear: () => wires.at(-1).onmessage({ data: "" }) };
}

test("a socket that is never greeted is dropped, and another is tried", (context) => {
  const { wires, losses, waitUntil } = connected(context);
  waitUntil(36_000);
  assert.deepEqual([losses, wires.length], [[35_000], 2]);
});

test("silence counts from the last message", (context) => {
  const { losses, waitUntil, hear } = connected(context);
  for (const time of [1000, 30_000, 79_000, 80_000]) {
    waitUntil(time);
    hear();
  }
  waitUntil(140_000);
  assert.deepEqual(losses, [80_000 + SILENCE_MS]);
});

test("the wait for an answer counts from the first move that has none", (context) => {
  const { socket, losses, waitUntil, hear } = connected(context);
  hear();
  socket.send({}, false);
  for (const time of [10_000, 13_000]) {
    waitUntil(time);
    socket.send({}, true);
  }
  waitUntil(30_000);
  assert.deepEqual(losses, [16_000]);
});

test("a server that was too slow for one socket gets longer on the next, until it has answered", (context) => {
  const { socket, losses, waitUntil, hear } = connected(context);
  for (const time of [0, 7000, 30_000]) {
    waitUntil(time);
    hear();
    socket.send({}, true);
  }
  waitUntil(40_000);
  assert.deepEqual(losses, [6000, 36_000]);
});

test("an answer brings back the longer wait", (context) => {
  const { socket, losses, waitUntil, hear } = connected(context);
  socket.send({}, true);
  waitUntil(5000);
  hear();
  waitUntil(60_000);
  assert.deepEqual(losses, [5000 + SILENCE_MS]);
});

test("a closed socket reports no loss and tries no other", (context) => {
  const { socket, wires, losses, waitUntil, hear } = connected(context);
  hear();
  socket.close();
  waitUntil(60_000);
  assert.deepEqual([losses, wires.length], [[], 1]);
});
