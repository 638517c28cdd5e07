import assert from "node:assert/strict";
import { test } from "node:test";
import { tileOf, wrap } from "../../src/terrasweep/web/kit/grid.js";
import { Frame } from "../../src/terrasweep/web/kit/paint/frame.js";
import { Camera } from "../../src/terrasweep/web/planet/map/camera.js";
import { poseInFlight, routeOf } from "../../src/terrasweep/web/planet/map/flights.js";

const EARTH = { width: 25088, height: 12544 };

function cameraAt(pose, screen = { width: 1920, height: 1080 }) {
  const camera = new Camera(EARTH, screen);
  camera.moveTo({ x: 13240, y: 4669, ...pose });
  return camera;
}

test("zoom runs from the whole planet to 44 pixels a cell", () => {
  assert.equal(cameraAt({ zoom: 0 }).zoom, 1920 / 25088);
  assert.equal(cameraAt({ zoom: 0 }, { width: 3000, height: 500 }).zoom, 500 / 12544);
  assert.equal(cameraAt({ zoom: 1000 }).zoom, 44);
});

test("zooming keeps the cell under the cursor, from the first view and at the limit", () => {
  const camera = new Camera(EARTH, { width: 1920, height: 1080 });
  const cursor = { x: 1301, y: 277 };
  const cell = camera.cellAt(cursor);
  for (let notch = 0; notch < 50; notch++) {
    camera.zoomAround(1.17, cursor);
    assert.deepEqual(camera.cellAt(cursor), cell);
  }
  assert.equal(camera.zoom, 44);
});

test("zooming out past the limit brings the whole planet into view", () => {
  const camera = cameraAt({ y: 1800, zoom: 26 });
  for (let notch = 0; notch < 50; notch++) camera.zoomAround(0.85, { x: 900, y: 1000 });
  assert.ok(Math.abs(camera.y - 6272) * camera.zoom < 1);
});

test("a finger needs larger cells to aim than a cursor", () => {
  const camera = cameraAt({ zoom: 8 });
  assert.ok(camera.canAim);
  camera.isTouched = true;
  assert.ok(!camera.canAim);
});

test("panning goes round the world and stops at the poles", () => {
  const camera = cameraAt({ x: 3, y: 3, zoom: 10 });
  camera.drag(50, 50);
  assert.deepEqual([camera.x, camera.y], [25086, 0]);
  assert.deepEqual(camera.cellAt({ x: 995, y: 545 }), { x: 1, y: 0 });
  assert.equal(camera.cellAt({ x: 995, y: 535 }), null);
});

test("the painter follows the zoom and the number of cells in view", () => {
  const lods = (screen, zooms) => zooms.map((zoom) => cameraAt({ zoom }, screen).lod).join(" ");
  assert.equal(lods({ width: 1920, height: 1080 }, [2.99, 3, 7.99, 8]), "overview mid mid close");
  assert.equal(lods({ width: 3840, height: 2160 }, [4.5, 4.6, 14.3, 14.5]), "overview mid mid close");
  assert.equal(lods({ width: 7680, height: 4320 }, [15.9, 16]), "mid close");
});

test("the fragment round-trips, and a broken one is ignored", () => {
  const camera = cameraAt({ zoom: 1 });
  camera.follow("#16/23/-10.5");
  assert.equal(camera.fragment, "16/23/-10.5");
  for (const broken of ["", "#", "#1/2", "#a/b/c", "#1//3", "#Infinity/0/0", "#1/2/3/4"]) camera.follow(broken);
  assert.equal(camera.fragment, "16/23/-10.5");
  camera.follow("#16/99/190");
  assert.equal(camera.fragment, "16/90/-170");
});

test("a flight takes the short way over the date line, and ends where it was sent", () => {
  const [from, to] = [
    { x: 25000, y: 100, zoom: 1 },
    { x: 50, y: 200, zoom: 26 },
  ];
  assert.deepEqual(poseInFlight(from, to, 0, EARTH), from);
  assert.deepEqual(poseInFlight(from, to, 1, EARTH), { ...to, x: 25138 });
});

test("a long flight rises on its way, and a short one does not", () => {
  const camera = cameraAt({ zoom: 26 });
  const [, apex] = routeOf(camera, { x: 23240, y: 4669, zoom: 26 }, camera);
  assert.deepEqual(apex, { x: 18240, y: 4669, zoom: 0.108 });
  assert.equal(routeOf(camera, { x: 13270, y: 4669, zoom: 26 }, camera).length, 2);
});

