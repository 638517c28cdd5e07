// Builds what every feature is given: the state, the map and the input, wired together.
// Input makes moves, the network changes state, and painters only read.

/** @import { Point } from "../kit/grid.js" */
/** @import { Balance, Extent, GeographyAddresses, Outline, Summary } from "../kit/net/wire.js" */
/** @import { Box } from "./map/camera.js" */
/** @import { Layer } from "./map/renderer.js" */
/** @import { Country } from "./state/countries.js" */
import { Emitter } from "../kit/events.js";
import { isSameCell } from "../kit/grid.js";
import { listenToPointers } from "../kit/input/pointer.js";
import { Presses } from "../kit/input/presses.js";
import { listenToWheel } from "../kit/input/zoom.js";
import { Speaker } from "../kit/sound/speaker.js";
import { throttle } from "../kit/timing.js";
import { byId } from "../kit/ui/dom.js";
import { keepFocusOn, onScreenChange, sizeOf } from "../kit/ui/screen.js";
import { bindAddress } from "./input/address.js";
import { Cursor } from "./input/cursor.js";
import { Digging } from "./input/digging.js";
import { listenToKeyboard } from "./input/keyboard.js";
import { Toolbox } from "./input/toolbox.js";
import { Camera } from "./map/camera.js";
import { Flights } from "./map/flights.js";
import { Renderer } from "./map/renderer.js";
import { fetchRegion } from "./state/api.js";
import { connectionTo } from "./state/connection.js";
import { Goal } from "./state/goal.js";
import { placeName, RegionLookup } from "./state/places.js";
import { Planet } from "./state/planet.js";

const HUD_EVERY_MS = 100;

/** @typedef {ReturnType<typeof buildScene>} Scene */

