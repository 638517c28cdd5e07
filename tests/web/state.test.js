import assert from "node:assert/strict";
import { test } from "node:test";
import { FLAGGED, HIDDEN, UNKNOWN } from "../../src/terrasweep/web/kit/codes.js";
import { tileKey, tilesOver } from "../../src/terrasweep/web/kit/grid.js";
import { LiveCache } from "../../src/terrasweep/web/planet/state/cache.js";
import { ChunkStore } from "../../src/terrasweep/web/planet/state/chunks.js";
import { decodePatches } from "../../src/terrasweep/web/planet/state/codec.js";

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
  assert.equal(net.requests.length, 0);
});

test("each cell of a patch lands in its own place, and no other changes", async (context) => {
  const net = network(context);
  const store = storeOn(net);
  await net.answer(chunk(3));
  const places = [0, 1, 31, 32, 500, 1023];
  const codes = Uint8Array.from({ length: 64 * places.length }, (_, index) => index % 7);
  store.patch({ ...patch(3, 4), places, codes });
  const expected = chunk(4).codes;
  for (const [index, code] of codes.entries()) {
    const [place, cell] = [places[index >> 6], index & 63];
    expected[((place >> 5) * 8 + (cell >> 3)) * 256 + (place & 31) * 8 + (cell & 7)] = code;
  }
  assert.deepEqual(store.get(0).codes, expected);
});

test("a gap in the patches fetches the chunk again", async (context) => {
  const net = network(context);
  const store = storeOn(net);
  await net.answer(chunk(3));
  store.patch(patch(4, 5, 1));
  assert.equal(store.codeAt(8, 8), HIDDEN);
  assert.equal(net.requests.length, 1);
});

test("a merged patch applies to any version that it spans", async (context) => {
  const net = network(context);
  const store = storeOn(net);
  await net.answer(chunk(3));
  store.patch(patch(1, 7, 2));
  store.patch(patch(5, 7, 1));
  assert.deepEqual([store.codeAt(8, 8), store.get(0).version, net.requests.length], [2, 7, 0]);
});

test("a chunk is fetched again only if it is behind what the socket said, even while it loaded", async (context) => {
  const net = network(context);
  const store = storeOn(net);
  store.expect(0, 4);
  await net.answer(chunk(3));
  assert.equal(net.requests.length, 1);
  store.expect(0, 5);
  await net.answer(chunk(5));
  store.expect(0, 5);
  assert.equal(net.requests.length, 0);
});

test("a chunk goes back with a server that is restored from a backup", async (context) => {
  const net = network(context);
  const store = storeOn(net);
  store.expect(0, 9);
  await net.answer(chunk(9));
  store.expect(0, 4);
  await net.answer(chunk(4));
  assert.deepEqual([store.get(0).version, net.requests.length], [4, 0]);
});

test("a message holds several patches", () => {
  const encoded = (x, places) => {
    const header = Buffer.alloc(26, "TSP\x01").fill(0, 4);
    header.writeUInt16LE(x, 4);
    header.writeBigUInt64LE(9n, 16);
    header.writeUInt16LE(places.length, 24);
    return [...header, ...places.flatMap((place) => [place, 0]), ...Buffer.alloc(32 * places.length, 0x21)];
  };
  const patches = decodePatches(Uint8Array.from([...encoded(3, [5, 6]), ...encoded(4, [7])]).buffer);
  assert.deepEqual(
    patches.map(({ x, version, places, codes }) => [x, version, [...places], codes.length, codes[0], codes.at(-1)]),
    [
      [3, 9, [5, 6], 128, 1, 2],
      [4, 9, [7], 64, 1, 2],
    ],
  );
});

test("a coarse tick expires the pictures above and below its tiles", () => {
  const over = [tileKey(0, 7, 4), tileKey(2, 1, 1), tileKey(3, 0, 0)];
  const beside = [tileKey(0, 8, 4), tileKey(2, 1, 0), tileKey(3, 1, 0)];
  assert.deepEqual(tilesOver([...over, ...beside], [[1, 1]], 2, { width: 4096, height: 2048 }), over);
});

test("a limit holds up every load for as long as the server asks", async (context) => {
  const net = network(context);
  const cache = cacheOn(net);
  cache.want([1]);
  net.requests.shift().reject({ retryMs: 15_000 });
  await net.settle();
  cache.want([1, 2]);
  assert.equal(net.requests.length, 0);
  await net.settle();
  assert.equal(net.requests.length, 2);
});

test("a flood over a whole screen is refetched well within the limit on tiles", async (context) => {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  let loads = 0;
  const cache = cacheOn({ load: async () => ++loads });
  cache.want(Array.from({ length: 80 }, (_, key) => key));
  for (let milliseconds = 0; milliseconds < 10_000; milliseconds += 10) {
    cache.expire();
    await new Promise(setImmediate);
    context.mock.timers.tick(10);
  }
  assert.ok(loads > 500 && loads < 1300, `${loads} loads in ten seconds`);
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
