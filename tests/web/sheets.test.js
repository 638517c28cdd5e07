import assert from "node:assert/strict";
import { test } from "node:test";
import { Frame } from "../../src/terrasweep/web/kit/paint/frame.js";
import { Sheets } from "../../src/terrasweep/web/planet/features/labels/sheets.js";

const GRID = { width: 25088, height: 12544 };
const SCREEN = { width: 1000, height: 600 };

/** The lines layer, with a worker that draws only when the test lets it. */
function page(context) {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const orders = [];
  function pictureOf({ cells, scale }) {
    const [left, top, right, bottom] = Object.values(cells).map((cell) => Math.round(cell * scale));
    return { width: right - left, height: bottom - top, close() {} };
  }
  const sheets = new Sheets(
    (order) => new Promise((resolve) => orders.push(() => resolve(pictureOf(order)))),
    () => {},
  );

  /** The share of the screen that sheets cover, and how many of them are stretched. */
  function paint(camera, ratio) {
    const frame = new Frame({ grid: GRID, screen: SCREEN, ...camera }, ratio);
    const overlap = (from, length, most) => Math.max(Math.min(from + length, most) - Math.max(from, 0), 0);
    let [pixels, stretched] = [0, 0];
    function drawImage(picture, ...place) {
      const [x, y, width = picture.width, height = picture.height] = place.slice(-4);
      pixels += overlap(x, width, frame.width) * overlap(y, height, frame.height);
      stretched += place.length > 2;
    }
    sheets.paint({ drawImage }, frame);
    return { covered: Math.round((100 * pixels) / frame.width / frame.height) / 100, stretched };
  }

  async function settle(camera, ratio) {
    do {
      for (const finish of orders.splice(0)) finish();
      await new Promise(setImmediate);
      paint(camera, ratio);
      context.mock.timers.tick(5000);
    } while (orders.length);
    return paint(camera, ratio);
  }
  return { paint, settle };
}

test("at rest the lines cover the view pixel for pixel, at any pixel ratio and over the date line", async (context) => {
  const { settle } = page(context);
  for (const ratio of [1, 1.25, 3]) {
    for (const zoom of [0.05, 0.31, 1.5, 7.9, 15]) {
      assert.deepEqual(await settle({ x: 3, y: 6272, zoom }, ratio), { covered: 1, stretched: 0 });
    }
  }
});

test("the lines never blink while the map zooms in faster than they are drawn", async (context) => {
  const { paint, settle } = page(context);
  for (let zoom = 0.06; zoom < 6; zoom *= 2.5) {
    await settle({ x: 13000, y: 6000, zoom }, 2);
    for (let factor = 1.1; factor < 2.5; factor *= 1.1) {
      assert.equal(paint({ x: 13000, y: 6000, zoom: zoom * factor }, 2).covered, 1);
    }
  }
});
