import assert from "node:assert/strict";
import { test } from "node:test";
import { randomWords } from "../../src/terrasweep/web/classic/rules/chacha.js";
import { randBelow } from "../../src/terrasweep/web/classic/rules/layout.js";
import { HIDDEN, WATER } from "../../src/terrasweep/web/kit/codes.js";
import { CHUNK, clamp, tileKey, wrap } from "../../src/terrasweep/web/kit/grid.js";
import { Frame } from "../../src/terrasweep/web/kit/paint/frame.js";
import { paintBorders } from "../../src/terrasweep/web/planet/map/borders.js";
import { ChunkStore } from "../../src/terrasweep/web/planet/state/chunks.js";

const GRID = { width: 2 * CHUNK, height: 2 * CHUNK };
const SCREEN = { width: 300, height: 200 };
const words = randomWords("5a".repeat(32), 0);
/** Two countries and water, which is 0, strewn at random. */
const COUNTRIES = Uint8Array.from({ length: GRID.width * GRID.height }, () => randBelow(words, 3));

const countryAt = (x, y) => COUNTRIES[y * GRID.width + wrap(x, GRID.width)] ?? 0;
const differs = (x, y, dx, dy) => countryAt(x, y) * countryAt(x + dx, y + dy) === 2;

function chunkAt(left, top) {
  const chunk = { version: 0, codes: new Uint8Array(CHUNK ** 2), regions: new Uint16Array(CHUNK ** 2), borders: [] };
  for (let index = 0; index < CHUNK ** 2; index++) {
    const [x, y] = [left + (index % CHUNK), top + Math.floor(index / CHUNK)];
    chunk.codes[index] = countryAt(x, y) ? HIDDEN : WATER;
    chunk.regions[index] = countryAt(x, y) << 4;
    if (differs(x, y, -1, 0) || differs(x, y, 0, -1)) chunk.borders.push(index);
  }
  return chunk;
}

async function loadedStore() {
  const chunks = new Map([0, 1].flatMap((x) => [0, 1].map((y) => [tileKey(0, x, y), chunkAt(x * CHUNK, y * CHUNK)])));
  const store = new ChunkStore(GRID, async (key) => chunks.get(key));
  store.want([...chunks.keys()]);
  await new Promise(setImmediate);
  return store;
}

/** The naive twin, which asks about every cell far around the view. */
function everyBorder(frame) {
  const line = Math.max(2, Math.round(frame.scale / 9));
  const inset = Math.ceil(line / 2);
  const rects = [];
  for (let y = frame.centre.y - 30; y < frame.centre.y + 30; y++) {
    for (let x = frame.centre.x - 30; x < frame.centre.x + 30; x++) {
      const [left, top, width, height] = frame.place({ left: x, top: y, right: x + 1, bottom: y + 1 });
      if (differs(x, y, -1, 0)) rects.push([left - inset, top - inset, line, height + line]);
      if (differs(x, y, 0, -1)) rects.push([left - inset, top - inset, width + line, line]);
    }
  }
  return rects;
}

/** A band of one colour with the borders drawn in, as 1 where they are. */
function drawn(store, frame, rect) {
  const stride = rect.right - rect.left;
  const pixels = new Int32Array(stride * (rect.bottom - rect.top));
  paintBorders({ pixels, stride, rect }, frame, store);
  return Uint8Array.from(pixels, Boolean);
}

function expected(frame, rect) {
  const [stride, rows] = [rect.right - rect.left, rect.bottom - rect.top];
  const pixels = new Uint8Array(stride * rows);
  for (const [x, y, width, height] of everyBorder(frame)) {
    const [left, top] = [x + frame.left - rect.left, y + frame.top - rect.top];
    for (let row = Math.max(top, 0); row < Math.min(top + height, rows); row++) {
      pixels.fill(1, row * stride + clamp(left, 0, stride), row * stride + clamp(left + width, 0, stride));
    }
  }
  return pixels;
}

test("every border is drawn, in a view or a strip of it, across chunks and the date line and up to the poles", async () => {
  const store = await loadedStore();
  for (let round = 0; round < 60; round++) {
    const [x, y] = [2, 3].map((seams) => randBelow(words, seams) * CHUNK + randBelow(words, 21) - 10);
    const frame = new Frame({ grid: GRID, screen: SCREEN, x, y, zoom: 8 + randBelow(words, 50) / 7 }, 1 + (round % 2));
    const [left, top] = [frame.left + randBelow(words, 250), frame.top + randBelow(words, 150)];
    const strip = { left, top, right: left + 1 + randBelow(words, 50), bottom: top + 1 + randBelow(words, 50) };
    for (const rect of [frame, strip]) assert.deepEqual(drawn(store, frame, rect), expected(frame, rect));
  }
});
