import assert from "node:assert/strict";
import { test } from "node:test";
import { CHEST, EXPLODED, FLAGGED, HIDDEN } from "../../src/terrasweep/web/kit/codes.js";
import { BLOCK, BLOCKS_ACROSS_CHUNK, CHUNK } from "../../src/terrasweep/web/kit/grid.js";
import { describeParty, explainStars, nextAfter } from "../../src/terrasweep/web/planet/features/celebration/words.js";
import { Digging } from "../../src/terrasweep/web/planet/input/digging.js";
import { Toolbox } from "../../src/terrasweep/web/planet/input/toolbox.js";
import { Camera } from "../../src/terrasweep/web/planet/map/camera.js";
import { Overlay } from "../../src/terrasweep/web/planet/map/overlay.js";
import { describeMinesLeft } from "../../src/terrasweep/web/planet/state/areas.js";
import { Districts } from "../../src/terrasweep/web/planet/state/districts.js";
import { Goal } from "../../src/terrasweep/web/planet/state/goal.js";
import { greeted, heard, SHARED, STANDING, settled } from "./fake-planet.js";

const SIDE = 32;
/** District 1 is the first 32 columns, district 2 the next, and so on. */
const stripes = (x) => 1 + Math.floor(x / SIDE);
const at = (x, y = 20) => ({ x, y });

const pageOf = (id, district, more) => ({
  district: {
    id,
    name: `D${id}`,
    province: "P",
    land_cells: 8192,
    safe_cells: 8000,
    revealed: 0,
    cleared: false,
    ...district,
  },
  heart: [id * SIDE - 1, 0],
  chunks: [[0, 0]],
  province: { cleared: 1, districts: 8 },
  world: { cleared: 1, districts: 90 },
  ...more,
});

/** A close view of a map with districts. The test opens cells with `open`, as the server would. */
async function player(context, { numberOf = stripes, isSlow = false, ...options } = {}) {
  const numbers = Uint16Array.from({ length: CHUNK ** 2 }, (_, i) => numberOf(i % CHUNK, Math.floor(i / CHUNK)));
  const districts = {
    numbers: () => (isSlow ? new Promise(() => {}) : Promise.resolve(numbers)),
    page: async (id) => pageOf(id),
    at: async ({ x, y }) => ({ id: numberOf(x, y) }),
    cleared: async () => [],
  };
  const { planet, server } = await greeted(context, { districts, ...options });
  const camera = new Camera(planet.world, { width: 4000, height: 600 });
  camera.moveTo({ ...at(60), zoom: 20 });
  const digging = new Digging(planet, { camera }, { overlay: new Overlay(), repaint() {} }, new Toolbox(planet), {});
  function click(cell, meanwhile) {
    digging.presses.half = "first";
    digging.press(camera.pointOf(cell), "primary");
    meanwhile?.();
    digging.click(camera.pointOf(cell), "primary");
    digging.release();
  }
  let version = 1;
  function open({ x, y }, code = 1) {
    const codes = new Uint8Array(BLOCK ** 2).fill(HIDDEN);
    codes[(y % BLOCK) * BLOCK + (x % BLOCK)] = code;
    const places = [Math.floor(y / BLOCK) * BLOCKS_ACROSS_CHUNK + Math.floor(x / BLOCK)];
    server.say({ type: "patches", patches: [{ x: 0, y: 0, previous: version, version: ++version, places, codes }] });
  }
  const tick = (cleared) =>
    server.say({ type: "tick", world: planet.world, changed: [], level: 0, countries: [], districts: cleared });
  const moves = () => server.moves.map(({ op, x, first }) => `${op} ${x}${first ? " first" : ""}`);
  async function wait(ms = 500) {
    await settled();
    context.mock.timers.tick(ms);
    await settled();
  }
  return { planet, server, districts, click, open, tick, moves, wait };
}

test("a dig lands in an untouched district, unless it works from numbers across the border", async (context) => {
  const { click, moves } = await player(context, { codes: { "31,20": 1, "5,5": CHEST } });
  for (const cell of [at(10), at(5, 5), at(32), at(34), at(70)]) click(cell);
  assert.deepEqual(moves(), ["reveal 10", "reveal 5", "reveal 32", "land 34", "land 70"]);
});

