// Wires a planet's page together: input makes moves, the network changes state, and painters only read.

/** @import { Box } from "../core/camera.js" */
/** @import { Balance, Outline, World } from "../net/api.js" */
import { Camera } from "../core/camera.js";
import { fromPair } from "../core/grid.js";
import { throttle } from "../core/timing.js";
import { Belt } from "../input/belt.js";
import { Cursor } from "../input/cursor.js";
import { Digging } from "../input/digging.js";
import { listenToKeys } from "../input/keys.js";
import { Pilot } from "../input/pilot.js";
import { listenToPointers } from "../input/pointer.js";
import { listenToWheel } from "../input/wheel.js";
import { keysOf, Renderer } from "../render/renderer.js";
import { Speaker } from "../sound/speaker.js";
import { forgetWorld } from "../state/keepsake.js";
import { Planet } from "../state/planet.js";
import { bindAddress } from "../ui/address.js";
import { setUpBookmark } from "../ui/bookmark.js";
import { Celebration } from "../ui/celebration.js";
import { Coach } from "../ui/coach.js";
import { CountriesPanel } from "../ui/countries.js";
import { byId, onClick } from "../ui/dom.js";
import { sayFarewell } from "../ui/farewell.js";
import { Goal } from "../ui/goal.js";
import { setUpHelp } from "../ui/help.js";
import { Hud } from "../ui/hud.js";
import { Minimap } from "../ui/minimap.js";
import { setUpMuteButton } from "../ui/mute.js";
import { Narrator } from "../ui/narrator.js";
import { setUpPlanetsDialog } from "../ui/planets.js";
import { keepFocusOn, onScreenChange, sizeOf } from "../ui/screen.js";
import { setUpSwitch } from "../ui/switch.js";
import { Toolbar } from "../ui/toolbar.js";
import { Vitals } from "../ui/vitals.js";
import { Welcome } from "../ui/welcome.js";
import { Expedition } from "./expedition.js";
import { Feedback } from "./feedback.js";
import { playingKeys } from "./keyboard.js";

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
  const planet = new Planet(world, balance, atlas);
  const camera = new Camera(world, sizeOf(canvas), landBox);
  const pilot = new Pilot(camera);
  const renderer = new Renderer(canvas, camera, planet);
  const belt = new Belt(planet);
  const digging = new Digging(planet, pilot, renderer, belt);
  const cursor = new Cursor(pilot);
  const expedition = new Expedition(planet, pilot);
  const speaker = new Speaker();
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
    m: setUpMuteButton(speaker),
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
