/** @import { Point } from "../../kit/grid.js" */
/** @import { Pilot } from "../input/pilot.js" */
import { StoredValue } from "../../kit/storage.js";
import { byId } from "../../kit/ui/dom.js";

/**
 * The button that flies back to the last move, as an evening's digging is one pixel of the whole Earth.
 * Returns what to call after a move.
 * @type {(memoryName: string, pilot: Pilot) => (cell: Point) => void}
 */
export function setUpBookmark(memoryName, pilot) {
  /** @type {StoredValue<Point>} */
  const lastMove = new StoredValue("localStorage", `last-move/${memoryName}`);
  const button = byId("last-move", HTMLButtonElement);
  let cell = lastMove.read();
  button.hidden = !cell;
  button.addEventListener("click", () => cell && pilot.flyInTo(cell));
  return (moved) => {
    cell = moved;
    lastMove.write(cell);
    button.hidden = false;
  };
}