test("flags and craters do not use up a landing", async (context) => {
  const { click, moves } = await player(context, { codes: { "9,20": FLAGGED, "11,20": EXPLODED } });
  click(at(10));
  assert.deepEqual(moves(), ["land 10"]);
});

test("until the districts have come, nothing is promised and no dig is blind", async (context) => {
  const { planet, click, moves } = await player(context, { isSlow: true, codes: { "31,20": 1 } });
  assert.equal(planet.landings.isOffered(at(70)), false);
  for (const cell of [at(30), at(10)]) click(cell);
  assert.deepEqual(moves(), ["reveal 30", "land 10"]);
});

test("a second dig waits for a landing's answer, even once its cells have opened", async (context) => {
  const { planet, server, click, open, moves } = await player(context);
  const refusals = heard(planet.refused);
  click(at(10));
  click(at(10));
  click(at(20));
  open(at(10));
  click(at(25));
  assert.deepEqual([moves(), refusals.length], [["land 10"], 2]);
  server.answer(server.moves[0], { cell: [10, 20] });
  click(at(25));
  assert.deepEqual(moves(), ["land 10", "reveal 25"]);
});

test("a press that began as a landing stays one when numbers open beside it", async (context) => {
  const { click, open, moves } = await player(context);
  click(at(10), () => open(at(11)));
  assert.deepEqual(moves(), ["land 10"]);
});

test("a parachute holds for a moment after a flood has reached its cell, but not after its own landing", async (context) => {
  const { planet, server, click, open, moves, wait } = await player(context);
  for (const [x, waitMs] of [
    [10, 0],
    [40, 2000],
  ]) {
    assert.equal(planet.landings.promise(at(x)), true);
    open(at(x + 1));
    assert.equal(planet.landings.promise(at(x)), false);
    await wait(waitMs);
    click(at(x));
    server.answer(server.moves.at(-1));
    if (waitMs === 0) click(at(x));
  }
  assert.deepEqual(moves(), ["land 10", "reveal 10", "reveal 40"]);
});

test("just after someone else has landed a dig is still a landing, which says why it found nothing", async (context) => {
  const { planet, server, districts, click, open, moves, wait } = await player(context, { world: SHARED });
  const missed = heard(planet.landings.missed);
  districts.page = async (id) => pageOf(id, { revealed: 1 });
  open(at(10));
  assert.equal(planet.landings.isOffered(at(25)), false);
  click(at(25));
  server.answer(server.moves[0], { result: "nothing" });
  await wait(2000);
  assert.deepEqual([moves(), missed[0][0].name], [["land 25"], "D1"]);
  click(at(25));
  assert.deepEqual(moves(), ["land 25", "reveal 25"]);
});

test("a landing that finds nothing gives way to digs only once the player knows why", async (context) => {
  const { server, districts, click, moves, wait } = await player(context);
  districts.page = async (id) => (id === 1 ? pageOf(id, { revealed: 5 }) : Promise.reject(new Error("Away.")));
  for (const cell of [at(10), at(40), at(10), at(40)]) {
    click(cell);
    server.answer(server.moves.at(-1), { result: "nothing" });
    await wait(2000);
  }
  assert.deepEqual(moves(), ["land 10", "land 40", "reveal 10", "land 40"]);
});

test("a newcomer's dig where others have begun counts on the safe first dig", async (context) => {
  const hello = { player: { ...STANDING, landed: false } };
  const { server, click, moves } = await player(context, { world: SHARED, hello, codes: { "31,5": 1 } });
  click(at(40));
  click(at(10));
  server.answer(server.moves[0], { result: "nothing", ...hello });
  click(at(10));
  assert.deepEqual(moves(), ["land 40", "reveal 10 first"]);
});

test("the goal is counted from its own cells as they change", async (context) => {
  const { planet, open, wait } = await player(context, {
    codes: { "1,1": 0, "2,1": CHEST, "3,1": FLAGGED, "40,1": 2 },
  });
  const goal = new Goal(planet);
  goal.choose({ id: 1 });
  await wait();
  assert.deepEqual([goal.district.revealed, describeMinesLeft(goal.district)], [2, "191 mines left"]);
  open(at(10), EXPLODED);
  open(at(20));
  open(at(50));
  assert.deepEqual([goal.district.revealed, describeMinesLeft(goal.district)], [3, "190 mines left"]);
});

