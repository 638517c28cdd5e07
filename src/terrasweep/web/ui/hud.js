/** @import { Camera } from "../core/camera.js" */
/** @import { Point } from "../core/grid.js" */
/** @import { Planet } from "../state/planet.js" */
import { WATER } from "../core/codes.js";
import { toDegrees } from "../core/grid.js";
import { byId, formatCount, formatDensity, setText } from "./dom.js";

const LINK_NOTICES = {
  connecting: "",
  live: "",
  lost: "Connection lost. Reconnecting…",
  gone: "The server no longer has this planet.",
};
const TOAST_MS = 4500;
/** By this many moves, a player has seen enough of the hint. */
const MOVES_TO_LEARN = 12;

/** The numbers and words around the map. */
export class Hud {
  movesAnswered = 0;
  #toastTimer = 0;
  #hasFingers = matchMedia("(pointer: coarse)").matches;

  /**
   * @param {Planet} planet
   * @param {Camera} camera
   */
  constructor(planet, camera) {
    this.planet = planet;
    this.camera = camera;
  }

  /** @param {Point | null} cursor Without one, the place shown is the map's centre. */
  update(cursor) {
    const { world, link, canPlay } = this.planet;
    setText("revealed", formatCount(world.revealed));
    setText("flags", formatCount(world.flagged));
    setText("mines-left", formatCount(world.mines - world.flagged - world.defused - world.exploded));
    setText("blasts", formatCount(world.exploded));
    setText("recipe", `Seed ${world.seed} · ${formatDensity(world.density)}`);
    setText("place", this.#place(cursor ?? this.camera.screenCentre));
    setText("connection", LINK_NOTICES[link]);
    setText("hint", this.#hint());
    byId("go-home", HTMLElement).hidden = canPlay;
  }

  /** @param {string} sentence */
  toast(sentence) {
    setText("toast", sentence);
    clearTimeout(this.#toastTimer);
    this.#toastTimer = window.setTimeout(() => setText("toast", ""), TOAST_MS);
  }

  /** @param {Point} point */
  #place(point) {
    const cell = this.camera.cellAt(point);
    if (!cell) return "Past the pole";
    const { lat, lon } = toDegrees({ x: cell.x + 0.5, y: cell.y + 0.5 }, this.camera.grid);
    const degrees = `${Math.abs(lat).toFixed(2)}°${lat < 0 ? "S" : "N"} ${Math.abs(lon).toFixed(2)}°${lon < 0 ? "W" : "E"}`;
    return `${degrees}\n(cell ${cell.x}, ${cell.y})`;
  }

  #seesOnlyWater() {
    const { x, y, zoom, screen } = this.camera;
    const [across, down] = [screen.width / zoom / 2, screen.height / zoom / 2];
    for (let row = Math.floor(y - down); row < y + down; row++) {
      for (let column = Math.floor(x - across); column < x + across; column++) {
        if (this.planet.chunks.codeAt(column, row) < WATER) return false;
      }
    }
    return this.planet.chunks.codeAt(Math.floor(x), Math.floor(y)) === WATER;
  }

  #hint() {
    const { world, canPlay } = this.planet;
    if (world.revealed === world.land_cells - world.mines) return "This planet is cleared. Every safe cell is open.";
    if (!canPlay) return "You are watching another player's planet, live.";
    if (this.camera.canAim && this.#seesOnlyWater()) return "Open water. Zoom out to find land.";
    if (this.movesAnswered >= MOVES_TO_LEARN) return "";
    const click = this.#hasFingers ? "Tap" : "Click";
    if (!this.camera.canAim) return `${click} any land to fly in, then dig.`;
    if (world.revealed === 0) return `${click} the grass to dig. Your first dig is safe.`;
    return this.#hasFingers
      ? "Tap digs. Hold flags. Tap a number to chord."
      : "Click digs. Right click flags. Click a number to open the cells around it.";
  }
}
