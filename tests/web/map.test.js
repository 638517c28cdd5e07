import assert from "node:assert/strict";
import { test } from "node:test";
import { CHUNK, tileOf } from "../../src/terrasweep/web/kit/grid.js";
import { Frame } from "../../src/terrasweep/web/kit/paint/frame.js";
import { paintTiles } from "../../src/terrasweep/web/planet/map/overview.js";
import { districtTags } from "../../src/terrasweep/web/planet/map/tags.js";

test("a tag that would cover another feature's is left out, until the next frame", () => {
  const drawn = [];
  const context = { canvas: { width: 300 }, drawImage: ({ name }, x, y) => drawn.push(`${name} ${x} ${y}`) };
  const put = (frame, name, x, y) => districtTags(context, frame).put({ name, width: 50, height: 20 }, { x, y });
  const [first, second] = [{}, {}];
  put(first, "Ada", 210, 10);
  put(first, "over", 161, 29);
  put(first, "beside", 160, 10);
  put(first, "pushed over", 290, 10);
  put(first, "pushed below", 290, 30);
  put(second, "later", 210, 10);
  assert.deepEqual(drawn, ["Ada 210 10", "beside 160 10", "pushed below 250 30", "later 210 10"]);
});

test("finer tiles stand in for late ones from the centre out, cover the view with coarser ones, and stay few", () => {
  const [grid, screen] = [
    { width: 25_088, height: 12_544 },
    { width: 1920, height: 1080 },
  ];
  for (const zoom of [0.18, 0.25, 0.35]) {
    const frame = new Frame({ grid, screen, x: 13_100, y: 5000, zoom }, 1);
    const pictures = { get: (key) => (tileOf(key).level === frame.level ? undefined : { key }) };
    const used = new Set();
    let [covered, centreLevel] = [0, undefined];
    function drawImage({ key }, ...place) {
      const [x, y, width, height] = place.slice(-4);
      used.add(key);
      covered += (Math.min(x + width, 1920) - Math.max(x, 0)) * (Math.min(y + height, 1080) - Math.max(y, 0));
      if (x <= 960 && 960 < x + width && y <= 540 && 540 < y + height) centreLevel = tileOf(key).level;
    }
    paintTiles({ drawImage, imageSmoothingEnabled: true }, frame, pictures, frame.pieces(frame.level));
    assert.deepEqual([covered, centreLevel], [1920 * 1080, frame.level - 1]);
    assert.ok(used.size * 4 * CHUNK ** 2 <= 20 * 2 ** 20, `${used.size} tiles at ${zoom}`);
  }
});
