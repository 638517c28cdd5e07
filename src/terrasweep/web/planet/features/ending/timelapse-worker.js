// Makes the tiles of a timelapse: each pixel's district, and its colour before and after that district falls.

/** @import { Summary } from "../../../kit/net/wire.js" */
/** @import { Ground } from "../../state/relief.js" */
import { CHUNK, tileOf, WHOLE_CHUNK } from "../../../kit/grid.js";
import { GRASS, SEA } from "../../../kit/paint/palette.js";
import { pixelOf } from "../../../kit/paint/pixels.js";
import { districtRoutes } from "../../state/districts.js";
import { LAST_TONED_LEVEL, markTerritory, pictureOf } from "../../state/grounds.js";
import { GILDED, inksFor, TONES, tintOf } from "../../state/inks.js";
import { ALL_LAND, emptyGround, reliefOf } from "../../state/relief.js";
import { landAtDusk, seaAtDusk } from "./dusk.js";

/** @typedef {{ id: number, key: number, world: Summary, relief: string | null, districts: string, colours: Uint8Array | null }} Order */
/** @typedef {{ numbers: Uint16Array, before: Int32Array, after: Int32Array }} Layers */

/** @type {(numbers: Uint16Array) => Ground} For a map with no relief. */
function plainGround(numbers) {
  const ground = emptyGround();
  ground.tints.fill(tintOf(pixelOf(GRASS)));
  ground.sea.fill(pixelOf(SEA));
  ground.coast.set(numbers.map((number) => number && ALL_LAND));
  return ground;
}

/** @type {(order: Order) => Promise<Layers>} */
async function layersOf(order) {
  const { level } = tileOf(order.key);
  const [numbers, relief] = await Promise.all([
    districtRoutes(order.world.id).numbers(order.districts, order.key, new AbortController().signal),
    reliefOf(order),
  ]);
  const { tints, coast, sea } = relief ?? plainGround(numbers);
  const [inks, gold, marks] = [inksFor(false), new Int32Array(CHUNK ** 2), new Uint8Array(CHUNK ** 2)];
  for (let i = 0; i < marks.length; i++) marks[i] = GILDED + (level > LAST_TONED_LEVEL ? 0 : numbers[i] % TONES);
  if (order.colours) markTerritory(marks, numbers, order.colours, level);
  inks.paint(gold, tints, marks, WHOLE_CHUNK);
  const shore = { coast, sea: sea.map(seaAtDusk) };
  const before = pictureOf({ ...shore, tints: tints.map(landAtDusk) }, null, inks);
  return { numbers, before, after: pictureOf({ ...shore, tints: gold }, null, inks) };
}

addEventListener("message", (/** @type {MessageEvent<Order>} */ { data }) => {
  layersOf(data).then(
    (result) => postMessage({ id: data.id, result }, { transfer: Object.values(result).map(({ buffer }) => buffer) }),
    (error) => postMessage({ id: data.id, retryMs: error.retryMs }),
  );
});
