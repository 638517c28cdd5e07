// What the shared world adds to a planet's page. A private planet never loads it.

/** @import { Identity } from "../../kit/net/api.js" */
/** @import { Planet } from "../state/planet.js" */
/** @import { Scene } from "../scene.js" */
import { isLand } from "../../kit/codes.js";
import { formatCount } from "../../kit/formats.js";
import { fromPair } from "../../kit/grid.js";
import { listenToKeys } from "../../kit/input/keys.js";
import { EARTH, fetchVisitor, UnreachableError } from "../../kit/net/api.js";
import { StoredValue } from "../../kit/storage.js";
import { byId, onClick, sentenceOf, setAttribute, setShown, setText } from "../../kit/ui/dom.js";
import { isolated } from "../../kit/ui/names.js";
import { toast } from "../../kit/ui/notices.js";
import { openProfile, profileButton } from "../../kit/ui/profile.js";
import { shareLink } from "../../kit/ui/share.js";
import { flares, paintDiggersNames, paintHotspots } from "../map/hotspots.js";
import { Activity } from "../state/activity.js";
import { fetchActivity } from "../state/community.js";
import { listCountries } from "../state/sentences.js";
import { addressOf } from "./address.js";
import { Community } from "./community.js";
import { keepCompany } from "./company.js";

/** For how long after a move in a country its clearing is still the player's own to celebrate. */
const WORKING_MS = 10 * 60_000;
const ASK_AGAIN_MS = 5000;
/** In CSS pixels. */
const HOTSPOT = { onMap: 4.5, onMinimap: 2 };

/** @param {Scene} scene */
export function joinOthers(scene) {
  const { planet, pilot, renderer, minimap, panel, followers } = scene;
  const { camera } = pilot;
  const isOver = planet.world.id !== EARTH;
  /** @type {Identity | null} */
  let me = null;
  /** The socket names the player first, but not in a season that is over. */
  const ownId = () => planet.playerId ?? me?.id ?? null;

  const isMinimapShown = () => getComputedStyle(byId("minimap", HTMLElement)).visibility === "visible";
  const activity = new Activity(
    () => fetchActivity(planet.world.id),
    () => planet.world.version,
    () =>
      !document.hidden && planet.link === "live" && (camera.lod === "overview" || community.isOpen || isMinimapShown()),
  );
  /** @type {Community} */
  const community = new Community(planet, pilot, activity, ownId);
  const company = keepCompany(scene);

  /** @param {Identity | null} player */
  function know(player) {
    me = player;
    setText("own-name", player?.name ?? "");
    community.showActivity();
  }

  function askWhoPlays() {
    fetchVisitor().then(
      ({ player }) => know(player),
      (error) => error instanceof UnreachableError && setTimeout(askWhoPlays, ASK_AGAIN_MS),
    );
  }

  async function goToAction() {
    try {
      await activity.refresh();
    } catch (error) {
      return toast(sentenceOf(error));
    }
    const place = activity.nextDestination(ownId(), (cell) => camera.canAim && camera.shows(cell));
    if (!place) return toast("Nobody else has dug in the last hour. Share a link, and bring a friend.");
    pilot.flyInTo(fromPair(place.cell));
    toast(`${isolated(place.name)} was digging here.`);
  }

  renderer.decorate = (context, frame, lod) => {
    if (lod !== "overview") return company.paint(context, frame, renderer.overlay.cursor ?? renderer.overlay.hovered);
    paintHotspots(context, frame, activity.recent.places, planet.player.now, HOTSPOT.onMap);
    paintDiggersNames(context, frame, activity.recent.places, planet.player.now);
  };
  minimap.decorate = (context, frame) =>
    paintHotspots(context, frame, activity.recent.places, planet.player.now, HOTSPOT.onMinimap);
  activity.onChange = (fresh) => {
    community.showActivity();
    scene.updateMinimap();
    if (camera.lod !== "overview") return;
    renderer.repaint();
    if (fresh.length) renderer.effects.play(flares(fresh.map(({ cell }) => fromPair(cell))));
  };
  followers.push(() => {
    setText("online-count", formatCount(planet.online));
    setAttribute(byId("online", HTMLElement), "data-link", planet.link);
    activity.online = planet.online;
    activity.follow();
  });
  document.addEventListener("visibilitychange", () => activity.follow());
  panel.onLeaders = ({ id }) => community.openLeaders(id);

  const showProfile = async () => openProfile((await fetchVisitor()).player, { onRename: know });
  byId("mute", HTMLElement).before(profileButton("Your name, and other devices", showProfile));
  onClick("share", () =>
    shareLink(`${location.origin}${addressOf(planet.world.id)}#${camera.fragment}`, {
      copied: "A link to this place is copied.",
      failed: "The link could not be copied. The address bar has the same one.",
    }),
  );
  onClick("online", () => community.open("activity"));
  onClick("season-over", () => community.open("seasons"));
  onClick("open-leaders", () => community.openLeaders(""));
  for (const id of ["go-to-action", "welcome-join"]) onClick(id, goToAction);
  listenToKeys({ a: isOver ? undefined : goToAction, l: () => community.openLeaders("") });
  for (const id of ["online", "go-to-action"]) setShown(id, !isOver);
  setShown("season-over", isOver);
  setText("season-over", `Season ${planet.world.season}`);

  celebrateOnlyOwnWork(planet);
  if (!isOver) followSeasons(planet);
  askWhoPlays();
}

/** @param {Planet} planet */
function celebrateOnlyOwnWork(planet) {
  const { chunks, countries, onTriumph: celebrate } = planet;
  /** @type {Map<string, number>} By country. Noted before the answer, which can come after the news. */
  const playedAt = new Map();
  planet.onPlay = ({ x, y }) => {
    const country = isLand(chunks.codeAt(x, y)) && countries.ofRegion(chunks.regionAt(x, y));
    if (country) playedAt.set(country.id, Date.now());
  };
  planet.onTriumph = (cleared) => {
    const own = cleared.filter(({ id }) => Date.now() - (playedAt.get(id) ?? 0) < WORKING_MS);
    const names = cleared.filter((country) => !own.includes(country)).map(({ name }) => name);
    if (own.length) celebrate(own);
    if (names.length) toast(`Just cleared: ${listCountries(names)}.`, "news");
  };
}

/**
 * A new season reloads the page, and whoever knew an earlier one is told why all is new.
 * @param {Planet} planet
 */
function followSeasons(planet) {
  const season = planet.world.season ?? 0;
  /** @type {StoredValue<number>[]} The tab's own comes first, as another tab may have had the news already. */
  const memories = [new StoredValue("sessionStorage", "season"), new StoredValue("localStorage", "season")];
  if ((memories[0].read() ?? memories[1].read() ?? season) !== season) {
    toast(
      `Season ${season} has begun, with new mines, and everyone starts afresh. Earlier seasons stay on view.`,
      "news",
    );
  }
  for (const memory of memories) memory.write(season);
  planet.onNewSeason = () => location.reload();
}
