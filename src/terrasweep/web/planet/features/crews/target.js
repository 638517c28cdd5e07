// Finds the district that an order is for: the one in view, or the place that was picked in the search.

/** @import { Point } from "../../../kit/grid.js" */
/** @import { DistrictPage, Extent } from "../../../kit/net/wire.js" */
/** @import { Scene } from "../../scene.js" */
import { AROUND, fromPair } from "../../../kit/grid.js";

/** @typedef {{ page: DistrictPage, cell: Point, extent?: Extent }} Target `extent` is the kind of place that was picked. */

/** In CSS pixels from a centre that is water, where to look for land. */
const RINGS = [30, 60, 100, 150];

/** @type {(scene: Scene) => () => Promise<Target | null>} */
export function targetFinder({ planet: { districts }, goal, camera, flights, cursor, picked }) {
  /** @type {{ cell: Point, extent: Extent, view?: string } | null} It holds until the view changes again. */
  let pick = null;
  picked.on((cell, extent) => {
    pick = { cell, extent };
  });
  flights.ended.on(() => {
    if (pick) pick.view ??= camera.fragment;
  });

  return async () => {
    const chosen = pick && (pick.view ?? camera.fragment) === camera.fragment ? pick : null;
    const { x, y } = camera.screenCentre;
    const coast = RINGS.flatMap((far) =>
      AROUND.map((step) => camera.cellAt({ x: x + step.x * far, y: y + step.y * far })),
    );
    const places = [
      chosen?.cell,
      cursor.cell ?? camera.centreCell,
      coast.find((cell) => cell && districts.numberAt(cell)),
      goal.area && fromPair(goal.area.heart),
    ];
    for (const cell of places) {
      const id = cell && (await districts.find(cell));
      if (id) return { page: await districts.describe(id), cell, extent: chosen?.extent };
    }
    return null;
  };
}
