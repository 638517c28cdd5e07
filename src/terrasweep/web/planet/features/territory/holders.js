// The names of those who hold districts: on the map, and in a word when the player's goal is cleared.

/** @import { Point } from "../../../kit/grid.js" */
/** @import { Holding } from "../../../kit/net/wire.js" */
/** @import { SharedScene } from "../../shared/scene.js" */
/** @import { TerritoryWatch } from "./watch.js" */
import { eastward } from "../../../kit/grid.js";
import { get } from "../../../kit/net/api.js";
import { throttle } from "../../../kit/timing.js";
import { isolated } from "../../../kit/ui/names.js";
import { toast } from "../../../kit/ui/notices.js";
import { districtTags, tagOf } from "../../map/tags.js";

const MOST_TAGS = 60;
const LOOK_EVERY_MS = 400;
const RETRY_MS = 3000;
const PAPER = "#fffaf0";
/** In CSS pixels, from a district's heart up to its tag's top, which leaves room for its town's name. */
const TAG_ABOVE = 32;

/** @type {(worldId: string, ids: number[]) => Promise<Holding[]>} */
const fetchHoldings = (worldId, ids) => get(`/page/worlds/${worldId}/holders?districts=${ids}`);

/** @type {(scene: SharedScene, watch: TerritoryWatch) => void} */
export function showHolders({ planet, goal, camera, renderer }, watch) {
  const { districts, world, geography } = planet;
  /** @type {Map<number, string>} The tags' texts by district, with "" for one that nobody holds. */
  let texts = new Map();
  /** @type {Set<number>} Those that have been asked for since names last changed. */
  let asked = new Set();
  /** @type {(Point & { id: number })[]} */
  let shown = [];

  /** The cleared districts in and around the view, nearest first. */
  function nearby() {
    const [across, down] = [camera.screen.width / camera.zoom, camera.screen.height / camera.zoom];
    const found = [];
    for (const [id, { x, y }] of districts.cleared) {
      if (Math.abs(y - camera.y) > down) continue;
      const east = eastward(camera.x, x, world);
      if (Math.abs(east) <= across) found.push({ id, x, y, away: Math.hypot(east / across, (y - camera.y) / down) });
    }
    return found.sort((a, b) => a.away - b.away).slice(0, MOST_TAGS);
  }

  const look = throttle(async () => {
    if (camera.lod === "overview") return;
    const [before, round] = [shown, asked];
    shown = nearby();
    if (shown.some(({ id }) => texts.get(id) && !before.some((each) => each.id === id))) renderer.repaint();
    const ids = shown.map(({ id }) => id).filter((id) => !asked.has(id));
    if (ids.length === 0) return;
    for (const id of ids) asked.add(id);
    const holdings = await fetchHoldings(world.id, ids).catch(() => null);
    if (round !== asked) return;
    for (const id of ids) (holdings ? texts : asked).delete(id);
    if (!holdings) return void setTimeout(() => planet.link === "live" && look(), RETRY_MS);
    // In a crowd, the next look at all the colours can be a long way off.
    const colours = districts.colours?.slice() ?? new Uint8Array(geography.district_count + 1);
    for (const { district: id, name, team, colour } of holdings) {
      texts.set(id, team ? `${isolated(name)} · ${isolated(team)}` : name);
      colours[id] = colour === null ? 0 : colour + 1;
    }
    districts.recolour(colours);
    renderer.repaint();
  }, LOOK_EVERY_MS);

  camera.moved.on(look);
  districts.newlyCleared.on(look);
  watch.namesChanged.on(() => {
    // Those in view stay until their answer comes, or they would blink whenever anyone takes a new name.
    texts = new Map(camera.lod === "overview" ? [] : shown.map(({ id }) => [id, texts.get(id) ?? ""]));
    asked = new Set();
    look();
  });
  renderer.layers.unshift((context, frame, lod) => {
    // A tag could hide a number from a player who is digging next door.
    if (lod === "overview" || (lod === "close" && goal.unfinished)) return;
    const tags = districtTags(context, frame);
    for (const place of shown) {
      const text = texts.get(place.id);
      const { x, y } = frame.middleOf(place);
      if (!text || x < 0 || x > frame.width) continue;
      const tag = tagOf(text, PAPER, frame.pixelRatio, { points: false });
      tags.put(tag, { x: Math.max(x - tag.width / 2, 0), y: y - TAG_ABOVE * frame.pixelRatio });
    }
  });
}

/** @type {(place: string, holding: Holding, isOwn: boolean, isInTeam: boolean) => string} */
function describeTaking(place, { name, team }, isOwn, isInTeam) {
  const forTeam = team ? ` for ${isolated(team)}` : "";
  if (!isOwn) return `${isolated(name)} opened most of ${place}, and holds it${forTeam}.`;
  if (team) return `You hold ${place}${forTeam}.`;
  const why = isInTeam ? "Your team can take no more from you today." : "With a team, the next would be in its colour.";
  return `You hold ${place}. ${why}`;
}

/** @type {(scene: SharedScene, watch: TerritoryWatch) => void} */
export function announceHolders({ planet, goal, me }, watch) {
  /** @type {number[]} The latest to be cleared. One move can choose the goal and clear it, in either order. */
  let news = [];
  async function tell() {
    const district = news.length ? goal.page?.district : undefined;
    if (!district || !news.includes(district.id)) return;
    news = [];
    const [holding] = await fetchHoldings(planet.world.id, [district.id]).catch(() => []);
    if (holding) toast(describeTaking(district.name, holding, holding.player_id === me.id, watch.team !== null));
  }
  goal.changed.on(tell);
  planet.districts.justCleared.on((ids) => {
    news = ids;
    tell();
  });
}
