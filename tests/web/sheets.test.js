import assert from "node:assert/strict";
import { test } from "node:test";
import { randomWords } from "../../src/terrasweep/web/classic/rules/chacha.js";
import { randBelow } from "../../src/terrasweep/web/classic/rules/layout.js";
import { clamp, fromDegrees, intersect } from "../../src/terrasweep/web/kit/grid.js";
import { Frame } from "../../src/terrasweep/web/kit/paint/frame.js";
import { stepOf } from "../../src/terrasweep/web/planet/features/labels/levels.js";
import { labelsOn, pixelsOf, placeOf, showsAt } from "../../src/terrasweep/web/planet/features/labels/names.js";
import { Sheets } from "../../src/terrasweep/web/planet/features/labels/sheets.js";
import { EARTH, packTile } from "./labels-pack.js";

const SCREEN = { width: 1400, height: 900 };
/** Where names crowd: Europe, the Nile, Bengal, Japan, Java, New York, the Antilles, and Fiji on the date line. */
const CROWDED = [
  [49, 8],
  [30, 31],
  [24, 88],
  [35, 137],
  [-7, 110],
  [41, -75],
  [16, -62],
  [-17, 180],
].map(([lat, lon]) => fromDegrees(lat, lon, EARTH));

const words = randomWords("17".repeat(32), 0);
const between = (low, high) => low + (randBelow(words, 10_000) / 10_000) * (high - low);

function somewhere() {
  const [{ x, y }, zoom] = [CROWDED[randBelow(words, CROWDED.length)], 2 ** between(-6, 3.9)];
  return { x: x + between(-300, 300) / zoom, y: y + between(-200, 200) / zoom, zoom };
}

/** The far views' layer on Earth's pack. Its worker finishes a sheet when the test lets it, and notes what it would draw. */
function page(context) {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  let now = 0;
  context.mock.method(performance, "now", () => now);
  const held = [];
  /** The orders whose pictures have not been closed. */
  const open = new Set();
  async function print(order) {
    const [labels, sheet] = [await labelsOn(order, async (key) => packTile("names", key)), pixelsOf(order)];
    const shown = labels.filter((label) => showsAt(label, stepOf(order.scale / order.pixelRatio)));
    const size = { width: sheet.right - sheet.left, height: sheet.bottom - sheet.top, close: () => open.delete(order) };
    open.add(order);
    return {
      whole: { ...size, sheet, shown: shown.map((label) => ({ text: label.text, ...placeOf(label, order.scale) })) },
      lines: size,
      lettering: { labels, close() {} },
      names: labels.map((label, x) => ({ label, x, y: 0 })),
    };
  }
  let isAsked = false;
  const sheets = new Sheets(
    (order) => new Promise((resolve) => held.push(() => resolve(print(order)))),
    () => (isAsked = true),
  );

  /** The names on the screen. `covered` is the share of it that has its lines, and `isWhole` whether none was stretched. */
  function paint(camera, ratio = 1, milliseconds = 40) {
    const frame = new Frame({ grid: EARTH, screen: SCREEN, ...camera }, ratio);
    const screen = { left: 0, top: 0, right: frame.width, bottom: frame.height };
    const drawn = new Map();
    let [pixels, isWhole] = [0, true];
    function note(text, { left, top, right, bottom }, dx, dy) {
      const name = { text, left: left + dx, top: top + dy, right: right + dx, bottom: bottom + dy };
      if (intersect(name, screen)) drawn.set(JSON.stringify(name), { ...name, opacity: canvas.globalAlpha });
    }
    function drawImage(picture, ...place) {
      const [left, top, width = picture.width, height = picture.height] = place.slice(-4);
      const rect = { left, top, right: left + width, bottom: top + height };
      isWhole &&= place.length === 2;
      if (picture.labels) return note(picture.labels[place[0]].text, rect, 0, 0);
      for (const name of picture.shown ?? []) note(name.text, name, left - picture.sheet.left, top - picture.sheet.top);
      const seen = intersect(rect, screen);
      pixels += seen ? (seen.right - seen.left) * (seen.bottom - seen.top) : 0;
    }
    const canvas = { globalAlpha: 1, drawImage };
    [now, isAsked] = [now + milliseconds, false];
    sheets.paint(canvas, frame);
    return Object.assign([...drawn.values()], { covered: pixels / frame.width / frame.height, isWhole });
  }

  async function deliver(most) {
    for (let left = most; left && held.length; left--) held.splice(randBelow(words, held.length), 1)[0]();
    await new Promise(setImmediate);
    context.mock.timers.tick(5000);
  }

  async function settle(camera, ratio) {
    for (;;) {
      await deliver(held.length);
      const drawn = paint(camera, ratio, 1000);
      await deliver(0);
      if (!held.length && !isAsked) return drawn;
    }
  }
  return { paint, settle, deliver, held, open, sheets };
}

