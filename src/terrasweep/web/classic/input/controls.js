// Wires the mouse, fingers, keys and flag button to the board that is being played.

/** @import { Point } from "../../kit/grid.js" */
/** @import { Bindings } from "../../kit/input/keys.js" */
/** @import { Click } from "../../kit/input/pointer.js" */
/** @import { GameView } from "../game-view.js" */
/** @import { BoardClicks } from "./clicks.js" */
/** @import { Cursor } from "./cursor.js" */
import { holdChooser } from "../../kit/input/hold.js";
import { byId, onClick, setAttribute } from "../../kit/ui/dom.js";
import { announce } from "../../kit/ui/notices.js";
import { listenToBoard } from "./pointers.js";

/** @type {(view: GameView, cursor: Cursor, input: BoardClicks) => Bindings} Returns the keys that play. */
export function bindControls(view, cursor, input) {
  const [{ viewport }, { clicks }] = [view, input];
  /** @type {Point | null} */
  let hovered = null;

  /** @type {(cell: Point, click: Click) => void} */
  function click(cell, kind) {
    view.pointAt(cell);
    input.click(cell, kind, viewport.presses.half);
  }

  /** @type {(kind: Click, cell: Point | null) => void} A key never plays on a cell that the player has not seen marked. */
  const clickByKey = (kind, cell) => (cell ? click(cell, kind) : cursor.show());

  const showFlagging = () => setAttribute(byId("flag-mode", HTMLElement), "aria-pressed", clicks.isFlagging);

  function toggleFlagging() {
    clicks.toggleFlagging();
    showFlagging();
    announce(`Flag mode ${clicks.isFlagging ? "on" : "off"}.`);
  }

  showFlagging();
  byId("zoom-fit", HTMLElement).before(holdChooser());
  viewport.keepPlace();
  viewport.presses.viewOf = () => `${viewport.pose} ${clicks.isFlagging}`;
  viewport.presses.hasCursor = () => cursor.cell !== null;
  listenToBoard(
    viewport,
    {
      press(cell, kind) {
        cursor.hide();
        input.press(cell, kind);
      },
      release: () => input.release(),
      click,
    },
    (cell) => {
      hovered = cell;
      if (cell) view.pointAt(cell);
    },
  );
  onClick("flag-mode", toggleFlagging);
  return {
    ...cursor.keys,
    Enter: () => clickByKey("primary", cursor.cell),
    " ": () => clickByKey("primary", cursor.cell),
    f: () => clickByKey("flag", cursor.cell ?? hovered),
    t: toggleFlagging,
  };
}
