import assert from "node:assert/strict";
import { test } from "node:test";
import { randomWords } from "../../src/terrasweep/web/classic/rules/chacha.js";
import { randBelow } from "../../src/terrasweep/web/classic/rules/layout.js";
import { HIDDEN, MAX_NUMBER, UNKNOWN } from "../../src/terrasweep/web/kit/codes.js";
import { CHUNK, fromDegrees, tileKey, tileOf, wrap } from "../../src/terrasweep/web/kit/grid.js";
import { Frame } from "../../src/terrasweep/web/kit/paint/frame.js";
import { NUMBERS, SAND, toPixel } from "../../src/terrasweep/web/kit/paint/palette.js";
import { Decor } from "../../src/terrasweep/web/planet/features/labels/decor.js";
import { decodeLines } from "../../src/terrasweep/web/planet/features/labels/lines.js";
import { stampsOf } from "../../src/terrasweep/web/planet/features/labels/stamps.js";
import { EARTH, packTile } from "./labels-pack.js";

const CAIRO = fromDegrees(30.05, 31.24, EARTH);
const SCREEN = { width: 420, height: 300 };
const GROUND = toPixel(SAND);
const words = randomWords("c4".repeat(32), 0);

const stamps = new Map();
function stampsIn(key) {
  const { x, y } = tileOf(key);
  const [tile, left, top] = [tileKey(2, x >> 2, y >> 2), x * CHUNK, y * CHUNK];
  const chunk = { left, top, right: left + CHUNK, bottom: top + CHUNK };
  if (!stamps.has(key)) stamps.set(key, stampsOf(decodeLines(packTile("lines", tile), tile), chunk));
  return stamps.get(key);
}

/** Earth's decor, on cells whose codes and districts are given by functions. */
function decorOn(codeAt, districtAt = () => 1, stampsAt = stampsIn) {
  const numberAt = ({ x, y }) => districtAt(wrap(x, EARTH.width), y);
  function numbersIn(key) {
    const { x, y } = tileOf(key);
    return Uint16Array.from({ length: CHUNK ** 2 }, (_, at) =>
      districtAt(x * CHUNK + (at % CHUNK), y * CHUNK + (at >> 8)),
    );
  }
  return new Decor({ chunks: { get: () => ({}), codeAt }, districts: { numberAt, numbersIn } }, stampsAt, () => false);
}

function painted(decor, frame, rect = frame, pixel = GROUND) {
  const stride = rect.right - rect.left;
  const pixels = new Uint32Array(stride * (rect.bottom - rect.top)).fill(pixel);
  decor.paint({ pixels, stride, rect }, frame);
  return pixels;
}

const frameAt = (centre, zoom, ratio = 1) => new Frame({ grid: EARTH, screen: SCREEN, ...centre, zoom }, ratio);

function luminance(pixel) {
  const [red, green, blue] = [...new Uint8Array(Uint32Array.of(pixel).buffer)].map((value) => (value / 255) ** 2.2);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

test("the Nile and Cairo show on hidden and empty cells, and never on a flag, a mine, a chest or water", () => {
  const frame = frameAt(CAIRO, 20);
  for (let code = 0; code <= UNKNOWN; code++) {
    const changed = painted(
      decorOn(() => code),
      frame,
    ).filter((pixel) => pixel !== GROUND).length;
    assert.equal(changed > 1000, code <= HIDDEN, `code ${code}`);
    if (code > HIDDEN) assert.equal(changed, 0);
  }
});

test("a digit keeps its pixels, and the ground behind it its lightness", () => {
  const frame = frameAt(CAIRO, 20);
  for (let code = 1; code <= MAX_NUMBER; code++) {
    const [decor, ink] = [decorOn(() => code), toPixel(NUMBERS[code - 1])];
    assert.deepEqual([...new Set(painted(decor, frame, frame, ink))], [ink]);
    for (const pixel of new Set(painted(decor, frame))) assert.ok(luminance(pixel) > 0.97 * luminance(GROUND));
  }
});

test("no river fills a cell, as water does", () => {
  const { dots } = stampsIn(tileKey(0, Math.floor(CAIRO.x / CHUNK), Math.floor(CAIRO.y / CHUNK)));
  const shares = [];
  for (let at = 0; at < dots.length; at += 256) {
    shares.push(dots.subarray(at, at + 256).filter((ink) => ink === 1 || ink === 2).length / 256);
  }
  const wet = shares.filter(Boolean).sort();
  assert.ok(wet.length > 100 && wet[wet.length >> 1] < 0.35 && wet.at(-1) < 0.85, String(wet.slice(-3)));
});

test("a strip is decorated as the same pixels of the whole view are", () => {
  const decor = decorOn(
    (x, y) => (x * 7 + y * 3) % 11,
    (x, y) => 1 + ((x >> 2) % 3) + ((y >> 2) % 2),
  );
  for (const [zoom, ratio] of [
    [8.3, 1],
    [13, 1.25],
    [26.7, 2],
  ]) {
    const frame = frameAt(CAIRO, zoom, ratio);
    const whole = painted(decor, frame);
    for (let round = 0; round < 6; round++) {
      const [x, y, width, height] = [300, 200, 119, 99].map((most) => 1 + randBelow(words, most));
      const [left, top] = [frame.left + x, frame.top + y];
      const strip = painted(decor, frame, { left, top, right: left + width, bottom: top + height });
      assert.deepEqual(
        strip,
        strip.map((_, at) => whole[(y + Math.floor(at / width)) * frame.width + x + (at % width)]),
      );
    }
  }
});

test("a line runs between cells of two districts and nowhere else, across chunks and the date line", () => {
  const districtAt = (x, y) => ((x * x + y * 5) >> 1) % 3;
  const frame = frameAt({ x: 0, y: CHUNK }, 13);
  const pixels = painted(
    decorOn(
      () => HIDDEN,
      districtAt,
      () => null,
    ),
    frame,
  );
  const isShaded = (x, y) => pixels[(y - frame.top) * frame.width + x - frame.left] !== GROUND;
  for (let y = CHUNK - 10; y < CHUNK + 10; y++) {
    for (let x = -14; x < 14; x++) {
      const differs = (dx, dy) =>
        districtAt(wrap(x, EARTH.width), y) * districtAt(wrap(x + dx, EARTH.width), y + dy) === 2;
      const [left, top] = [frame.edge(x), frame.edge(y)];
      const found = [isShaded(left + 12, top + 6), isShaded(left + 6, top + 12), isShaded(left + 6, top + 6)];
      assert.deepEqual(found, [differs(1, 0), differs(0, 1), false]);
    }
  }
});
