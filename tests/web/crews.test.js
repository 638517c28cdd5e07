import assert from "node:assert/strict";
import { test } from "node:test";
import { CHUNK } from "../../src/terrasweep/web/kit/grid.js";
import { KnotGroups } from "../../src/terrasweep/web/planet/features/crews/knot-groups.js";
import { KnotRound } from "../../src/terrasweep/web/planet/features/crews/knot-round.js";
import { boxAround } from "../../src/terrasweep/web/planet/features/crews/watch.js";
import { explainIdle, formatWork, headline, nextGift } from "../../src/terrasweep/web/planet/features/crews/words.js";
import { Goal } from "../../src/terrasweep/web/planet/state/goal.js";
import { Knots } from "../../src/terrasweep/web/planet/state/knots.js";
import { greeted, heard, NO_CREWS, PRIVATE, SHARED, settled } from "./fake-planet.js";

const GOAL = { extent: "province", district: 1, name: "Bavaria", cleared: 1, districts: 9 };
const at = (x, y = 20) => ({ x, y });
const row = (district, ...columns) => [district, columns.map((x) => [x, 20])];
const columnsOf = (knots) => knots.map(({ x }) => x).sort((a, b) => a - b);

/** A planet that is all district 1. `asked` has the districts that the server was asked to describe. */
async function crewed(context, options) {
  const asked = [];
  const districts = {
    numbers: async () => new Uint16Array(CHUNK ** 2).fill(1),
    cleared: async () => [],
    async page(id) {
      asked.push(id);
      return { district: { id, cleared: true }, chunks: [], in_reach: [], next: { id: 100 + asked.length } };
    },
  };
  const { planet, server } = await greeted(context, { districts, ...options });
  const tick = (more) =>
    server.say({ type: "tick", world: planet.world, changed: [], level: 0, countries: [], ...more });
  return { planet, crews: planet.crews, server, tick, asked };
}

test("ticks that overtake the page's first question about crews are not lost", async (context) => {
  const { crews, server, tick } = await crewed(context);
  const answers = [];
  server.fetchCrews = () => new Promise((answer) => answers.push(answer));
  server.greet();
  server.greet();
  tick({ crews: { ...NO_CREWS, count: 2 }, knots: [row(1), row(3, 70)] });
  const untied = heard(crews.knots.untied);
  answers[1]({ crews: { ...NO_CREWS, count: 1 }, knots: [row(1, 10), row(2, 40)] });
  await settled();
  answers[0]({ crews: NO_CREWS, knots: [] });
  await settled();
  assert.deepEqual([crews.report.count, columnsOf(crews.knots.all), untied], [2, [40, 70], []]);
});

test("the shared Earth is never asked about crews", async (context) => {
  const { server } = await crewed(context, { world: SHARED });
  server.fetchCrews = context.mock.fn();
  server.greet();
  assert.equal(server.fetchCrews.mock.callCount(), 0);
});

test("an order carries its goal, and is no move on its cell", async (context) => {
  const { planet, crews, server } = await crewed(context);
  const [orders, ...others] = [crews.ordered, planet.played, planet.answered, planet.workedAt].map(heard);
  planet.play("dispatch", at(5), "province");
  server.answer(server.moves[0], { result: "dispatched" });
  assert.deepEqual([server.moves[0].goal, orders.length, others.flat()], ["province", 1, []]);
});

test("a knot is the player's to cheer only if it goes soon after a move beside it, and has not just shifted", async (context) => {
  const { planet, crews, tick } = await crewed(context);
  const cheered = heard(crews.untiedByHand);
  tick({ knots: [row(1, 10, 60, 100, 102)] });
  planet.play("reveal", at(10));
  tick({ knots: [row(1, 11, 100, 102)] });
  planet.play("reveal", at(101));
  tick({ knots: [row(1, 11, 102)] });
  context.mock.timers.tick(6000);
  tick({ knots: [row(1, 11)] });
  assert.deepEqual(columnsOf(cheered.flat()), [100]);
});