/** @param {{ world: Summary, balance: Balance, atlas: Outline[], geography: GeographyAddresses, landBox: Box }} facts */
export function buildScene(facts) {
  const { world, landBox } = facts;
  const planet = new Planet(facts, connectionTo(world.id));
  const goal = new Goal(planet);
  const lookup = new RegionLookup((cell) => fetchRegion(world.id, cell));

  const canvas = byId("map", HTMLCanvasElement);
  const camera = new Camera(world, sizeOf(canvas), landBox);
  const flights = new Flights(camera);
  const renderer = new Renderer(canvas, camera, planet);
  bindAddress(world.id, camera, world.season);
  onScreenChange(() => camera.resize(sizeOf(canvas)));

  const presses = new Presses(canvas);
  const toolbox = new Toolbox(planet);
  const cursor = new Cursor(flights);
  const digging = new Digging(planet, flights, renderer, toolbox, presses);
  presses.hasCursor = () => cursor.cell !== null;
  listenToPointers(presses, camera, digging);
  for (const surface of document.querySelectorAll("#map, .hud")) listenToWheel(surface, camera, { wheelZooms: true });
  keepFocusOn(canvas, ".hud");
  canvas.addEventListener("keyup", ({ key }) => key === "Tab" && cursor.show());

  const [gameChanged, viewChanged] = [new Emitter(), new Emitter()];
  const refreshView = throttle(() => viewChanged.emit(), HUD_EVERY_MS);
  let countdown = 0;
  const refresh = throttle(() => {
    goal.leftovers.follow();
    gameChanged.emit();
    refreshView();
    if (countdown) clearTimeout(countdown);
    const seconds = planet.player.secondsToNextCount;
    countdown = seconds === null ? 0 : setTimeout(refresh, seconds * 1000);
  }, HUD_EVERY_MS);
  const points = meetingPoints();

  renderer.painted.on(({ pictures, chunks }) => {
    planet.pictures.want([...points.minimap.pictures, ...pictures]);
    // The goal is counted from its chunks, wherever the view is.
    planet.watch([...new Set([...chunks, ...(goal.cells?.keys ?? [])])]);
  });
  planet.answered.on(({ op, cell }, answer, spot) => {
    if (!answer.cell) return;
    if (op === "land" && isSameCell(cell, spot) && camera.canAim && camera.shows(spot)) return;
    flights.bringIntoView(spot);
    cursor.goTo(spot);
  });
  digging.pressed.on(() => cursor.hide());
  renderer.overlay.offersLanding = (cell) => !toolbox.armed && !toolbox.isFlagging && planet.landings.promise(cell);
  planet.districts.arrived.on(renderer.repaint);
  cursor.moved.on(() => {
    renderer.overlay.cursor = cursor.cell;
    renderer.repaint();
  });
  toolbox.changed.on(() => {
    renderer.overlay.reach = toolbox.reach;
    renderer.repaint();
  });

  return {
    planet,
    rules: planet.rules,
    goal,
    canvas,
    camera,
    flights,
    renderer,
    toolbox,
    cursor,
    digging,
    presses,
    speaker: new Speaker(),
    bindKeys: listenToKeyboard(cursor, digging, goal),
    /** @type {(cell: Point) => string} Such as "Agadez, Niger · Desert". */
    placeAt: (cell) => placeName(planet, cell, camera.lod === "overview" ? lookup : null),
    /** The cell of the keys' cursor, the mouse or the last touch, and else the centre. Null past a pole. */
    pointedCell: () => cursor.cell ?? (digging.pointer ? digging.cell : (digging.touched ?? camera.centreCell)),
    /** The counts, the player, the crews, a countdown, the goal or the tool in hand has changed. Ten times a second at most. */
    gameChanged,
    /** The same, and also when the map has been painted or a cursor has moved. */
    viewChanged,
    /** Asks for both, after a change that they cannot know of. */
    refresh,
    ...points,
    /** Shows the first picture, once the features are mounted. They hear each event before the refresh that it brings. */
    start() {
      const ofGame = [planet.changed, planet.answered, planet.districts.justCleared, goal.changed, toolbox.changed];
      const ofView = [renderer.painted, flights.ended, digging.pointed, cursor.moved, lookup.answered];
      for (const event of [...ofGame, planet.crews.reported]) event.on(refresh);
      for (const event of [...ofView, planet.districts.arrived, planet.districts.named]) event.on(refreshView);
      Object.assign(canvas.dataset, { world: world.id, lod: camera.lod });
      camera.moved.emit();
      refresh();
    },
  };
}

/** How features work together without knowing each other: one adds to a list or emits, and another reads or listens. */
const meetingPoints = () => ({
  requests: {
    /** Open the search, with its list of countries. */
    countries: new Emitter(),
    /** @type {Emitter<[cell: Point]>} Fly to a cell's district, make it the goal, and land there if it is untouched. */
    enter: new Emitter(),
    /** @type {Emitter<[cell: Point]>} The same, without landing. */
    show: new Emitter(),
    /** @type {Emitter<[country: Country]>} Show what is left of a country. */
    leftovers: new Emitter(),
    /** Fly to where others dig. */
    action: new Emitter(),
    /** @type {Emitter<[cell: Point]>} Send the crews to a cell's district, and fly there to see them start. */
    dispatch: new Emitter(),
  },
  /** @type {Emitter<[cell: Point, kind: Extent]>} The player has picked a place in the search, and a flight there begins. */
  picked: new Emitter(),
  /** @type {(() => boolean)[]} Each says whether a card of its feature shows. The coach is quiet while one does. */
  cards: [],
  /** @type {Map<string, HTMLElement>} The buttons that the coach may point at, by name. */
  buttons: new Map(),
  /** @type {((country: Country) => HTMLElement)[]} Each makes one more button for a row in the list of countries. */
  areaButtons: [],
  minimap: {
    /** @type {Layer[]} Painted over its land. Emit `layersChanged` to have them painted again. */
    layers: [],
    layersChanged: new Emitter(),
    /** @type {number[]} Its tiles, which also stand in for any tile of the map that has not arrived. */
    pictures: [],
    isShown: false,
  },
});
