// Tells a screen reader what the cell cursor is on, which district is the goal, and what the marks that a skill draws say.

/** @import { Point } from "../../../kit/grid.js" */
/** @import { CodeAt } from "../../../kit/ui/sentences.js" */
/** @import { Scene } from "../../scene.js" */
import { isCovered, isLand, UNKNOWN } from "../../../kit/codes.js";
import { counted } from "../../../kit/formats.js";
import { AROUND, eastward, neighboursOf } from "../../../kit/grid.js";
import { announce } from "../../../kit/ui/notices.js";
import { compassOf, describeCell, nameOf } from "../../../kit/ui/sentences.js";
import { TOOLS } from "../../input/toolbox.js";
import { describeMinesLeft, percentOf } from "../../state/areas.js";
import { placesAround, UNNAMED } from "../../state/places.js";

/** @type {(step: Point) => string} Such as "2 north 1 east". */
export const wayOf = ({ x, y }) =>
  [y && `${Math.abs(y)} ${y < 0 ? "north" : "south"}`, x && `${Math.abs(x)} ${x < 0 ? "west" : "east"}`]
    .filter(Boolean)
    .join(" ") || "here";

/** @type {(codeAt: CodeAt, cell: Point) => string} */
const describeNeighbours = (codeAt, cell) =>
  neighboursOf(cell)
    .map((near, i) => `${compassOf(AROUND[i])} ${nameOf(codeAt(near))}.`)
    .join(" ");

/** @param {Scene} scene */
export function mount({ planet, goal, camera, flights, cursor, toolbox, placeAt, gameChanged, viewChanged, bindKeys }) {
  const { codeAt, player, crews } = planet;
  let owesCell = false;
  let followsFlood = false;
  let lastPlace = "";
  let wasLanding = false;
  let lastRevealed = planet.world.revealed;

  cursor.moved.on(() => {
    owesCell = true;
  });
  // It speaks once the cursor has come to rest on a cell that has arrived.
  viewChanged.on(() => {
    const { cell } = cursor;
    const { flooding, revealed } = planet.world;
    if (followsFlood && !flooding) {
      if (cell) announce(`The flood opened ${counted(revealed - lastRevealed, "cell")} more.`);
      [followsFlood, lastRevealed] = [false, revealed];
    }
    if (!owesCell || !cell || flights.isFlying) return;
    const place = placeAt(cell);
    if (!camera.canAim) {
      const tool = toolbox.armed && TOOLS[toolbox.armed];
      const effect = tool?.worksFromAfar ? `uses ${tool.name}` : "flies in";
      if (place !== lastPlace && place !== UNNAMED) announce(`Over ${place}. Enter ${effect}.`);
      lastPlace = place;
      return;
    }
    if (codeAt(cell) === UNKNOWN || place === UNNAMED) return;
    const isElsewhere = isLand(codeAt(cell)) && place !== lastPlace;
    const lands = planet.landings.isOffered(cell);
    const landing = lands && (isElsewhere || !wasLanding) ? " A dig here is a safe landing." : "";
    const warning = wasLanding && !lands && isCovered(codeAt(cell)) ? " A dig here is not a landing." : "";
    const knot = crews.knots.at(cell) ? " The crews are stuck here." : "";
    announce(describeCell(codeAt, cell) + knot + (isElsewhere ? ` ${place}.` : "") + landing + warning);
    if (lands || warning) wasLanding = lands;
    if (isElsewhere) lastPlace = place;
    owesCell = false;
  });

  // What opened before the move, as from another tab, is not its doing.
  planet.played.on(() => {
    if (planet.moves.outbox.moves.size === 1 && !followsFlood) lastRevealed = planet.world.revealed;
  });
  planet.answered.on(({ op }, { result, mines, proof, cell: found }, spot) => {
    const { world } = planet;
    // Among other players or crews, the count rises by everyone's digging.
    const opened = planet.hasCompany || crews.report.working.length ? 0 : world.revealed - lastRevealed;
    lastRevealed = world.revealed;
    if (op === "land" && found) wasLanding = false;
    if (result === "exploded" || result === "wrong_flag") announce(`${counted(player.hp, "hit point")} left.`);
    if (opened > 0) followsFlood = world.flooding;
    if (!cursor.cell) return;
    /** @type {(cells: [number, number][]) => string} */
    const ways = (cells) => cells.map(([x, y]) => wayOf({ x: eastward(spot.x, x, world), y: y - spot.y })).join(", ");
    if (mines?.length) announce(`Mines: ${ways(mines)}.`);
    else if (proof && found) announce(`The cursor is on it. The numbers: ${ways(proof)}.`);
    else if (result === "nothing" && op === "chord") announce("Nothing opened.");
    else if (result === "revealed" && opened > 1) {
      announce(`${world.flooding ? "A flood spreads" : `${counted(opened, "cell")} opened`}.`);
    }
    owesCell = true;
  });

  let lastGoal = 0;
  gameChanged.on(() => {
    const { district } = goal;
    if (!district || district.id === lastGoal || district.marked === undefined) return;
    lastGoal = district.id;
    if (crews.taken.has(district.id)) return; // The player has come for a knot, and has been told where it is.
    const where = [district.name, ...placesAround(district, planet.countries)].join(", ");
    announce(
      `Your goal is ${where}: ${[percentOf(district), describeMinesLeft(district)].filter(Boolean).join(", ")}.`,
    );
  });

  function readAround() {
    cursor.show();
    const { cell } = cursor;
    if (!cell) return;
    const where = `${placeAt(cell)}, cell ${cell.x}, ${cell.y}.`;
    announce(camera.canAim ? `${describeNeighbours(codeAt, cell)} ${where}` : where);
    owesCell = false;
  }
  bindKeys({ r: readAround });
}