test("a box that straddles the date line is framed whole", () => {
  const camera = cameraAt({ zoom: 1 });
  camera.moveTo(camera.framing([25000, 1000, 300, 50]));
  assert.ok(camera.pointOf({ x: 25000, y: 1000 }).x > 0 && camera.pointOf({ x: 211, y: 1049 }).x < 1920);
  assert.equal(camera.x, 62);
});

test("tiles meet without gap or overlap across the date line, where the last is only part of a tile", () => {
  for (const level of [0, 2, 5]) {
    const frame = new Frame(cameraAt({ x: 25080, zoom: 1.1 / 2 ** level }), 1);
    const pieces = frame.pieces(level);
    const row = pieces.filter(({ cells }) => cells.top === pieces[0].cells.top);
    row.sort((a, b) => a.cells.left - b.cells.left);
    let reached = frame.place(row[0].cells)[0];
    assert.ok(reached <= 0);
    for (const { key, cells } of row) {
      const [left, , width] = frame.place(cells);
      assert.equal(left, reached);
      assert.equal(tileOf(key).x * (256 << level), wrap(cells.left, EARTH.width));
      reached = left + width;
    }
    assert.ok(reached >= frame.width);
  }
});

test("every pixel belongs to the cell whose edges surround it, at any pixel ratio", () => {
  for (const ratio of [1, 1.1, 1.25, 1.5, 2.625]) {
    const frame = new Frame(cameraAt({ x: 2, zoom: 9 }), ratio);
    for (let pixel = frame.left; pixel < frame.right; pixel++) {
      const cell = frame.cellOf(pixel);
      assert.ok(frame.edge(cell) <= pixel && pixel < frame.edge(cell + 1));
    }
  }
});

test("the first view fits the land, or is the whole planet if that is hardly larger", () => {
  const pose = (box) => new Camera(EARTH, { width: 1000, height: 500 }, box).allLand;
  assert.deepEqual(pose([25000, 7000, 300, 20]), { x: 62, y: 7010, zoom: 3 });
  assert.deepEqual(pose([100, 200, 1, 1]), { x: 100.5, y: 200.5, zoom: 44 });
  assert.deepEqual(pose([0, 444, 25088, 12100]), { x: 12544, y: 6272, zoom: 1000 / 25088 });
});

const TAVEUNI = { width: 512, height: 1024, placement: { west: 179.995, south: -16.81, east: 180.005, north: -16.79 } };
const onTaveuni = () => new Camera(TAVEUNI, { width: 1000, height: 640 }, [64, 64, 384, 896]);

test("a fitted grid starts on its land, shows once, and ends at its sides", () => {
  const camera = onTaveuni();
  assert.deepEqual([camera.x, camera.y, camera.zoom], [256, 512, (640 * 0.58) / 896]);
  const frame = new Frame(camera, 1);
  assert.deepEqual(
    frame.pieces(2).map(({ cells }) => cells),
    [{ left: 0, top: 0, right: 512, bottom: 1024 }],
  );
  camera.moveTo({ x: 500, y: 9, zoom: 10 });
  camera.drag(-500, 0);
  assert.deepEqual([camera.x, camera.centreCell.x], [512, 511]);
  assert.equal(camera.cellAt({ x: 505, y: 320 }), null);
  assert.equal(camera.pointOf({ x: 2, y: 9 }).x, 500 - 5095);
  assert.equal(poseInFlight({ x: 2, y: 0, zoom: 9 }, { x: 510, y: 0, zoom: 9 }, 0.5, TAVEUNI).x, 256);
});

test("a link on a fitted grid is exact on both sides of the date line, and one to elsewhere is ignored", () => {
  const [camera, other] = [onTaveuni(), onTaveuni()];
  other.follow("#20/48.1/11.6");
  assert.equal(other.fragment, camera.fragment);
  other.follow("#20/-16.795/-179.9975");
  assert.deepEqual([Math.round(other.x), Math.round(other.y)], [384, 256]);
  for (const x of [0, 100.37, 400.81, 512]) {
    camera.moveTo({ x, y: 77.7, zoom: 44 });
    other.follow(camera.fragment);
    assert.ok(Math.hypot(other.x - x, other.y - 77.7) * 44 < 0.1);
  }
});
