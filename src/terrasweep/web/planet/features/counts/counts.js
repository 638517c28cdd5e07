// The menu's facts: which world this is, its counts, and the coordinates of the cell last pointed at.

/** @import { Grid, Point } from "../../../kit/grid.js" */
/** @import { Scene } from "../../scene.js" */
import { formatCount, formatDensity, roughly } from "../../../kit/formats.js";
import { decimalsOf, toDegrees } from "../../../kit/grid.js";
import { whenChanged } from "../../../kit/timing.js";
import { byId, html, partOf, setText } from "../../../kit/ui/dom.js";
import { say } from "../../../kit/words.js";
import { addTo, setTexts } from "../../shell.js";

const markup = () => html`
  <section id="counts">
    <h3 id="recipe"></h3>
    <dl>
      <div><dt>Districts cleared</dt><dd id="districts-cleared"></dd></div>
      <div><dt>Stars</dt><dd id="stars-won"></dd></div>
      <div><dt>Revealed</dt><dd id="revealed"></dd></div>
      <div><dt>Mines left</dt><dd id="mines-left"></dd></div>
      <div><dt>Flags</dt><dd id="flags"></dd></div>
      <div><dt>Blasts</dt><dd id="blasts"></dd></div>
      <div class="wide"><dt>Towards your next level</dt><dd id="xp"></dd></div>
      <div class="wide"><dt>Position</dt><dd id="place"></dd></div>
    </dl>
  </section>`;

/** @type {(cell: Point, grid: Grid) => string} */
function coordinatesOf(cell, grid) {
  const { lat, lon } = toDegrees({ x: cell.x + 0.5, y: cell.y + 0.5 }, grid);
  const [north, east] = [lat, lon].map((degrees) => Math.abs(degrees).toFixed(decimalsOf(grid)));
  return `${north}°${lat < 0 ? "S" : "N"} ${east}°${lon < 0 ? "W" : "E"} (cell ${cell.x}, ${cell.y})`;
}

/** @param {Scene} scene */
export function mount({ planet, rules, camera, pointedCell, gameChanged, viewChanged }) {
  const { world, density, districts, player } = planet;
  const root = addTo("menu", markup());
  /** @type {Map<string, number | string | false | null>} */
  const shown = new Map();
  /**
   * Words a count only when it has changed. One that does not apply has no row.
   * @type {(selector: string, count: number | string | false | null, word?: (count: number) => string) => void}
   */
  function show(selector, count, word = formatCount) {
    if (shown.get(selector) === count) return;
    shown.set(selector, count);
    const [part, text] = [partOf(root, selector), typeof count === "number" ? word(count) : count];
    setText(part, text || "");
    part.parentElement?.toggleAttribute("hidden", !text);
  }

  setTexts(root, {
    "#recipe": world.season
      ? say`Shared Earth · Season ${world.season}`
      : `Seed ${world.seed} · ${formatDensity(density)}`,
  });
  let stars = 0;
  districts.newlyCleared.on((ids) => {
    for (const id of ids) stars += districts.cleared.get(id)?.stars ?? 0;
  });
  const menu = byId("menu", HTMLDialogElement);
  gameChanged.on(() => {
    const [{ revealed, flagged, defused, exploded, mines }, { standing }] = [planet.world, player];
    const minesLeft = mines - flagged - defused - exploded;
    show("#flags", flagged);
    if (rules.hasSecretMines) show("#mines-left", Math.max(minesLeft, 0), roughly);
    else show("#mines-left", minesLeft);
    show("#blasts", exploded);
    if (planet.world.flooding && !menu.open) return; // The rest would change at each of its turns, unseen.
    show("#districts-cleared", districts.exist && districts.cleared.size);
    show("#stars-won", districts.exist && rules.givesStars && stars);
    show("#xp", standing && `${formatCount(standing.xp)} / ${formatCount(standing.next_level_xp)} XP`);
    show("#revealed", revealed);
  });
  const place = partOf(root, "#place");
  const cell = () => pointedCell() ?? camera.centreCell;
  const showPlace = () => setText(place, coordinatesOf(cell(), camera.grid));
  viewChanged.on(whenChanged(() => Object.values(cell()), showPlace));
}
