import assert from "node:assert/strict";
import { test } from "node:test";
import { FLAGGED, HIDDEN, WATER } from "../../src/terrasweep/web/kit/codes.js";
import { CHUNK, eastward, WHOLE_CHUNK } from "../../src/terrasweep/web/kit/grid.js";
import { lightOf, mix, pixelOf } from "../../src/terrasweep/web/kit/paint/pixels.js";
import { Gathering } from "../../src/terrasweep/web/planet/map/gathering.js";
import { StaleBlocks } from "../../src/terrasweep/web/planet/map/stale.js";
import { markTerritory, withSpecksGrown } from "../../src/terrasweep/web/planet/state/grounds.js";
import {
  GILDED,
  heldMark,
  inksFor,
  PARTLY_DUG,
  TEAM_COLOURS,
  TONES,
  tintOf,
} from "../../src/terrasweep/web/planet/state/inks.js";

/** Whole numbers below a bound, the same for each seed. */
function dice(seed) {
  let state = seed;
  return (bound) => {
    state = (state * 48271) % 2147483647;
    return state % bound;
  };
}

const channelsOf = (pixel) => [0, 8, 16].map((shift) => (pixel >> shift) & 255);
const distance = (a, b) => Math.hypot(...channelsOf(a).map((value, i) => value - channelsOf(b)[i]));

test("a mix is each channel's own", () => {
  const roll = dice(1);
  for (let turn = 0; turn < 2000; turn++) {
    const [from, to, share] = [roll(2 ** 24) | (roll(256) << 24), roll(2 ** 24) | (roll(256) << 24), roll(257)];
    const expected = channelsOf(from).map((value, i) => (value * (256 - share) + channelsOf(to)[i] * share) >> 8);
    assert.deepEqual([...channelsOf(mix(from, to, share)), mix(from, to, share) >>> 24], [...expected, 255]);
  }
});

test("stale blocks are each taken once, and only where asked", () => {
  const roll = dice(2);
  const span = () => (roll(5) ? [roll(CHUNK), roll(CHUNK)].sort((a, b) => a - b) : [0, CHUNK - 1]);
  function rect() {
    const [[left, right], [top, bottom]] = [span(), span()];
    return { left, top, right: right + 1, bottom: bottom + 1 };
  }
  const blocksOf = ({ left, top, right, bottom }) =>
    [...Array(1024).keys()].filter((block) => {
      const [x, y] = [(block % 32) * 8, (block >> 5) * 8];
      return x < right && x + 8 > left && y < bottom && y + 8 > top;
    });
  const [stale, twin] = [new StaleBlocks(), new Set()];
  for (let turn = 0; turn < 200; turn++) {
    const [added, asked] = [rect(), rect()];
    stale.add(added);
    for (const block of blocksOf(added)) twin.add(block);
    assert.deepEqual(
      stale.take(asked).flatMap(blocksOf),
      blocksOf(asked).filter((block) => twin.delete(block)),
    );
  }
});

const GROUNDS = { forest: "#498853", steppe: "#a6ad6d", sand: "#cdb083", shadow: "#4d5052", ice: "#e2edf6" };

for (const isDark of [false, true]) {
  test(`a dig and gold stand out on every ground, ${isDark ? "in the dark" : "by day"}`, () => {
    for (const [name, colour] of Object.entries(GROUNDS)) {
      const [pixels, tints] = [new Int32Array(CHUNK ** 2), new Int32Array(CHUNK ** 2).fill(tintOf(pixelOf(colour)))];
      const marks = new Uint8Array(CHUNK ** 2).fill(HIDDEN).fill(0, 10, 13).fill(GILDED, 20, 23);
      marks.set([WATER, FLAGGED], 30);
      inksFor(isDark).paint(pixels, tints, marks, WHOLE_CHUNK);
      const [untouched, rim, dug, gold] = [pixels[0], pixels[9], pixels[11], pixels[21]];
      assert.ok(distance(dug, untouched) > 45, `dug on ${name}`);
      assert.ok(Math.abs(lightOf(dug) - lightOf(rim)) > 40, `the rim on ${name}`);
      assert.ok(Math.min(distance(gold, untouched), distance(gold, dug)) > 50, `gold on ${name}`);
      assert.deepEqual([pixels[29], pixels[32]], [untouched, untouched], "neither water nor a flag has a rim");
    }
  });
}

