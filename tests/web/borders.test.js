import assert from "node:assert/strict";
import { test } from "node:test";
import { randomWords } from "../../src/terrasweep/web/classic/rules/chacha.js";
import { randBelow } from "../../src/terrasweep/web/classic/rules/layout.js";
import { HIDDEN, WATER } from "../../src/terrasweep/web/kit/codes.js";
import { CHUNK, tileKey, wrap } from "../../src/terrasweep/web/kit/grid.js";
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

function onScreen(rects, frame) {
  const shows = ([x, y, width, height]) => x < frame.width && x + width > 0 && y < frame.height && y + height > 0;
  return rects.filter(shows).map(String).sort();
}

test("every border in view is drawn, across chunks and the date line and up to the poles", async () => {
  const store = await loadedStore();
  for (let round = 0; round < 60; round++) {
    const [x, y] = [2, 3].map((seams) => randBelow(words, seams) * CHUNK + randBelow(words, 21) - 10);
    const frame = new Frame({ grid: GRID, screen: SCREEN, x, y, zoom: 8 + randBelow(words, 50) / 7 }, 1 + (round % 2));
    const drawn = [];
    paintBorders({ fillRect: (...rect) => drawn.push(rect) }, frame, store, frame.pieces(0, 48));
    assert.deepEqual(onScreen(drawn, frame), onScreen(everyBorder(frame), frame));
  }
});
