// Takes the player to the district of a cell, for `requests.enter` and `requests.show`.

/** @import { Point } from "../../../kit/grid.js" */
/** @import { DistrictRow } from "../../../kit/net/wire.js" */
/** @import { Scene } from "../../scene.js" */
import { eastward } from "../../../kit/grid.js";
import { hasFingers } from "../../../kit/preferences.js";
import { sentenceOf } from "../../../kit/ui/dom.js";
import { toast } from "../../../kit/ui/notices.js";
import { fetchRegion } from "../../state/api.js";

/** In CSS pixels a cell. All of a district shows if its cells are then large enough to hit. */
const ZOOMS = { mouse: { least: 18, usual: 22 }, finger: { least: 20, usual: 24 }, most: 30 };
/** The height that the HUD's bars take. */
const BARS_PIXELS = 170;

/** @param {Scene} scene */
export function listenToRequests({ planet, goal, camera, flights, requests, viewChanged }) {
  const { districts, countries, world } = planet;
  let trips = 0;
  /** @type {(() => void) | null} */
  let onArrival = null;
  /** @type {{ near: Point, view: string } | null} An arrival that waits for its district's cells. */
  let seeking = null;

  /** @type {(district: DistrictRow, cell: Point) => void} */
  function flyTo({ box: [x, y, width, height] }, cell) {
    const { least, usual } = camera.isTouched || hasFingers() ? ZOOMS.finger : ZOOMS.mouse;
    const fits = Math.min(camera.screen.width / (width + 2), (camera.screen.height - BARS_PIXELS) / height);
    const isInBox =
      Math.abs(eastward(x + width / 2, cell.x, world)) <= width && Math.abs(y + height / 2 - cell.y) <= height;
    if (fits < least || !isInBox) return flights.flyInTo(cell, usual);
    flights.flyInTo({ x: x + (width - 1) / 2, y: y + (height - 1) / 2 }, Math.floor(Math.min(fits, ZOOMS.most)));
  }

  /** @type {(cell: Point, lands: boolean) => Promise<void>} */
  async function goTo(cell, lands) {
    const trip = ++trips;
    [onArrival, seeking] = [null, null];
    const id = districts.exist ? await districts.find(cell) : 0;
    const page = id ? await districts.describe(id) : null;
    const region = districts.exist ? null : await fetchRegion(world.id, cell);
    if (trip !== trips) return;
    const area = page?.district ?? (region === null ? undefined : countries.ofRegion(region));
    if (area) goal.choose(area);
    if (!page) return flights.flyInTo(cell);
    flyTo(page.district, cell);
    if (!lands || !planet.canPlay) return;
    if (page.district.cleared) return toast(`${page.district.name} is already cleared.`);
    onArrival = () => {
      if (goal.district?.id !== id) return;
      if (goal.district.revealed === 0) return planet.play("land", cell);
      seeking = { near: cell, view: camera.fragment };
      if (!planet.isFirstDig) toast(`${goal.district.name} already has open ground. Go on from its numbers.`);
    };
  }

  /** A district that is begun has no landing, so the player must see where its digging has got to. */
  function showFrontier() {
    if (seeking && seeking.view !== camera.fragment) seeking = null;
    if (!seeking || !goal.cells?.count()) return;
    const frontier = goal.cells.frontier(seeking.near);
    seeking = null;
    if (frontier.length && !frontier.some((cell) => camera.isInClearView(cell))) flights.bringIntoView(frontier[0]);
  }

  /** @param {unknown} error */
  const explain = (error) => toast(sentenceOf(error));
  requests.enter.on((cell) => goTo(cell, true).catch(explain));
  requests.show.on((cell) => goTo(cell, false).catch(explain));
  flights.ended.on(() => {
    onArrival?.();
    onArrival = null;
  });
  viewChanged.on(showFrontier);
}
