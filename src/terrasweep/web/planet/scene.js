// Wires a planet's page together: input makes moves, the network changes state, and painters only read.

import { fromPair } from "../kit/grid.js";
import { listenToKeys } from "../kit/input/keys.js";
import { listenToPointers } from "../kit/input/pointer.js";
import { Speaker } from "../kit/sound/speaker.js";
import { forgetWorld } from "../kit/storage.js";
import { throttle } from "../kit/timing.js";
import { byId, html, onClick } from "../kit/ui/dom.js";
import { sayFarewell } from "../kit/ui/farewell.js";
import { muteButton } from "../kit/ui/mute.js";
import { noticeRegion } from "../kit/ui/notices.js";
import { keepFocusOn, onScreenChange, sizeOf } from "../kit/ui/screen.js";
import { bindAddress } from "./features/address.js";
import { setUpBookmark } from "./features/bookmark.js";
import { Celebration } from "./features/celebration.js";
import { Coach } from "./features/coach.js";
import { CountriesPanel } from "./features/countries.js";
import { Expedition } from "./features/expedition.js";
import { Feedback } from "./features/feedback.js";
import { Goal } from "./features/goal.js";
import { setUpHelp } from "./features/help.js";
import { Hud } from "./features/hud.js";
import { playingKeys } from "./features/keyboard.js";
import { Minimap } from "./features/minimap.js";
import { Narrator } from "./features/narrator.js";
import { setUpPlanetsDialog } from "./features/planets.js";
import { setUpSwitch } from "./features/switch.js";
import { Toolbar } from "./features/toolbar.js";
import { Vitals } from "./features/vitals.js";
import { Welcome } from "./features/welcome.js";
import { Belt } from "./input/belt.js";
import { Cursor } from "./input/cursor.js";
import { Digging } from "./input/digging.js";
import { Pilot } from "./input/pilot.js";
import { listenToWheel } from "./input/wheel.js";
/** @import { Box } from "./map/camera.js" */
/** @import { Balance, Outline, World } from "./state/api.js" */
import { Camera } from "./map/camera.js";
import { keysOf, Renderer } from "./map/renderer.js";
import { Planet } from "./state/planet.js";

const HUD_EVERY_MS = 100;

/** @typedef {ReturnType<typeof showPlanet>} Scene The parts that the shared world adds to. */

/**
 * @param {World} world
 * @param {Balance} balance
 * @param {Outline[]} atlas
 * @param {Box} landBox
 */