test("the goal stays while its border is settled from the far side, even by the move that clears it", async (context) => {
  const { planet, server, tick, wait } = await player(context);
  const [goal, goals] = [new Goal(planet), []];
  for (const [x, clears] of [[30], [35], [50], [66, true], [66]]) {
    planet.play("chord", at(x));
    if (clears) tick([[2, 3, 63, 0, 8192]]);
    server.answer(server.moves.at(-1));
    await wait();
    goals.push(goal.district.id);
  }
  assert.deepEqual(goals, [1, 1, 2, 2, 3]);
});

test("the outline is exactly the sides of cells that face another district", async (context) => {
  const numberOf = (x, y) => (x > 0 && x < 40 && y < 40 && (x * x * 7 + y * y * y + x * y) % 11 < 8 ? 1 : 2);
  const { planet, wait } = await player(context, { numberOf });
  const goal = new Goal(planet);
  goal.choose({ id: 1 });
  await wait();
  const isIn = (x, y) => y >= 0 && numberOf(x, y) === 1;
  const sides = [];
  for (let y = 0; y <= 40; y++) {
    for (let x = 0; x <= 40; x++) {
      if (isIn(x, y) !== isIn(x, y - 1)) sides.push(`${x},${y} across`);
      if (isIn(x, y) !== isIn(x - 1, y)) sides.push(`${x},${y} down`);
    }
  }
  const drawn = goal.cells.edges.flatMap(({ x, y, length, isAcross }) =>
    Array.from({ length }, (_, i) => (isAcross ? `${x + i},${y} across` : `${x},${y + i} down`)),
  );
  assert.deepEqual(drawn.sort(), sides.sort());
  assert.ok(goal.cells.edges.length < sides.length);
});

test("what was cleared before the page opened is no news, and what it missed while away is", async (context) => {
  const { planet, server, districts, tick, wait } = await player(context);
  const [all, news] = [heard(planet.districts.newlyCleared), heard(planet.districts.justCleared)];
  tick([[1, 3, 0, 0, 9]]);
  districts.cleared = async () => [1, 2].map((id) => [id, 3, 0, 0, 9]);
  server.greet();
  await wait();
  assert.deepEqual([all, news], Array(2).fill([[[1]], [[2]]]));

  const reopened = new Districts(planet.world, "/geo/", districts);
  const [known, told] = [heard(reopened.newlyCleared), heard(reopened.justCleared)];
  await reopened.catchUp();
  assert.deepEqual([known, told], [[[[1, 2]]], []]);
});

test("a celebration is as large as the largest place that was cleared", async (context) => {
  const { planet } = await player(context);
  function wordsFor(districts, province, countries = []) {
    const { size, name } = describeParty(planet, { countries, districts, pages: [pageOf(1, {}, { province })] });
    return `${size}: ${name}`;
  }
  assert.equal(wordsFor([1], { cleared: 1, districts: 8 }), "district: D1");
  assert.equal(wordsFor([1], { cleared: 1, districts: 1 }), "district: D1");
  assert.equal(wordsFor([1, 2, 3], { cleared: 3, districts: 8 }), "district: D1 and 2 more");
  assert.equal(wordsFor([1], { cleared: 8, districts: 8 }), "province: P");
  assert.equal(wordsFor([1], { cleared: 8, districts: 8 }, [{ name: "Malta", land_cells: 9 }]), "country: Malta");
});

test("each missing star has its reason, and the shared Earth has none", () => {
  const reasons = [["cleared", "by_hand"], ["cleared", "no_blast"], ["cleared"], undefined];
  assert.deepEqual(
    reasons.map((stars) => explainStars(pageOf(1, { stars }))),
    [
      "Two stars. A mine went off here.",
      "Two stars. Some of it was played for you.",
      "One star. Some of it was played for you. A mine went off here.",
      "",
    ],
  );
});

test("the first crew is offered no district that has been cleared since the server named it", () => {
  const party = { pages: [{ next: { id: 2 } }, { next: null }, { next: { id: 3 } }] };
  const offers = [[], [2], [2, 3]].map((cleared) => nextAfter(party, new Set(cleared)));
  assert.deepEqual(offers, [{ id: 2 }, { id: 3 }, null]);
});
