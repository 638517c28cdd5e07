// A finished game's mines and moves, and the board that they lead to.

/** @import { Action, Replay } from "../../kit/net/wire.js" */
/** @import { Recording, Size } from "./types.js" */
import { Board, waterIn } from "../rules/board.js";
import { settingsOf } from "./settings.js";

/** @type {(size: Size, cells: [number, number][]) => Uint8Array} */
export function minesAt({ width, height }, cells) {
  const mines = new Uint8Array(width * height);
  for (const [x, y] of cells) mines[y * width + x] = 1;
  return mines;
}

/** @type {(replay: Replay) => Recording} */
export const recordingOf = ({ game, actions }) => ({
  settings: settingsOf(game),
  mines: minesAt(game, game.mine_cells ?? []),
  actions,
  ...(game.race && { race: { water: waterIn(Uint8Array.from(game.cells.flat())), opening: game.race.opening } }),
});

/** @type {(board: Board, mines: Uint8Array, action: Action) => void} */
export function replayOn(board, mines, [op, x, y]) {
  if (board.needsMines(op, x, y)) board.lay(mines);
  board.play(op, x, y);
}

/** @type {(recording: Recording, moves: number) => Board} */
export function boardAfter({ settings, mines, actions, race }, moves) {
  const board = new Board(settings, race?.water);
  if (race) replayOn(board, mines, ["reveal", ...race.opening, 0]);
  for (let i = 0; i < moves; i++) replayOn(board, mines, actions[i]);
  return board;
}

/** @type {(position: { status: string }) => boolean} */
export const isOver = ({ status }) => status === "won" || status === "lost";
