import assert from "node:assert/strict";
import { test } from "node:test";
import { Activity } from "../../src/terrasweep/web/planet/features/crowd/activity.js";
import { timeAgo } from "../../src/terrasweep/web/planet/features/crowd/lists.js";
import { explainByRules } from "../../src/terrasweep/web/planet/features/feedback/sentences.js";
import { describeWorkLeft, percentOf } from "../../src/terrasweep/web/planet/state/areas.js";
import { colourOf, Others, SHOWS_MS } from "../../src/terrasweep/web/planet/state/others.js";
import { rulesOf } from "../../src/terrasweep/web/planet/state/rules.js";

const explainShared = (op, answer) => explainByRules(op, answer, rulesOf({ id: "earth", season: 1 }));
const place = (id, x, playedAt) => ({ player_id: id, name: "Sam", cell: [x, 0], played_at: playedAt });

test("another player moves from their last cell, takes a new name, and goes when unseen", () => {
  const others = new Others();
  others.note(["a", "Ada", 1, 1, "cursor"], 0);
  others.note(["b", "Bob", 5, 5, "cursor"], 10);
  others.note(["a", "Eve", 2, 1, "revealed"], 1000);
  assert.deepEqual(others.at(SHOWS_MS + 10), [
    { id: "a", name: "Eve", cell: { x: 2, y: 1 }, from: { x: 1, y: 1 }, seenAt: 1000 },
  ]);
  assert.deepEqual(others.at(SHOWS_MS + 1000), []);
});

test("a throng is bounded, and has many colours", () => {
  const others = new Others();
  for (let id = 0; id < 2000; id++) others.note([String(id), "Bot", id, 0, "cursor"], 0);
  const kept = others.at(0);
  assert.deepEqual([kept.length, kept.at(-1).id], [200, "1999"]);
  assert.equal(new Set(kept.map(({ id }) => colourOf(id))).size, 8);
});

test("activity is fetched only after a change, while it shows, and at most every five seconds", async (context) => {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  let [fetches, version, isShown] = [0, 0, true];
  const fetchRecent = async () => ({ places: [place("Ada", 0, ++fetches)], cleared: [] });
  const activity = new Activity(
    fetchRecent,
    () => version,
    () => isShown,
  );
  const fetchesAfter = async (milliseconds) => {
    await activity.follow();
    context.mock.timers.tick(milliseconds);
    await new Promise(setImmediate);
    return fetches;
  };
  assert.equal(await fetchesAfter(0), 1);
  version++;
  assert.equal(await fetchesAfter(4999), 1);
  assert.equal(await fetchesAfter(1), 2);
  assert.equal(await fetchesAfter(60_000), 2);
  [version, isShown] = [2, false];
  assert.equal(await fetchesAfter(60_000), 2);
  isShown = true;
  assert.equal(await fetchesAfter(0), 3);
});

test("the action is where others have lately dug, whatever their names, and elsewhere each time", () => {
  const activity = new Activity();
  activity.recent.places = [place("Me", 1, 1000), place("Ada", 2, 990), place("Bob", 3, 980), place("Old", 4, 10)];
  const trips = [1, 2, 3].map(() => activity.nextDestination("Me", () => false).player_id);
  assert.deepEqual(trips, ["Ada", "Bob", "Ada"]);
  assert.equal(activity.nextDestination("Me", ({ x }) => x === 3).player_id, "Ada");
  assert.equal(activity.nextDestination("Me", () => true).player_id, "Ada");
  activity.recent.places.length = 1;
  assert.equal(
    activity.nextDestination("Me", () => false),
    undefined,
  );
});

test("an expected count is never given as exact, or as done", () => {
  const country = { land_cells: 2000, expected_safe_cells: 1700, revealed: 200, cleared: false };
  assert.equal(describeWorkLeft(country), "about 1.5K to go");
  const lucky = { ...country, revealed: 1710 };
  assert.deepEqual([describeWorkLeft(lucky), percentOf(lucky)], ["nearly done", "99%"]);
  assert.equal(percentOf({ ...country, revealed: 1690, cleared: true }), "100%");
});

test("a dig that does nothing is explained only before landing", () => {
  assert.match(explainShared("reveal", { result: "nothing", player: { landed: false } }), /no safe ground/);
  assert.equal(explainShared("reveal", { result: "nothing", player: { landed: true } }), "");
});

test("a drop that finds only mines is not said to be ready still", () => {
  const saidWith = (readyAt) => explainShared("drop", { result: "nothing", player: { ready_at: readyAt } });
  assert.match(saidWith({ drop: 45 }), /used your Drop/);
  assert.equal(saidWith({}), "");
});

test("times are told roughly", () => {
  assert.deepEqual([-2, 61, 7300, 90_000].map(timeAgo), ["just now", "1 min ago", "2 h ago", "1 day ago"]);
});
