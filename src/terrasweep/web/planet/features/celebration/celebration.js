// Celebrates the districts and countries that the player clears, and tells of the countries that others or crews do.

/** @import { Activity } from "../../../kit/net/wire.js" */
/** @import { Scene } from "../../scene.js" */
/** @import { Country } from "../../state/countries.js" */
/** @import { Planet } from "../../state/planet.js" */
import { formatList } from "../../../kit/formats.js";
import { get } from "../../../kit/net/api.js";
import { throttle, whenChanged } from "../../../kit/timing.js";
import { isolated } from "../../../kit/ui/names.js";
import { toast } from "../../../kit/ui/notices.js";
import { Banner } from "./banner.js";
import { listNames } from "./words.js";
import { RecentWork } from "./work.js";

/** A crowd spreads out its questions about who led, to about 50 a second. */
const NEWS_MS_A_PLAYER = 20;
/** Crews can clear countries by the dozen. */
const CREWS_NEWS_EVERY_MS = 10_000;

/** @type {(planet: Planet, countries: Country[]) => Promise<string>} Such as "you and Ada", or "" if not known. */
async function leadersOf({ world, playerId }, countries) {
  /** @type {Activity | null} */
  const activity = await get(`/api/worlds/${world.id}/activity`).catch(() => null);
  const names = new Map();
  for (const { id, leader, leader_id: leaderId } of activity?.cleared ?? []) {
    if (leader === null || !countries.some((country) => country.id === id)) continue;
    names.set(leaderId, leaderId === playerId ? "you" : isolated(leader));
  }
  return formatList(names.values());
}

/** @param {Scene} scene */
export function mount(scene) {
  const banner = new Banner(scene);
  scene.cards.push(() => banner.shows);
  const { requests, planet } = scene;
  for (const event of [requests.enter, requests.dispatch, planet.crews.ordered]) {
    event.on(() => banner.shows && banner.hide());
  }
  watchCountries(scene, banner);
  watchDistricts(scene, banner);
}

/** @type {(scene: Scene, banner: Banner) => void} */
function watchCountries({ planet, rules, gameChanged }, banner) {
  const { crews } = planet;

  /** @param {Country[]} cleared */
  async function celebrate(cleared) {
    banner.addCountries(cleared);
    const { countries } = banner.party;
    const leaders = rules.showsPlayers && (await leadersOf(planet, countries));
    if (leaders && countries === banner.party.countries) banner.credit(leaders);
  }

  /** @param {Country[]} cleared By others. */
  async function report(cleared) {
    await new Promise((resume) => setTimeout(resume, Math.random() * planet.online * NEWS_MS_A_PLAYER));
    const leaders = document.hidden ? "" : await leadersOf(planet, cleared);
    toast(`Just cleared: ${listNames(cleared.map(({ name }) => name))}${leaders && `, led by ${leaders}`}.`, "news");
  }

  /** @type {Country[]} */
  const byCrews = [];
  const reportCrews = throttle(() => {
    const largestFirst = byCrews.splice(0).sort((a, b) => b.land_cells - a.land_cells);
    toast(`The crews have cleared ${listNames(largestFirst.map(({ name }) => name))}.`, "news");
  }, CREWS_NEWS_EVERY_MS);
  /** @type {(country: Country) => boolean} */
  const isCrewsGoal = ({ name }) => crews.report.goal?.extent === "country" && crews.report.goal.name === name;

  /** @type {RecentWork<string>} */
  const work = new RecentWork(`worked/${rules.storageName}`);
  /** @type {(countries: readonly Country[]) => Country[]} */
  function workedAmong(countries) {
    const ids = work.finish(countries.filter(({ cleared }) => cleared).map(({ id }) => id));
    return countries.filter(({ id }) => ids.includes(id));
  }
  // Noted before the answer, which can come after the news.
  planet.played.on((cell) => {
    const country = planet.countryAt(cell);
    if (country && !country.cleared) work.note(country.id);
  });
  planet.justCleared.on((cleared) => {
    const worked = workedAmong(cleared);
    const isAlone = !rules.showsPlayers && !crews.areOut;
    const own = cleared.filter((country) => isAlone || worked.includes(country) || isCrewsGoal(country));
    const others = cleared.filter((country) => !own.includes(country));
    if (own.length) celebrate(own);
    if (others.length === 0) return;
    if (rules.showsPlayers) return void report(others);
    byCrews.push(...others);
    reportCrews();
  });
  // A country that is cleared while the page reloads is no news when it comes back.
  function celebrateMissed() {
    const missed = workedAmong(planet.countries.all);
    if (missed.length) celebrate(missed);
  }
  gameChanged.on(whenChanged(() => [planet.countries.clearedCount], celebrateMissed));
}

/** @type {(scene: Scene, banner: Banner) => void} */
function watchDistricts({ planet, rules, gameChanged }, banner) {
  const { districts, crews } = planet;
  /** @type {RecentWork<number>} */
  const work = new RecentWork(`worked-districts/${rules.storageName}`);
  /** @type {Set<number>} */
  const due = new Set();
  for (const event of [planet.played, planet.workedAt]) {
    event.on((cell) => {
      const id = districts.numberAt(cell);
      // A knot has its own small reward, as a banner for each would soon be in the way.
      if (id && !districts.cleared.has(id) && !crews.taken.has(id)) work.note(id);
    });
  }
  districts.newlyCleared.on((ids) => {
    for (const id of work.finish(ids)) due.add(id);
  });
  districts.justCleared.on((ids) => {
    if (!planet.hasCompany && !crews.areOut) for (const id of ids) due.add(id);
  });
  gameChanged.on(() => {
    // The player's own flood is celebrated when it ends, unless it has already cleared a country.
    if (due.size === 0 || (planet.world.flooding && !rules.showsPlayers && !banner.shows)) return;
    banner.addDistricts([...due]);
    due.clear();
  });
}