test("a dig at a knot is never a landing, even where the page has seen no open ground", async (context) => {
  const { planet, tick } = await crewed(context);
  assert.ok(planet.landings.promise(at(10)));
  tick({ knots: [row(1, 10)] });
  const lands = (x) => planet.landings.isDue(at(x)) || planet.landings.isOffered(at(x));
  assert.deepEqual([9, 10, 11, 30].map(lands), [false, false, false, true]);
});

test("crews that clear the next district ten times a second cost a request every few seconds", async (context) => {
  const { planet, tick, asked } = await crewed(context);
  const goal = new Goal(planet);
  goal.choose({ id: 1 });
  for (let tenth = 0; tenth < 100; tenth++) {
    await settled();
    tick({ districts: [[goal.page.next.id, 1, 0, 0, 1]] });
    context.mock.timers.tick(100);
  }
  assert.ok(asked.length >= 3 && asked.length <= 5, String(asked.length));
});

test("the tour takes the nearest knot, skips each once, and then begins again", () => {
  const knots = new Knots(PRIVATE);
  knots.reset([row(1, 10, 20), row(2, 50, 1000)]);
  const round = new KnotRound(knots);
  let here = at(22);
  const visit = (isClose = true) => {
    here = round.next(here, isClose);
    return here.x;
  };
  // From afar, the knot at the centre is yet to be seen. The one at 1000 is near, over the date line.
  assert.deepEqual([visit(false), visit(), visit(), visit(), visit()], [20, 10, 1000, 50, 20]);
  knots.reset([row(1, 20)]);
  assert.equal(visit(), 20);
  knots.reset([]);
  assert.equal(round.next(here, true), undefined);
});

test("ten thousand knots gather into few groups, which count them all and lie on knots", () => {
  const [knots, groups] = [new Knots(PRIVATE), new KnotGroups()];
  knots.reset([[1, Array.from({ length: 10_000 }, (_, i) => [(i * 37) % 1024, Math.floor(i / 20)])]]);
  const far = groups.of(knots.all, 120);
  assert.deepEqual([far.length, far.reduce((sum, { count }) => sum + count, 0)], [32, 10_000]);
  assert.ok(far.every((group) => knots.at(group)));
  assert.equal(groups.of(knots.all, 130), far);
  knots.merge([row(1, 5)]);
  assert.deepEqual(columnsOf(groups.of(knots.all, 120)), [5]);
});

test("the bar says what crews do or wait for, and what the next level gives", async (context) => {
  const { crews, tick } = await crewed(context);
  const says = (report) => {
    tick({ crews: { ...NO_CREWS, count: 2, level: 5, goal: GOAL, ...report } });
    return headline(crews.report, { district: { name: "Munich", province: "Bavaria" } });
  };
  const crew = [1, 0, 0];
  assert.equal(says({ working: [crew, crew] }), "2 crews in Bavaria");
  assert.equal(says({ working: [crew, [2, 500, 0]] }), "2 crews at work");
  assert.equal(says({ working: [crew] }), "1 crew in Munich");
  assert.equal(says({ goal: null }), "2 crews ready");
  assert.equal(says({ goal: { ...GOAL, cleared: 9 } }), "2 crews done");
  assert.equal(says({ waits_for: "knots" }), "Only knots are left");
  assert.equal(says({ waits_for: "boats" }), "Crews need boats");
  assert.match(explainIdle(crews), /^The rest of Bavaria lies across water.*level 9/);
  assert.equal(nextGift(crews), "Level 9: boats, faster crews");
  says({ level: 9 });
  assert.equal(nextGift(crews), "");
  assert.deepEqual([70, 3540, 9000, 10_700].map(formatWork), ["1 min", "59 min", "2 h 30 min", "3 h"]);
});

test("the view of the crews spans the date line, and leaves out one that is far overseas", () => {
  const grid = { width: 4096, height: 2048 };
  assert.deepEqual(boxAround([at(4090), at(10, 30), at(20), at(2000)], 10, grid), [4080, 10, 46, 30]);
  assert.deepEqual(boxAround([at(100), at(500), at(900)], 10, grid), [90, 10, 820, 20]);
});
