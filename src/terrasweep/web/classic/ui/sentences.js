// What the classic page says about cells.

/** @import { Point } from "../../kit/grid.js" */
/** @import { Hindsight } from "../game/hindsight.js" */
/** @import { Position } from "../game/types.js" */
import { EXPLODED } from "../../kit/codes.js";
import { AROUND, neighboursOf } from "../../kit/grid.js";
import { theme } from "../../kit/paint/themes.js";
import { compassOf, describeCell, nameOf } from "../../kit/ui/sentences.js";
import { describeChance } from "../game/hindsight.js";
import { codeAt, isOnBoard } from "../game/position.js";
import { looksOf, MINE, WRONG_FLAG } from "../view/looks.js";

/** @type {Record<number, string | undefined>} */
const ENDING_NAMES = { [EXPLODED]: "the mine that went off", [MINE]: "mine", [WRONG_FLAG]: "wrong flag" };

/** @type {(sentence: string) => string} */
export const inTheme = (sentence) =>
  theme.name === "mimes" ? sentence.replace(/\b([Mm])ine(s?)\b/g, "$1ime$2") : sentence;

/** @type {(position: Position) => (cell: Point) => number} */
function lookReader(position) {
  const shown = { ...position, codes: looksOf(position) };
  return (cell) => codeAt(shown, cell);
}

/** @type {(cell: Point) => string} */
const placeOf = ({ x, y }) => `Row ${y + 1}, column ${x + 1}`;

/** @type {(hindsight: Hindsight | null, cell: Point) => string} Or "", with no odds for that cell. */
export function describeOdds(hindsight, cell) {
  const chance = hindsight?.odds?.[cell.y * hindsight.before.settings.width + cell.x] ?? Number.NaN;
  return Number.isNaN(chance) ? "" : inTheme(`${placeOf(cell)} was ${describeChance(chance)}.`);
}

/** @type {(position: Position, cell: Point, hindsight: Hindsight | null) => string} */
export function describePlace(position, cell, hindsight) {
  const ending = ENDING_NAMES[lookReader(position)(cell)];
  const content = ending ? inTheme(`${ending}.`) : describeCell((near) => codeAt(position, near), cell);
  return `${content} ${describeOdds(hindsight, cell) || `${placeOf(cell)}.`}`;
}

/** @type {(position: Position, cell: Point) => string} */
export function describeAround(position, cell) {
  const lookAt = lookReader(position);
  const parts = neighboursOf(cell).map((near, i) =>
    isOnBoard(position.settings, near)
      ? `${compassOf(AROUND[i])} ${ENDING_NAMES[lookAt(near)] ?? nameOf(lookAt(near))}.`
      : "",
  );
  return inTheme(parts.filter(Boolean).join(" "));
}
