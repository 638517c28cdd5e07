import assert from "node:assert/strict";
import { test } from "node:test";
import { FLAGGED, HIDDEN, UNKNOWN } from "../../src/terrasweep/web/core/codes.js";
import { LiveCache } from "../../src/terrasweep/web/state/cache.js";
import { ChunkStore } from "../../src/terrasweep/web/state/chunks.js";

/** A network whose answers the test gives, and a clock that it turns. */
function network(context) {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const requests = [];
  const settle = async () => {
    await new Promise(setImmediate);
    context.mock.timers.tick(10_000);
  };
  const load = (key, signal) =>
    new Promise((resolve, reject) => {
      signal.onabort = reject;
      requests.push({ key, signal, resolve, reject });
    });
  const answer = (value) => {
    requests.shift().resolve(value);
    return settle();
  };
  return { requests, load, answer, settle };
}

const cacheOn = ({ load }, more) => new LiveCache({ load, onArrival() {}, spare: 2, restMs: 10, ...more });
const chunk = (version) => ({ version, codes: new Uint8Array(65536).fill(HIDDEN) });
const patch = (previous, version, code) => ({
  x: 0,
  y: 0,
  previous,
  version,
  places: [33],
  codes: new Uint8Array(64).fill(code),
});

function storeOn({ load }) {
  const store = new ChunkStore({ width: 512, height: 256 }, load);
  store.want([0]);
  return store;
}

test("the cache loads a few at a time in order, and cancels what is no longer wanted", (context) => {
  const net = network(context);
  const cache = cacheOn(net);
  cache.want([8, 7, 6, 5, 4, 3, 2, 1]);
  cache.want([7]);
  assert.deepEqual(
    net.requests.map(({ key, signal }) => (signal.aborted ? -key : key)),
    [-8, 7, -6, -5, -4, -3],
  );
});

test("an outdated value stays until its successor arrives, through a failure too", async (context) => {
  const net = network(context);
  const cache = cacheOn(net);
  cache.want([1]);
  await net.answer("old");
  assert.equal(net.requests.length, 0);
  cache.expire([1]);
  net.requests.shift().reject();
  await net.settle();
  assert.equal(cache.get(1), "old");
  await net.answer("new");
  assert.equal(cache.get(1), "new");
});

test("the cache lets go of what was wanted longest ago", async (context) => {
  const net = network(context);
  const disposed = [];
  const cache = cacheOn(net, { dispose: (value) => disposed.push(value) });
  for (const key of [1, 2, 3, 1, 4, 5]) {
    cache.want([key]);
    if (net.requests.length) await net.answer(key);
  }
  assert.deepEqual(disposed, [2, 3]);
});

test("what scrolled past before it arrived pushes nothing out", async (context) => {
  const net = network(context);
  const cache = cacheOn(net);
  cache.want([1]);
  await net.answer("kept");
  for (const key of [2, 3, 4, 5]) cache.want([key]);
  assert.equal(cache.get(1), "kept");
});

test("patches that overtake a chunk are applied to it, and older ones are not", async (context) => {
  const net = network(context);
  const store = storeOn(net);
  store.patch(patch(1, 3, 1));
  store.patch(patch(3, 4, 2));
  assert.equal(store.codeAt(8, 8), UNKNOWN);
  await net.answer(chunk(3));
  assert.deepEqual([store.codeAt(8, 8), store.codeAt(15 + 512, 15), store.codeAt(16, 8)], [2, 2, HIDDEN]);
  store.expireBefore([0], 4);
  assert.equal(net.requests.length, 0);
});

test("a gap in the patches fetches the chunk again", async (context) => {
  const net = network(context);
  const store = storeOn(net);
  await net.answer(chunk(3));
  store.patch(patch(4, 5, 1));
  store.expireBefore([0], 5);
  assert.equal(store.codeAt(8, 8), HIDDEN);
  assert.equal(net.requests.length, 1);
});

test("a predicted flag shows until its own move is answered", async (context) => {
  const net = network(context);
  const store = storeOn(net);
  await net.answer(chunk(0));
  store.predict({ x: 1, y: 2 }, FLAGGED, "second");
  store.settle({ x: 1, y: 2 }, "first");
  assert.equal(store.codeAt(1, 2), FLAGGED);
  store.settle({ x: 1, y: 2 }, "second");
  assert.equal(store.codeAt(1, 2), HIDDEN);
});
