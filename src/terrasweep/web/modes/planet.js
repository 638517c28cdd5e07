// Wires a planet's page together: input makes moves, the network changes state, and painters only read.

/** @import { World } from "../net/api.js" */
import { Camera } from "../core/camera.js";
import { throttle } from "../core/throttle.js";
import { Digging } from "../input/digging.js";
import { listenToKeys } from "../input/keys.js";
import { Pilot, prefersStillness } from "../input/pilot.js";
import { listenToPointers } from "../input/pointer.js";
import { listenToWheel } from "../input/wheel.js";
import { keysOf, Renderer } from "../render/renderer.js";
import { Planet } from "../state/planet.js";
import { bindAddress } from "../ui/address.js";
import { setUpBookmark } from "../ui/bookmark.js";
import { byId, onClick } from "../ui/dom.js";
import { Hud } from "../ui/hud.js";
import { Minimap } from "../ui/minimap.js";
import { setUpPlanetsDialog } from "../ui/planets.js";

const HUD_EVERY_MS = 100;

/** @param {HTMLElement} element */
function sizeOf(element) {
  const { width, height } = element.getBoundingClientRect();
  return { width: Math.max(width, 1), height: Math.max(height, 1) };
}

/**
 * Also for a window that moves to a screen of another density, which changes no size in CSS pixels.
 * @param {() => void} listener
 */
function onScreenChange(listener) {
  addEventListener("resize", listener);
  const watchPixelRatio = () => {
    const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    for (const action of [listener, watchPixelRatio]) query.addEventListener("change", action, { once: true });
  };
  watchPixelRatio();
}

/** @param {World} world */
export function showPlanet(world) {
  const canvas = byId("map", HTMLCanvasElement);
  const planet = new Planet(world);
  const camera = new Camera(world, sizeOf(canvas));
  const pilot = new Pilot(camera);
  const renderer = new Renderer(canvas, camera, planet);
  const digging = new Digging(planet, pilot, renderer);
  const minimap = new Minimap(byId("minimap", HTMLCanvasElement), camera, planet.pictures);
  const hud = new Hud(planet, camera);
  const rememberDig = setUpBookmark(world.id, pilot);
  const writeAddress = bindAddress(world.id, camera);
  const updateHud = throttle(() => hud.update(digging.cursor), HUD_EVERY_MS);
  const updateMinimap = throttle(() => minimap.paint(), HUD_EVERY_MS);

  renderer.onNeeds = ({ pictures, chunks }) => {
    planet.pictures.want([...keysOf(minimap.pieces), ...pictures]);
    planet.watch(chunks);
    updateHud();
  };
  camera.onMove = () => {
    renderer.repaint();
    digging.hover(digging.cursor);
    updateMinimap();
    writeAddress();
  };
  digging.onHover = updateHud;
  planet.onStatus = updateHud;
  planet.onRefusal = (sentence) => hud.toast(sentence);
  planet.onPicture = () => {
    renderer.repaint();
    updateMinimap();
  };
  planet.onAnswer = ({ op, cell }, result) => {
    hud.movesAnswered++;
    rememberDig(cell);
    if (result !== "exploded") return;
    hud.toast(
      op === "chord" ? "A flag was wrong, and a mine went off. Dig on." : "A mine! It leaves a crater. Dig on.",
    );
    if (!prefersStillness()) renderer.overlay.blast(cell);
    renderer.repaint();
  };

  listenToPointers(canvas, camera, digging);
  listenToWheel(canvas, camera);
  listenToKeys(pilot);
  onClick("zoom-in", () => pilot.stepZoom(1));
  onClick("zoom-out", () => pilot.stepZoom(-1));
  onClick("whole-planet", () => pilot.flyOut());
  setUpPlanetsDialog(world.id);
  onScreenChange(() => {
    minimap.resize();
    camera.resize(sizeOf(canvas));
  });

  canvas.dataset.world = world.id;
  canvas.dataset.lod = camera.lod;
  camera.onMove();
}