export function showPlanet(world, balance, atlas, landBox) {
  const canvas = byId("map", HTMLCanvasElement);
  const notices = noticeRegion();
  notices.prepend(
    html`<p id="connection" class="notice"></p>`,
    html`<p id="level-up" class="notice"></p>`,
    html`<p id="news" class="notice"></p>`,
  );
  byId("down", HTMLElement).after(notices);
  const planet = new Planet(world, balance, atlas);
  const camera = new Camera(world, sizeOf(canvas), landBox);
  const pilot = new Pilot(camera);
  const renderer = new Renderer(canvas, camera, planet);
  const belt = new Belt(planet);
  const digging = new Digging(planet, pilot, renderer, belt);
  const cursor = new Cursor(pilot);
  const expedition = new Expedition(planet, pilot);
  const speaker = new Speaker();
  const mute = muteButton(speaker);
  byId("open-help", HTMLElement).before(mute);
  const feedback = new Feedback(planet, renderer, speaker);

  const minimap = new Minimap(byId("minimap", HTMLCanvasElement), camera, planet.pictures);
  const hud = new Hud(planet, camera);
  const vitals = new Vitals(planet.player);
  const toolbar = new Toolbar(belt, (tool) => {
    belt.take(tool, cursor.cell ?? camera.centreCell);
    canvas.focus();
  });
  const goal = new Goal(expedition);
  const panel = new CountriesPanel(expedition);
  const welcome = new Welcome(expedition, !location.hash);
  const celebration = new Celebration(planet.countries, ({ heart }) => feedback.party(fromPair(heart)));
  const coach = new Coach(expedition, belt, cursor);
  const narrator = new Narrator(cursor, hud);
  const rememberDig = setUpBookmark(planet.memoryName, pilot);
  const writeAddress = bindAddress(world.id, camera);
  const updateSwitch = setUpSwitch(planet, camera);
  /** @type {(() => void)[]} Called after the view or the game has changed. */
  const followers = [updateSwitch];

  /** What follows the view and the cursors. */
  const updateView = throttle(() => {
    hud.update(cursor.cell ?? (digging.pointer ? digging.cell : (digging.touched ?? camera.centreCell)));
    welcome.update();
    coach.update(welcome.isShown || celebration.isShown);
    narrator.update();
    for (const follow of followers) follow();
  }, HUD_EVERY_MS);
  let countdown = 0;
  /** What follows the game. */
  const updateGame = throttle(() => {
    expedition.leftovers.follow();
    for (const part of [vitals, toolbar, goal, panel]) part.update();
    updateView();
    clearTimeout(countdown);
    const seconds = planet.player.secondsToNextCount;
    if (seconds !== null) countdown = window.setTimeout(updateGame, seconds * 1000);
  }, HUD_EVERY_MS);
  const updateMinimap = throttle(() => minimap.paint(), HUD_EVERY_MS);

  renderer.overlay.leftovers = () => expedition.leftovers.cells;
  renderer.onNeeds = ({ pictures, chunks }) => {
    planet.pictures.want([...keysOf(minimap.pieces), ...pictures]);
    planet.watch(chunks);
    updateView();
  };
  camera.onMove = () => {
    renderer.repaint();
    cursor.follow();
    coach.point();
    digging.followCamera();
    updateMinimap();
    writeAddress();
  };
  digging.onHover = hud.surveyor.onAnswer = celebration.onEnd = pilot.onLanding = updateView;
  digging.mayFlag = () => coach.allowFlag();
  digging.onPress = () => cursor.hide();
  cursor.onMove = () => {
    renderer.overlay.cursor = cursor.cell;
    renderer.repaint();
    narrator.noteCursor();
    updateView();
  };
  belt.onChange = expedition.onChange = () => {
    renderer.overlay.reach = belt.reach;
    renderer.repaint();
    updateGame();
  };
  belt.onUse = (tool, cell) => feedback.anticipate(tool, cell);
  vitals.onRecovery = () => feedback.recovery();
  planet.onStatus = () => {
    const { waitingCells } = planet;
    if (waitingCells.length || renderer.overlay.waiting.length) renderer.repaint();
    renderer.overlay.waiting = waitingCells;
    updateGame();
  };
  planet.onGone = (what) => {
    if (!planet.isShared) forgetWorld(world.id);
    sayFarewell(what === "player" ? "cookie" : what);
  };
  planet.onRefusal = (sentence) => feedback.refusal(sentence);
  planet.onTriumph = (countries) => celebration.honour(countries);
  planet.player.onNews = (before, after) => feedback.news(before, after);
  planet.onPicture = () => {
    renderer.repaint();
    updateMinimap();
  };
  planet.onAnswer = (move, answer) => {
    const spot = answer.cell ? fromPair(answer.cell) : move.cell;
    if (answer.result !== "nothing" && move.op !== "shield") {
      rememberDig(spot);
      expedition.quest.follow(spot);
    }
    if (answer.cell) {
      pilot.bringIntoView(spot);
      cursor.goTo(spot);
    }
    feedback.answer(move, answer);
    coach.noteMove(move.op, spot, answer.result);
    narrator.noteAnswer(move, answer);
    updateGame();
  };

  const openHelp = setUpHelp(belt);
  listenToPointers(canvas, camera, digging, { longPressMs: planet.balance.long_press_ms });
  listenToWheel(canvas, camera);
  listenToKeys({
    ...playingKeys(cursor, digging),
    Escape: () => {
      if (belt.armed) belt.disarm();
      else if (expedition.leftovers.cells.length) expedition.leftovers.clear();
      else cursor.hide();
    },
    r: () => {
      cursor.show();
      narrator.readAround();
    },
    b: () => byId("last-move", HTMLElement).click(),
    c: () => panel.open(),
    n: () => atlas.length && expedition.goOn(),
    m: () => mute.click(),
    h: openHelp,
    "?": openHelp,
  });
  canvas.addEventListener("keyup", ({ key }) => key === "Tab" && cursor.show());
  keepFocusOn(canvas, ".hud");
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
  updateGame();
  return { planet, pilot, renderer, digging, cursor, minimap, updateMinimap, panel, followers };
}
