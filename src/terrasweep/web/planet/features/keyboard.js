// What the keys do on a planet.

/** @import { Point } from "../../kit/grid.js" */
/** @import { Cursor } from "../input/cursor.js" */
/** @import { Digging } from "../input/digging.js" */
/** @import { Bindings } from "../../kit/input/keys.js" */
/** @import { Click } from "../../kit/input/pointer.js" */

const PAN_PIXELS = 80;
const STRIDE_CELLS = 8;

/**
 * Keys act on the cell cursor or, while that is put away, on the cell under the mouse.
 * @type {(cursor: Cursor, digging: Digging) => Bindings}
 */
export function playingKeys(cursor, digging) {
  const { belt, pilot, camera } = digging;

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

  const primary = () => act("primary", cursor.cell);
  /** @type {Bindings} */
  const bindings = {
    ArrowLeft: arrow(-1, 0),
    ArrowRight: arrow(1, 0),
    ArrowUp: arrow(0, -1),
    ArrowDown: arrow(0, 1),
    "+": () => pilot.stepZoom(1, cursor.cell),
    "=": () => pilot.stepZoom(1, cursor.cell),
    "-": () => pilot.stepZoom(-1, cursor.cell),
    Home: () => pilot.flyOut(),
    Enter: primary,
    " ": primary,
    f: () => act("flag", cursor.cell ?? digging.cell),
    t: () => belt.toggleFlagging(),
  };
  for (const { tool, key } of belt.slots) {
    bindings[key] = () => {
      const cell = cursor.cell ?? digging.cell;
      if (cell && camera.canAim && !pilot.isFlying) belt.use(tool, cell);
      else belt.take(tool, camera.centreCell);
    };
  }
  return bindings;
}
