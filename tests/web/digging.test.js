import assert from "node:assert/strict";
import { test } from "node:test";
import { FLAGGED, WATER } from "../../src/terrasweep/web/kit/codes.js";
import { Digging } from "../../src/terrasweep/web/planet/input/digging.js";
import { Toolbox } from "../../src/terrasweep/web/planet/input/toolbox.js";
import { Camera } from "../../src/terrasweep/web/planet/map/camera.js";
import { Overlay } from "../../src/terrasweep/web/planet/map/overlay.js";
import { greeted, heard, SHARED, STANDING } from "./fake-planet.js";

const [COVERED, NUMBER, FLAG, SEA] = [10, 13, 14, 17].map((x) => ({ x, y: 20 }));
const CODES = { "13,20": 1, "14,20": FLAGGED, "17,20": WATER };

/** A close view of those cells. Flights are only noted. */
async function digger(context, options) {
  const { planet, server } = await greeted(context, { codes: CODES, ...options });
  const camera = new Camera(planet.world, { width: 800, height: 600 });
  camera.moveTo({ ...NUMBER, zoom: 20 });
  const flights = { camera, isFlying: false, asked: [], flyInTo: (cell) => flights.asked.push(cell) };
  const [overlay, toolbox] = [new Overlay(), new Toolbox(planet)];
  const digging = new Digging(planet, flights, { overlay, repaint() {} }, toolbox, {});
  function click(cell, kind = "primary", half = "first") {
    digging.presses.half = half;
    digging.press(camera.pointOf(cell), kind);
    digging.click(camera.pointOf(cell), kind);
    digging.release();
  }
  const moves = () => server.moves.map(({ op, x }) => `${op} ${x}`);
  const zoomTo = (zoom) => camera.moveTo({ ...NUMBER, zoom });
  return { planet, camera, flights, overlay, toolbox, digging, click, moves, zoomTo };
}

test("a click digs a hidden cell and chords a number, and leaves flags and water alone", async (context) => {
  const { click, moves } = await digger(context);
  for (const cell of [COVERED, NUMBER, FLAG, SEA]) click(cell);
  click(FLAG, "flag");
  assert.deepEqual(moves(), ["reveal 10", "chord 13", "flag 14"]);
});

test("from afar a click flies in, and digs nothing", async (context) => {
  const { flights, click, moves, zoomTo } = await digger(context);
  zoomTo(4);
  click(COVERED);
  assert.deepEqual([flights.asked, moves()], [[COVERED], []]);
});

test("a finger chords only with two quick taps", async (context) => {
  const { click, moves } = await digger(context);
  click(NUMBER, "tap");
  click(NUMBER, "tap");
  assert.deepEqual(moves(), []);
  click(NUMBER, "tap", "second");
  assert.deepEqual(moves(), ["chord 13"]);
});

test("a press sinks the hidden cells that it would open, until it is let go", async (context) => {
  const { camera, overlay, digging } = await digger(context);
  digging.press(camera.pointOf(COVERED), "primary");
  assert.deepEqual(overlay.pressed, [COVERED]);
  digging.press(camera.pointOf(NUMBER), "primary");
  assert.equal(overlay.pressed.length, 7);
  digging.release();
  assert.deepEqual(overlay.pressed, []);
});

test("the hovered cell follows a map that moves under a resting mouse, while cells can be read", async (context) => {
  const { camera, overlay, digging, zoomTo } = await digger(context);
  digging.hover(camera.pointOf(COVERED));
  camera.drag(-20, 0);
  assert.deepEqual(overlay.hovered, { x: 11, y: 20 });
  zoomTo(4);
  assert.equal(overlay.hovered, null);
});

test("any one check holds a flag back, and no dig", async (context) => {
  const { digging, click, moves } = await digger(context);
  digging.flagChecks.push(
    () => true,
    () => false,
  );
  click(COVERED, "flag");
  click(COVERED);
  assert.deepEqual(moves(), ["reveal 10"]);
});

test("an armed tool takes one click, and a right click puts it back", async (context) => {
  const { toolbox, click, moves } = await digger(context);
  toolbox.take("defuse", NUMBER);
  click(COVERED, "flag");
  assert.deepEqual([toolbox.armed, moves()], [null, []]);
  toolbox.take("defuse", NUMBER);
  click(COVERED);
  click(COVERED);
  assert.deepEqual(moves(), ["defuse 10", "reveal 10"]);
});

test("a drop can be aimed from afar, and a kit cannot", async (context) => {
  const { flights, toolbox, click, moves, zoomTo } = await digger(context);
  zoomTo(4);
  for (const tool of ["drop", "defuse"]) {
    toolbox.take(tool, NUMBER);
    click(COVERED);
  }
  assert.deepEqual([moves(), flights.asked, toolbox.armed], [["drop 10"], [COVERED], "defuse"]);
});

test("a locked skill is refused without asking the server", async (context) => {
  const { planet, toolbox, moves } = await digger(context);
  const refusals = heard(planet.refused);
  toolbox.take("pulse", NUMBER);
  assert.deepEqual([refusals, moves(), toolbox.armed], [[["Pulse unlocks at level 2."]], [], null]);
});

test("the second half of a double click does not dig blind after a landing", async (context) => {
  const hello = { player: { ...STANDING, landed: false } };
  const { planet, click, moves } = await digger(context, { world: SHARED, hello });
  click(COVERED);
  planet.player.update(STANDING);
  click(COVERED, "primary", "second");
  assert.deepEqual(moves(), ["reveal 10"]);
  click(COVERED);
  assert.deepEqual(moves(), ["reveal 10", "reveal 10"]);
});
