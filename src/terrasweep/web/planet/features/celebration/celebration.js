// The banner for cleared countries. Those that follow while it shows join it, so a flood gets one party.

/** @import { Scene } from "../../scene.js" */
/** @import { Country } from "../../state/countries.js" */
import { counted } from "../../../kit/formats.js";
import { fromPair } from "../../../kit/grid.js";
import { confetti } from "../../../kit/paint/effects.js";
import { CLEARED } from "../../../kit/paint/palette.js";
import { SCORES } from "../../../kit/sound/scores.js";
import { html } from "../../../kit/ui/dom.js";
import { announce, toast } from "../../../kit/ui/notices.js";
import { wave } from "../../map/wave.js";
import { addTo, setTexts } from "../../shell.js";

const SHOWS_MS = 7000;
const WAVE_CELLS = 24;
/** Among other players, for how long after a move in a country its clearing is the player's own to celebrate. */
const WORKING_MS = 10 * 60_000;

/** @type {(names: string[]) => string} */
export function listCountries(names) {
  const shown = names.length > 3 ? [...names.slice(0, 2), `${names.length - 2} more`] : names;
  return new Intl.ListFormat("en-GB").format(shown);
}

/** @param {Scene} scene */
export function mount({ planet, rules, renderer, speaker, cards, refresh }) {
  const root = html`
    <section id="celebration" class="panel pops" hidden>
      <p class="kicker">Cleared!</p>
      <h2 id="celebration-name"></h2>
      <p id="celebration-detail"></p>
    </section>`;
  addTo("notices", root);
  cards.push(() => !root.hidden);
  /** @type {Country[]} The largest first. */
  let shown = [];
  let timer = 0;

  /** @param {Country[]} cleared */
  function celebrate(cleared) {
    const isNew = root.hidden;
    shown = [...(isNew ? [] : shown), ...cleared].sort((a, b) => b.land_cells - a.land_cells);
    const names = listCountries(shown.map(({ name }) => name));
    const cells = shown.reduce((sum, country) => sum + country.land_cells, 0);
    const tally = `${planet.countries.clearedCount} of ${planet.countries.atlas.length} countries`;
    setTexts(root, { "#celebration-name": names, "#celebration-detail": `${counted(cells, "cell")} · ${tally}` });
    root.hidden = false;
    clearTimeout(timer);
    timer = setTimeout(() => {
      root.hidden = true;
      refresh();
    }, SHOWS_MS);
    if (!isNew) return;
    announce(`Cleared: ${names}. That makes ${tally}.`);
    speaker.play(SCORES.fanfare);
    renderer.effects.play(wave(fromPair(shown[0].heart), WAVE_CELLS, CLEARED));
    renderer.effects.play(confetti());
  }

  /** @type {Map<string | undefined, number>} By country. Noted before the answer, which can come after the news. */
  const playedAt = new Map();
  planet.played.on((cell) => playedAt.set(planet.countryAt(cell)?.id, Date.now()));
  planet.justCleared.on((cleared) => {
    const own = cleared.filter(({ id }) => !rules.showsPlayers || Date.now() - (playedAt.get(id) ?? 0) < WORKING_MS);
    const names = cleared.filter((country) => !own.includes(country)).map(({ name }) => name);
    if (own.length) celebrate(own);
    if (names.length) toast(`Just cleared: ${listCountries(names)}.`, "news");
  });
}
