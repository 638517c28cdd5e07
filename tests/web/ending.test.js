// The timelapse's pace and its camera.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Shots } from "../../src/terrasweep/web/planet/features/ending/shots.js";
import { Timeline } from "../../src/terrasweep/web/planet/features/ending/timeline.js";

const EARTH = { width: 25088, height: 12544 };
const DESKTOP = { width: 1280, height: 800 };
const PHONE = { width: 360, height: 740 };

/** A campaign that spirals out from one place, with its numbers in the opposite order. */
const spiral = (count) =>
  Array.from({ length: count }, (_, turn) => ({
    id: count - turn,
    x: Math.round(13000 + 60 * Math.sqrt(turn) * Math.cos(2.4 * turn)),
    y: Math.round(6000 + 30 * Math.sqrt(turn) * Math.sin(2.4 * turn)),
    stars: 3,
    land_cells: 500 + (turn % 7) * 900,
  }));

const shows = (shot, screen, { x, y }) =>
  Math.abs(x - shot.x) * shot.zoom < screen.width / 2 && Math.abs(y - shot.y) * shot.zoom < screen.height / 2;

test("a campaign of any length falls in order, within twenty seconds, and nothing else falls", () => {
  for (const count of [1, 2, 3, 40, 30260]) {
    const timeline = new Timeline(spiral(count), 30261);
    assert.ok(timeline.times.every((time, turn) => time > (timeline.times[turn - 1] ?? 0) && time < 20));
    assert.deepEqual([timeline.fallenBy(0), timeline.fallenBy(timeline.end)], [0, count]);
    assert.equal(timeline.timesById[1], timeline.end);
    assert.deepEqual([timeline.timesById[0], timeline.timesById[count + 1]], [Infinity, Infinity]);
  }
});

test("the camera starts close, shows nearly every district as it falls, and is not pulled away by one stray", () => {
  const districts = spiral(30260).with(100, { id: 30160, x: 200, y: 9000, stars: 3, land_cells: 4 });
  const timeline = new Timeline(districts, 30260);
  const shots = new Shots(timeline, EARTH);
  assert.ok(shots.at(0, DESKTOP).zoom > 1);
  assert.ok(shots.at(timeline.times[100], DESKTOP).zoom > 0.3);
  const missed = districts.filter((each, turn) => !shows(shots.at(timeline.times[turn], DESKTOP), DESKTOP, each));
  assert.deepEqual(missed, [districts[100]]);
});

test("the last picture has every district in the part of the screen that the card leaves", () => {
  for (const [screen, count] of [DESKTOP, PHONE].flatMap((each) => [1, 40, 30260].map((count) => [each, count]))) {
    const districts = spiral(count);
    const stage = { left: 0, top: 0, right: screen.width, bottom: 0.7 * screen.height };
    const shot = new Shots(new Timeline(districts, count), EARTH).whole(screen, stage);
    const lowest = districts.reduce((most, { y }) => Math.max(most, y), 0);
    assert.ok(districts.every((district) => shows(shot, screen, district)));
    assert.ok(screen.height / 2 + (lowest - shot.y) * shot.zoom < stage.bottom);
  }
});
