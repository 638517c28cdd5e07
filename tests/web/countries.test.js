import assert from "node:assert/strict";
import { test } from "node:test";
import { percentOf } from "../../src/terrasweep/web/planet/state/areas.js";
import { Countries } from "../../src/terrasweep/web/planet/state/countries.js";
import { RegionLookup } from "../../src/terrasweep/web/planet/state/places.js";

const row = (id, more) => ({ id, name: id, land_cells: 500, safe_cells: 400, revealed: 0, cleared: false, ...more });
const outline = (id, pieces = 1, x = 0) => ({ id, pieces, heart: [x, 0] });
const ids = (countries) => countries.map(({ id }) => id).join("");

test("progress shows 100% when and only when a country is cleared", () => {
  const percent = (more) => percentOf(row("A", more));
  assert.equal(percent({ safe_cells: 10 ** 7, revealed: 10 ** 7 - 1 }), "99%");
  assert.equal(percent({ safe_cells: 0 }), "0%");
  assert.equal(percent({ safe_cells: 0, cleared: true }), "100%");
  assert.equal(percent({ revealed: 1 }), "<1%");
  assert.equal(percent({ revealed: 116 }), "29%");
  assert.equal(percent({ safe_cells: undefined, revealed: 250 }), "50%");
});

test("a late fetch undoes no tick, and a country is cleared once", () => {
  const countries = new Countries([outline("A"), outline("B")]);
  assert.equal(ids(countries.merge([row("B", { revealed: 400, cleared: true }), row("A", { revealed: 9 })])), "B");
  assert.equal(ids(countries.merge([row("A", { revealed: 3 }), row("B", { revealed: 400, cleared: true })])), "");
  assert.deepEqual([ids(countries.all), countries.byId("A").revealed], ["AB", 9]);
  assert.equal(countries.ofRegion((2 << 4) | 11).id, "B");
  assert.equal(countries.ofRegion(3), undefined);
});

test("a first country is small and in one or two pieces, and the next one is near", () => {
  const countries = new Countries(
    [outline("A", 2, 990), outline("B", 3, 300), ...[..."CDE"].map((id) => outline(id, 1, 500))],
    { least_cells: 100, most_cells: 2000, most_pieces: 2 },
  );
  countries.merge([row("A"), row("B"), row("C", { land_cells: 99 }), row("D", { land_cells: 2001 }), row("E")]);
  assert.equal(ids(countries.starters), "EA");
  assert.equal(countries.nextFrom({ x: 10, y: 0 }, { width: 1000 }).id, "A");
});

test("the lookup asks once the cursor rests, one cell at a time, and then no more", async (context) => {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const asked = [];
  const lookup = new RegionLookup(({ x }) => new Promise((resolve) => asked.push({ x, resolve })));
  const rest = async (x) => {
    await new Promise(setImmediate);
    const region = lookup.regionAt({ x, y: 0 });
    context.mock.timers.tick(1000);
    return region;
  };
  lookup.regionAt({ x: 1, y: 0 });
  for (const x of [2, 3, 4]) await rest(x);
  assert.equal(asked.length, 1);
  asked[0].resolve(16);
  assert.equal(await rest(4), 16);
  asked[1].resolve(null);
  assert.equal(await rest(4), null);
  assert.deepEqual(
    asked.map(({ x }) => x),
    [2, 4],
  );
});
