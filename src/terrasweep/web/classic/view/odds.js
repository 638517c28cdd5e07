// Writes each covered cell's chance of a mine on it.

/** @import { Context } from "../../kit/paint/canvas.js" */
/** @import { Frame } from "../../kit/paint/frame.js" */
/** @import { Hindsight } from "../game/hindsight.js" */
import { FLAGGED, isCovered } from "../../kit/codes.js";
import { blend, GOLD, SAFE, SPACE, WHITE } from "../../kit/paint/palette.js";
import { square, strokeCased } from "../../kit/paint/shapes.js";
import { percentOf } from "../game/hindsight.js";
import { cellOf } from "../game/position.js";
import { neighbours } from "../rules/board.js";
import { currentSkin } from "./art.js";

const CERTAIN_MINE = "#8f1d14";

/** @type {(chance: number) => string} */
function colourOf(chance) {
  if (chance === 0) return SAFE;
  return chance === 1 ? CERTAIN_MINE : blend("#fff6d6", "#ff7a45", chance);
}

/** @type {(context: Context, frame: Frame, hindsight: Hindsight) => void} */
export function paintOdds(context, frame, { before, odds, hit }) {
  const { settings, codes } = before;
  const { face, ink } = currentSkin();
  const inset = Math.max(1, Math.round(frame.scale / 14));
  context.font = `700 ${Math.round(frame.scale * 0.42)}px system-ui, sans-serif`;
  context.textAlign = "center";
  context.textBaseline = "middle";
  odds?.forEach((chance, index) => {
    // A flag on a certain mine says all there is to say.
    if (Number.isNaN(chance) || (chance === 1 && codes[index] === FLAGGED)) return;
    const [x, y, width, height] = frame.placeCell(cellOf(settings, index));
    if (x + width < 0 || y + height < 0 || x > frame.width || y > frame.height) return;
    // Cells that touch no number all share one chance, and stay quiet so that the others stand out.
    const isPlain = chance > 0 && chance < 1 && neighbours(settings, index).every((near) => isCovered(codes[near]));
    context.fillStyle = isPlain ? face : colourOf(chance);
    context.fillRect(x + inset, y + inset, width - 2 * inset, height - 2 * inset);
    context.fillStyle = isPlain ? ink : chance === 1 ? WHITE : SPACE;
    context.fillText(String(percentOf(chance, 0)), x + width / 2, y + height * 0.54, width - 3 * inset);
  });
  context.beginPath();
  for (const index of hit) square(context, frame.middleOf(cellOf(settings, index)), frame.scale / 2);
  strokeCased(context, frame, GOLD, 3);
}
