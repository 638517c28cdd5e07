// Shows where the other players are: how many are online, their places on the map, and the way there.

/** @import { NextDistrict } from "../../../kit/net/wire.js" */
/** @import { SharedScene } from "../../shared/scene.js" */
import { formatCount } from "../../../kit/formats.js";
import { fromPair } from "../../../kit/grid.js";
import { get } from "../../../kit/net/api.js";
import { html, sentenceOf, setAttribute } from "../../../kit/ui/dom.js";
import { isolated } from "../../../kit/ui/names.js";
import { toast } from "../../../kit/ui/notices.js";
import { addTo, setTexts } from "../../shell.js";
import { Activity } from "./activity.js";
import { flares, paintDiggersNames, paintHotspots } from "./hotspots.js";
import { addLists } from "./lists.js";

/** In CSS pixels. */
const HOTSPOT = { onMap: 4.5, onMinimap: 2 };

/** @param {SharedScene} scene */
export function mount(scene) {
  const { planet, rules, camera, flights, renderer, minimap, me, sheet } = scene;
  const activity = new Activity(
    () => get(`/api/worlds/${planet.world.id}/activity`),
    () => planet.listsVersion,
    () =>
      !document.hidden && planet.link === "live" && (camera.lod === "overview" || sheet.dialog.open || minimap.isShown),
  );
  const online = html`<button id="online" class="wide" type="button" title="Who is digging, and what is cleared" aria-haspopup="dialog"><strong id="online-count"></strong> <span>online</span></button>`;
  const action = html`<button id="go-to-action" type="button" title="Take me to the action (A)"><svg aria-hidden="true"><use href="/page/icons.svg#bolt"/></svg><span>Take me to the action</span></button>`;
  online.hidden = action.hidden = rules.isOver;

  /** @param {boolean} isToLand Whether to land on undug ground beside them, as a newcomer does. */
  async function goToAction(isToLand) {
    try {
      await activity.refresh();
    } catch (error) {
      return toast(sentenceOf(error));
    }
    const place = activity.nextDestination(me.id, (cell) => camera.canAim && camera.shows(cell));
    if (!place) return toast("Nobody else has dug in the last hour. Share a link, and bring a friend.");
    const cell = fromPair(place.cell);
    const address = `/page/worlds/${planet.world.id}/undug?x=${cell.x}&y=${cell.y}`;
    /** @type {NextDistrict | null} */
    const undug = isToLand && planet.districts.exist ? await get(address).catch(() => null) : null;
    if (undug) {
      scene.requests.enter.emit(fromPair(undug.heart));
      return toast(`${isolated(place.name)} is digging nearby. ${undug.name} is yours to take.`);
    }
    flights.flyInTo(cell);
    toast(`${isolated(place.name)} was digging here.`);
  }

  addTo("crowd", online).addEventListener("click", addLists(scene, activity));
  addTo("crowd", action, 3).addEventListener("click", () => goToAction(false));
  scene.requests.action.on(() => goToAction(true));
  if (!rules.isOver) scene.bindKeys({ a: () => goToAction(false) });

  renderer.layers.push((context, frame, lod) => {
    if (lod !== "overview") return;
    paintHotspots(context, frame, activity.recent.places, planet.player.now, HOTSPOT.onMap);
    paintDiggersNames(context, frame, activity.recent.places, planet.player.now);
  });
  minimap.layers.push((context, frame) =>
    paintHotspots(context, frame, activity.recent.places, planet.player.now, HOTSPOT.onMinimap),
  );
  activity.changed.on((fresh) => {
    minimap.layersChanged.emit();
    if (camera.lod !== "overview") return;
    renderer.repaint();
    if (fresh.length) renderer.effects.play(flares(fresh.map(({ cell }) => fromPair(cell))));
  });
  scene.viewChanged.on(() => {
    setTexts(online, { "#online-count": formatCount(planet.online) });
    setAttribute(online, "data-link", planet.link);
    activity.online = planet.online;
    activity.follow();
  });
  document.addEventListener("visibilitychange", () => activity.follow());
}
