import assert from "node:assert/strict";
import { test } from "node:test";
import { randomWords } from "../../src/terrasweep/web/classic/rules/chacha.js";
import { randBelow } from "../../src/terrasweep/web/classic/rules/layout.js";
import { fromDegrees, intersect } from "../../src/terrasweep/web/kit/grid.js";
import { Frame } from "../../src/terrasweep/web/kit/paint/frame.js";
import { Names } from "../../src/terrasweep/web/planet/features/labels/names.js";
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

/** The names layer on Earth's pack. Its pictures are their sizes, and its tiles come when the test lets them. */
function page(context) {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const held = [];
  const names = new Names(
    (key) => new Promise((resolve) => held.push(() => resolve(packTile("names", key)))),
    ({ text, box }, ratio) => ({
      text,
      width: Math.round(box.right * ratio) - Math.round(box.left * ratio),
      height: Math.round(box.bottom * ratio) - Math.round(box.top * ratio),
    }),
    () => {},
  );

  function paint(camera, ratio = 1) {
    const drawn = [];
    const canvas = {
      globalAlpha: 1,
      drawImage: ({ text, width, height }, left, top) =>
        drawn.push({ text, left, top, right: left + width, bottom: top + height, opacity: canvas.globalAlpha }),
    };
    names.paint(canvas, new Frame({ grid: EARTH, screen: SCREEN, ...camera }, ratio));
    return drawn;
  }

  async function deliverOne() {
    held.splice(randBelow(words, held.length), 1)[0]();
    await new Promise(setImmediate);
    context.mock.timers.tick(1000);
  }

  async function settle(camera, ratio) {
    for (paint(camera, ratio); held.length; paint(camera, ratio)) await deliverOne();
    return paint(camera, ratio);
  }
  return { paint, settle, deliverOne, held };
}

const places = (drawn, dx = 0, dy = 0) => drawn.map(({ text, left, top }) => `${text} ${left + dx} ${top + dy}`).sort();

test("no two names overlap, at any view or pixel ratio", async (context) => {
  const { settle } = page(context);
  let seen = 0;
  for (let round = 0; round < 240; round++) {
    const camera = somewhere();
    // Names come in at whole steps, and are then at their closest.
    if (round % 2) camera.zoom = 2 ** (Math.round(4 * Math.log2(camera.zoom)) / 4);
    const drawn = await settle(camera, [1, 1.25, 2, 2.625, 3][round % 5]);
    drawn.forEach((one, at) => {
      const other = drawn.slice(at + 1).find((later) => intersect(one, later));
      assert.equal(other, undefined, `${one.text} is under ${other?.text} at ${JSON.stringify(camera)}`);
    });
    seen += drawn.length;
  }
  assert.ok(seen > 10_000, `${seen} names`);
});

test("a pan only shifts the names, whatever way the camera came", async (context) => {
  const { settle } = page(context);
  for (let round = 0; round < 24; round++) {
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

test("a tile that arrives adds names, and moves or hides none", async (context) => {
  const { paint, deliverOne, held } = page(context);
  const camera = { ...CROWDED[0], zoom: 1.5 };
  let before = places(paint(camera));
  while (held.length) {
    await deliverOne();
    const after = places(paint(camera));
    assert.deepEqual(
      before.filter((place) => !after.includes(place)),
      [],
    );
    before = after;
  }
  assert.ok(before.length > 50);
});

test("a name that has faded in stays solid while the map zooms in on it", async (context) => {
  let now = 0;
  context.mock.method(performance, "now", () => now);
  const { paint, settle } = page(context);
  for (const [text, lat, lon] of [
    ["Cairo", 30.06, 31.25],
    ["FRANCE", 46.7, 2.5],
  ]) {
    const opacities = [];
    for (let zoom = 0.05; zoom < 1.5; zoom *= 1.03, now += 40) {
      const camera = { ...fromDegrees(lat, lon, EARTH), zoom };
      // The first look at a zoom has none of its new tiles.
      for (const drawn of [paint(camera), await settle(camera)]) {
        opacities.push(drawn.find((name) => name.text === text)?.opacity ?? 0);
      }
    }
    assert.deepEqual(opacities, [...opacities].sort(), text);
    assert.deepEqual([opacities[0], opacities.at(-1)], [0, 1]);
    assert.ok(opacities.some((opacity) => opacity > 0 && opacity < 1));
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
