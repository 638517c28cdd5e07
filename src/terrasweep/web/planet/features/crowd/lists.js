// The lists of who is digging and what is cleared: a page of the season's sheet, and a short feed in the HUD.

/** @import { Clearing, Sighting } from "../../../kit/net/wire.js" */
/** @import { SharedScene } from "../../shared/scene.js" */
/** @import { Activity, Recent } from "./activity.js" */
import { counted } from "../../../kit/formats.js";
import { fromPair } from "../../../kit/grid.js";
import { html, partOf, sentenceOf } from "../../../kit/ui/dom.js";
import { nameElement } from "../../../kit/ui/names.js";
import { say } from "../../../kit/words.js";
import { addTo, setTexts } from "../../shell.js";
import { fetchRegion } from "../../state/api.js";
import { colourOf } from "../../state/others.js";

const CLEARINGS_IN_THE_FEED = 3;
const MOST_DIGGERS = 6;

/** @type {(seconds: number) => string} */
export function timeAgo(seconds) {
  const [minutes, hours, days] = [60, 3600, 86_400].map((unit) => Math.floor(seconds / unit));
  if (minutes < 1) return "just now";
  return `${days ? counted(days, "day") : hours ? `${hours} h` : `${minutes} min`} ago`;
}

/** @type {(recent: Recent, mostDiggers: number) => string[]} Each with its player's id. */
const namesIn = ({ places, cleared }, mostDiggers) => [
  ...places.slice(0, mostDiggers).map(({ player_id: id, name }) => `${id} ${name}`),
  ...cleared.map(({ leader_id: id, leader }) => `${id} ${leader}`),
];

/** @type {(scene: SharedScene, activity: Activity) => () => void} Returns what opens the page. */
export function addLists({ planet, canvas, flights, me, sheet }, activity) {
  const { countries } = planet;
  const feed = addTo("crowd", html`<ul id="feed" class="places" aria-label="Countries lately cleared"></ul>`, 4);
  const page = html`
    <section id="activity" aria-label="Activity">
      <h3>Digging</h3>
      <p id="no-diggers"></p>
      <ul id="digger-list" class="places"></ul>
      <h3>Cleared</h3>
      <p id="no-clearings"></p>
      <ul id="clearing-list" class="places"></ul>
    </section>`;

  /** @type {(time: number, fly: () => void) => HTMLElement} */
  function placeRow(time, fly) {
    const row = html`<li><button type="button"><strong></strong><span class="when"></span><span class="detail"></span></button></li>`;
    setTexts(row, { ".when": timeAgo(planet.player.now - time) });
    partOf(row, "button").addEventListener("click", () => {
      sheet.dialog.close();
      canvas.focus();
      fly();
    });
    return row;
  }

  /** @param {Sighting} place */
  function diggerRow({ cell, player_id: playerId, name, played_at: playedAt }) {
    const row = placeRow(playedAt, () => flights.flyInTo(fromPair(cell)));
    row.style.setProperty("--player", colourOf(playerId));
    partOf(row, "strong").append(nameElement(name));
    if (playerId === me.id) partOf(row, "strong").after(html`<span class="you">You</span>`);
    setTexts(row, { ".detail": "…" });
    fetchRegion(planet.world.id, fromPair(cell))
      .catch(() => null)
      .then((region) => setTexts(row, { ".detail": countries.ofRegion(region ?? 0)?.name ?? say`Somewhere on Earth` }));
    return row;
  }

  /** @param {Clearing} clearing */
  function clearingRow({ id, name, leader, leader_id: leaderId, cleared_at: clearedAt }) {
    const outline = countries.atlas.find((country) => country.id === id);
    const row = placeRow(clearedAt, () => outline && flights.flyOver(outline));
    row.classList.add("cleared");
    setTexts(row, { strong: name });
    const who = leader !== null && (leaderId === me.id ? "you" : nameElement(leader));
    partOf(row, ".detail").append(...(who ? ["Cleared, led by ", who] : ["Cleared"]));
    return row;
  }

  let feedShows = "";
  function fillFeed() {
    const latest = activity.recent.cleared.slice(0, CLEARINGS_IN_THE_FEED);
    const shows = JSON.stringify([latest, me.id]);
    if (shows !== feedShows) feed.replaceChildren(...latest.map(clearingRow));
    feedShows = shows;
  }
  activity.changed.on(fillFeed);
  me.changed.on(fillFeed);

  /** What the page shows, and the `namesVersion` when it was opened. */
  let [listed, namesVersion] = [activity.recent, 0];
  function fillPage() {
    listed = activity.recent;
    const { places, cleared } = listed;
    partOf(page, "#digger-list").replaceChildren(...places.slice(0, MOST_DIGGERS).map(diggerRow));
    partOf(page, "#clearing-list").replaceChildren(...cleared.map(clearingRow));
    setTexts(page, {
      "#no-diggers": places.length ? "" : "Nobody has dug in the last hour.",
      "#no-clearings": cleared.length ? "" : say`No country is cleared yet.`,
    });
  }
  // An open page is filled again only to take back a name, so that rows seldom move from under a finger.
  activity.changed.on(() => {
    if (!sheet.shows(page) || namesVersion === planet.namesVersion) return;
    const current = new Set(namesIn(activity.recent, Infinity));
    if (namesIn(listed, MOST_DIGGERS).some((name) => !current.has(name))) fillPage();
  });
  return sheet.addPage(page, 1, () => {
    namesVersion = planet.namesVersion;
    fillPage();
    activity.refresh().then(
      () => activity.recent !== listed && fillPage(),
      (error) => setTexts(page, { "#no-diggers": sentenceOf(error) }),
    );
  });
}