test("each team's land stands out from gold and on every ground", () => {
  for (const inks of [inksFor(false), inksFor(true)]) {
    for (const [name, ground] of Object.entries(GROUNDS)) {
      const tint = tintOf(pixelOf(ground));
      for (const [index, colour] of TEAM_COLOURS.entries()) {
        const held = inks.gilded(heldMark(index + 1, 0), tint, 0);
        const others = [inks.gilded(GILDED, tint, 0), inks.untouched(tint), inks.dug(tint)];
        assert.ok(Math.min(...others.map((other) => distance(held, other))) > 30, `${colour} on ${name}`);
      }
    }
  }
});

test("only gold takes a team's colour, and from afar also beside its district, but not round the tile's edge", () => {
  const numbers = new Uint16Array(CHUNK ** 2).fill(1);
  numbers[CHUNK - 1] = numbers[9] = 2;
  const heldAt = (level) => {
    const marks = new Uint8Array(CHUNK ** 2).fill(HIDDEN).fill(GILDED, 10, CHUNK + 1);
    markTerritory(marks, numbers, Uint8Array.of(0, 0, 5), level);
    return [...marks.keys()].filter((i) => marks[i] === heldMark(5, 2));
  };
  assert.deepEqual([heldAt(0), heldAt(2)], [[CHUNK - 1], [10, CHUNK - 2, CHUNK - 1]]);
});

test("gold never darkens as the ground gets lighter, even at a glint", () => {
  for (let index = 0; index < CHUNK ** 2; index += 7) {
    const lights = [0, 100, 180, 255].map((light) =>
      lightOf(inksFor(false).gilded(GILDED + TONES - 1, light << 24, index)),
    );
    assert.deepEqual(
      lights,
      lights.toSorted((a, b) => a - b),
    );
  }
});

test("a speck of digging grows within its tile, and a wide dig keeps its shape", () => {
  const marks = new Uint8Array(CHUNK ** 2).fill(HIDDEN).fill(0, 100 * CHUNK, 110 * CHUNK);
  marks[0] = marks[50 * CHUNK + 50] = marks[60 * CHUNK + 255] = PARTLY_DUG;
  const grown = withSpecksGrown(marks);
  assert.equal(grown.filter((mark) => mark === PARTLY_DUG).length, 4 + 9 + 6);
  assert.deepEqual(grown.slice(90 * CHUNK), marks.slice(90 * CHUNK));
});

const GRID = { width: 4096, height: 2048 };

test("places gather over the date line, and each is counted once, whenever it came", () => {
  const roll = dice(3);
  const places = Array.from({ length: 400 }, () => ({ x: (3700 + roll(800)) % 4096, y: roll(600), land_cells: 9 }));
  const [atOnce, inSteps] = [new Gathering(GRID, 70, Infinity), new Gathering(GRID, 70, Infinity)];
  for (let count = 0; count < places.length; count += 37) inSteps.smallGroups(places.slice(0, count));
  const groups = atOnce.smallGroups(places);
  assert.deepEqual(inSteps.smallGroups(places), groups);
  assert.equal(
    groups.reduce((sum, { count }) => sum + count, 0),
    places.length,
  );
  const near = (cell) => groups.filter(({ x, y }) => Math.hypot(eastward(x, cell.x, GRID), y - cell.y) <= 70).length;
  assert.ok(places.every((place) => near(place) > 0));
  assert.ok(groups.every((group) => near(group) === 1));
});

test("a group is dropped once the land around it is plain to see", () => {
  const gathering = new Gathering(GRID, 64, 1000);
  const places = [100, 2000, 2010].map((x) => ({ x, y: 100, land_cells: 400 }));
  assert.deepEqual(gathering.smallGroups(places), [
    { x: 2000, y: 100, count: 2, places: places.slice(1) },
    { x: 100, y: 100, count: 1, places: [places[0]] },
  ]);
  places.push({ x: 2020, y: 180, land_cells: 400 });
  assert.deepEqual(gathering.smallGroups(places), [{ x: 100, y: 100, count: 1, places: [places[0]] }]);
});