function assertApart(drawn, camera) {
  drawn.forEach((one, at) => {
    const other = drawn.slice(at + 1).find((later) => intersect(one, later));
    assert.equal(other, undefined, `${one.text} is under ${other?.text} at ${JSON.stringify(camera)}`);
  });
}

const places = (drawn, dx = 0, dy = 0) => drawn.map(({ text, left, top }) => `${text} ${left + dx} ${top + dy}`).sort();

test("no two names overlap, at any view or pixel ratio", async (context) => {
  const { settle } = page(context);
  let seen = 0;
  for (let round = 0; round < 120; round++) {
    const camera = somewhere();
    // Names come in at whole steps, and are then at their closest.
    if (round % 2) camera.zoom = 2 ** (Math.round(4 * Math.log2(camera.zoom)) / 4);
    const drawn = await settle(camera, [1, 1.25, 2, 2.625, 3][round % 5]);
    assertApart(drawn, camera);
    seen += drawn.length;
  }
  assert.ok(seen > 5000, `${seen} names`);
});

test("nor do they while the map zooms in or out faster than its sheets are drawn", async (context) => {
  const { paint, settle, deliver } = page(context);
  for (let round = 0; round < 16; round++) {
    const [camera, ratio] = [somewhere(), 1 + (round % 3) / 2];
    await settle(camera, ratio);
    for (let frame = 0; frame < 20; frame++) {
      camera.zoom = clamp(camera.zoom * (round % 2 ? 1.09 : 0.92), 0.02, 15);
      assertApart(paint(camera, ratio), camera);
      await deliver(2);
    }
  }
});

test("a pan only shifts the names, whatever way the camera came", async (context) => {
  const { settle } = page(context);
  for (let round = 0; round < 12; round++) {
    const camera = somewhere();
    let before = await settle(camera);
    for (let move = 0; move < 12; move++) {
      const [dx, dy] = [randBelow(words, 301) - 150, randBelow(words, 301) - 150];
      Object.assign(camera, { x: camera.x + dx / camera.zoom, y: camera.y + dy / camera.zoom });
      const after = await settle(camera);
      const inBoth = (x, y) => (name) =>
        intersect(name, {
          left: 155 + x,
          top: 155 + y,
          right: SCREEN.width - 155 + x,
          bottom: SCREEN.height - 155 + y,
        });
      assert.deepEqual(places(after.filter(inBoth(0, 0)), dx, dy), places(before.filter(inBoth(dx, dy))));
      before = after;
    }
  }
});

test("a sheet that arrives adds names, and moves or hides none", async (context) => {
  const { paint, deliver, held } = page(context);
  const camera = { ...CROWDED[0], zoom: 1.5 };
  let before = places(paint(camera));
  while (held.length) {
    await deliver(1);
    const after = places(paint(camera));
    assert.deepEqual(
      before.filter((place) => !after.includes(place)),
      [],
    );
    before = after;
  }
  assert.ok(before.length > 50);
});

