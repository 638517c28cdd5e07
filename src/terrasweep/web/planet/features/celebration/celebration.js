// The banner for cleared countries. Those that follow while it shows join it, so a flood gets one party.

/** @import { Activity } from "../../../kit/net/wire.js" */
/** @import { Scene } from "../../scene.js" */
/** @import { Country } from "../../state/countries.js" */
/** @import { Planet } from "../../state/planet.js" */
import { counted } from "../../../kit/formats.js";
import { fromPair } from "../../../kit/grid.js";
import { get } from "../../../kit/net/api.js";
import { confetti } from "../../../kit/paint/effects.js";
import { CLEARED } from "../../../kit/paint/palette.js";
import { SCORES } from "../../../kit/sound/scores.js";
import { html } from "../../../kit/ui/dom.js";
import { isolated } from "../../../kit/ui/names.js";
import { announce, toast } from "../../../kit/ui/notices.js";
import { wave } from "../../map/wave.js";
import { addTo, setTexts } from "../../shell.js";
import { RecentWork } from "./work.js";

const SHOWS_MS = 7000;
const WAVE_CELLS = 24;
/** A crowd spreads out its questions about who led, to about 50 a second. */
const NEWS_MS_A_PLAYER = 20;

/** @type {(names: string[]) => string} */
export function listCountries(names) {
  const shown = names.length > 3 ? [...names.slice(0, 2), `${names.length - 2} more`] : names;
  return new Intl.ListFormat("en-GB").format(shown);
}

/** @type {(planet: Planet, countries: Country[]) => Promise<string>} Such as "you and Ada", or "" if not known. */
async function leadersOf({ world, playerId }, countries) {
  /** @type {Activity | null} */
  const activity = await get(`/api/worlds/${world.id}/activity`).catch(() => null);
  const names = new Map();
  for (const { id, leader, leader_id: leaderId } of activity?.cleared ?? []) {
    if (leader === null || !countries.some((country) => country.id === id)) continue;
    names.set(leaderId, leaderId === playerId ? "you" : isolated(leader));
  }
  return new Intl.ListFormat("en-GB").format(names.values());
}

/** @param {Scene} scene */
export function mount({ planet, rules, renderer, speaker, cards, gameChanged, refresh }) {
  const root = html`
    <section id="celebration" class="panel pops" hidden>
      <p class="kicker">Cleared!</p>
      <h2 id="celebration-name"></h2>
      <p id="celebration-leader"></p>
      <p id="celebration-detail"></p>
    </section>`;
  addTo("notices", root);
  cards.push(() => !root.hidden);
  /** @type {Country[]} The largest first. */
  let shown = [];
  let timer = 0;

  /** @param {Country[]} countries */
  async function credit(countries) {
    const leaders = await leadersOf(planet, countries);
    if (!leaders || countries !== shown) return;
    setTexts(root, { "#celebration-leader": `Led by ${leaders}` });
    announce(`Led by ${leaders}.`);
  }

  /** @param {Country[]} cleared */
  function celebrate(cleared) {
    const isNew = root.hidden;
    shown = [...(isNew ? [] : shown), ...cleared].sort((a, b) => b.land_cells - a.land_cells);
    const names = listCountries(shown.map(({ name }) => name));
    const cells = shown.reduce((sum, country) => sum + country.land_cells, 0);
    const tally = `${planet.countries.clearedCount} of ${planet.countries.atlas.length} countries`;
    setTexts(root, { "#celebration-name": names, "#celebration-detail": `${counted(cells, "cell")} · ${tally}` });
    if (isNew) setTexts(root, { "#celebration-leader": "" });
    if (rules.showsPlayers) credit(shown);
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

  /** @param {Country[]} cleared By others. */
  async function report(cleared) {
    await new Promise((resume) => setTimeout(resume, Math.random() * planet.online * NEWS_MS_A_PLAYER));
    const leaders = document.hidden ? "" : await leadersOf(planet, cleared);
    toast(
      `Just cleared: ${listCountries(cleared.map(({ name }) => name))}${leaders && `, led by ${leaders}`}.`,
      "news",
    );
  }

  const work = new RecentWork(rules.storageName);
  // Noted before the answer, which can come after the news.
  planet.played.on((cell) => work.note(planet.countryAt(cell)));
  planet.justCleared.on((cleared) => {
    const worked = work.finish(cleared);
    const own = rules.showsPlayers ? worked : cleared;
    if (own.length) celebrate(own);
    if (own.length < cleared.length) report(cleared.filter((country) => !own.includes(country)));
  });
  // A country that is cleared while the page reloads is no news when it comes back.
  gameChanged.on(() => {
    const missed = work.finish(planet.countries.all);
    if (missed.length) celebrate(missed);
  });
}
