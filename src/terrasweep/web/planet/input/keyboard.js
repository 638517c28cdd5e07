// The page's keys. Those that move about and dig are bound here, and features bind their own.

/** @import { Point } from "../../kit/grid.js" */
/** @import { Bindings } from "../../kit/input/keys.js" */
/** @import { Click } from "../../kit/input/pointer.js" */
/** @import { Goal } from "../state/goal.js" */
/** @import { Cursor } from "./cursor.js" */
/** @import { Digging } from "./digging.js" */
import { fromPair } from "../../kit/grid.js";
import { listenToKeys } from "../../kit/input/keys.js";
import { distance } from "../../kit/input/presses.js";

const PAN_PIXELS = 80;
const STRIDE_CELLS = 8;
const UNSTEERED_PIXELS = 10;

/**
 * Keys act on the cell cursor or, while that is put away, on the cell under the mouse. A key can be bound only once.
 * @type {(cursor: Cursor, digging: Digging, goal: Goal) => (bindings: Bindings) => void} Returns what binds more keys.
 */
export function listenToKeyboard(cursor, digging, goal) {
  const [{ toolbox, camera, flights, planet }, { leftovers }] = [digging, goal];

  /** @type {(east: number, south: number) => (event: KeyboardEvent) => void} */
  const arrow = (east, south) => (event) => {
    const stride = event.shiftKey ? STRIDE_CELLS : 1;
    if (cursor.cell && camera.canAim) cursor.step(east * stride, south * stride);
    else camera.drag(-east * PAN_PIXELS, -south * PAN_PIXELS);
  };

  /**
   * A key never plays on a cell that the player has not seen marked: it first brings out the cursor.
   * @type {(click: Click, cell: Point | null) => void}
   */
  function act(click, cell) {
    if (!cell) cursor.show();
    if (cell || !camera.canAim) digging.act(cell ?? camera.centreCell, click);
  }

  /** The middle of the whole Earth is ocean, so from there the flight goes to a country. */
  function enter() {
    const { starters, atlas } = planet.countries;
    const isUnsteered = distance(camera.pointOf(camera.allLand), camera.screenCentre) < UNSTEERED_PIXELS;
    if (camera.canAim || toolbox.armed || !isUnsteered || !atlas.length) return act("primary", cursor.cell);
    const area = goal.unfinished ?? starters.at(0) ?? planet.countries.nextFrom(camera, camera.grid);
    if (area) goal.choose(area);
    cursor.show();
    flights.flyInTo(fromPair((area ?? atlas[0]).heart));
  }

  function cancel() {
    if (toolbox.armed) toolbox.disarm();
    else if (leftovers.cells.length) leftovers.clear();
    else cursor.hide();
  }

  /** @type {Bindings} */
  const bound = {
    ArrowLeft: arrow(-1, 0),
    ArrowRight: arrow(1, 0),
    ArrowUp: arrow(0, -1),
    ArrowDown: arrow(0, 1),
    Enter: enter,
    " ": enter,
    f: () => act("flag", cursor.cell ?? digging.cell),
    Escape: cancel,
  };
  listenToKeys(bound);
  return (bindings) => {
    const taken = Object.keys(bindings).find((key) => key in bound);
    if (taken) throw new Error(`The key ${taken} is bound twice.`);
    Object.assign(bound, bindings);
  };
}