test("while the map zooms in, a name fades in and stays, and the lines never blink", async (context) => {
  const { paint, settle, deliver } = page(context);
  for (const [text, lat, lon] of [
    ["Cairo", 30.06, 31.25],
    ["FRANCE", 46.7, 2.5],
  ]) {
    const camera = { ...fromDegrees(lat, lon, EARTH), zoom: 0.05 };
    await settle(camera);
    const opacities = [];
    for (; camera.zoom < 1.5; camera.zoom *= 1.03) {
      const drawn = paint(camera);
      opacities.push(drawn.find((name) => name.text === text)?.opacity ?? 0);
      if (camera.zoom > 0.2) assert.equal(drawn.covered, 1);
      await deliver(2);
    }
    assert.deepEqual(opacities, [...opacities].sort(), text);
    assert.deepEqual([opacities[0], opacities.at(-1)], [0, 1]);
    assert.ok(opacities.some((opacity) => opacity > 0 && opacity < 1));
  }
});

test("at rest, whole sheets cover the view pixel for pixel, and the names are where they were", async (context) => {
  const { paint, settle } = page(context);
  for (const ratio of [1, 1.25, 3]) {
    for (const zoom of [0.11, 0.31, 1.5, 7.9, 15]) {
      const camera = { x: 3, y: 7450.123, zoom };
      const whole = await settle(camera, ratio);
      assert.deepEqual([whole.covered, whole.isWhole], [1, true]);
      const loose = paint({ ...camera, zoom: zoom * (1 + 1e-12) }, ratio);
      assert.deepEqual([loose.isWhole, places(loose)], [false, places(whole)]);
      assert.ok(loose.every(({ opacity }) => opacity === 1));
    }
  }
});

test("names wrap at the date line", async (context) => {
  const { settle } = page(context);
  const { y } = CROWDED.at(-1);
  for (const zoom of [1 / 32, 0.25, 1]) {
    const [west, east] = [await settle({ x: EARTH.width, y, zoom }), await settle({ x: 0, y, zoom })];
    assert.deepEqual(places(west), places(east));
    assert.ok(east.some(({ right }) => right < 700) && east.some(({ left }) => left > 700));
  }
  const texts = (await settle({ x: 0, y, zoom: 1 })).map(({ text }) => text);
  assert.ok(
    ["FIJI", "TONGA"].every((text) => texts.includes(text)),
    String(texts),
  );
});

test("at rest only sheets of this zoom are kept, a long pan keeps few, and the close view none", async (context) => {
  const { paint, settle, deliver, open, sheets } = page(context);
  const camera = { ...CROWDED[0], zoom: 0.1 };
  for (; camera.zoom < 3; camera.zoom *= 1.2) {
    paint(camera);
    await deliver(6);
  }
  await settle(camera);
  assert.deepEqual(new Set([...open].map(({ scale }) => scale)), new Set([camera.zoom]));
  const atFirst = open.size;
  for (let stride = 0; stride < 8; stride++) await settle({ ...camera, x: camera.x + 400 * stride });
  assert.ok(open.size < 2 * atFirst, `${open.size} sheets, from ${atFirst}`);
  paint(camera);
  sheets.hide();
  await deliver(Infinity);
  assert.equal(open.size, 0);
  assert.equal((await settle(camera)).covered, 1);
});

test("a pan that outruns a few sheets still only copies the others, and a jump fades its names in", async (context) => {
  const { paint, settle, deliver } = page(context);
  const camera = { ...CROWDED[0], zoom: 1.5 };
  await settle(camera);
  const outrun = paint({ ...camera, x: camera.x + 400 });
  assert.ok(outrun.isWhole && outrun.covered > 0.6 && outrun.covered < 1, String(outrun.covered));
  const far = { ...CROWDED[1], zoom: 1.5 };
  paint(far);
  await deliver(Infinity);
  const arrived = paint(far);
  assert.ok(arrived.length && arrived.every(({ opacity }) => opacity === 0));
});
