/** @import { Camera } from "../map/camera.js" */
/** @import { Point } from "../../kit/grid.js" */
/** @import { Planet } from "../state/planet.js" */
import { isLand, WATER } from "../../kit/codes.js";
import { formatCount, formatDensity, roughly } from "../../kit/formats.js";
import { toDegrees } from "../../kit/grid.js";
import { byId, setText } from "../../kit/ui/dom.js";
import { describeLink } from "../../kit/ui/sentences.js";
import { fetchRegion } from "../state/api.js";
import { terrainOf } from "../state/regions.js";
import { Surveyor } from "../state/surveyor.js";

/** A flood that has opened nothing for this long is waiting for the server to get to it. */
const FLOOD_WAITS_MS = 3000;
const FLOOD_WAITS = "The flood is waiting its turn, and will go on by itself.";

/** The planet's counts, the connection, and the place under the cursor. */
export class Hud {
  /** @type {{ revealed: number, waits: boolean, timer: number } | null} How far a flood had got when it last moved. */
  #flood = null;

  /**
   * @param {Planet} planet
   * @param {Camera} camera
   */
  constructor(planet, camera) {
    this.planet = planet;
    this.camera = camera;
    this.surveyor = new Surveyor((cell) => fetchRegion(planet.world.id, cell));
  }

  /** @param {Point | null} cell Null past a pole. */
  update(cell) {
    const { world, isShared } = this.planet;
    setText("revealed", formatCount(world.revealed));
    setText("flags", formatCount(world.flagged));
    const minesLeft = world.mines - world.flagged - world.defused - world.exploded;
    setText("mines-left", isShared ? roughly(Math.max(minesLeft, 0)) : formatCount(minesLeft));
    setText("blasts", formatCount(world.exploded));
    setText(
      "recipe",
      isShared ? `Shared Earth · Season ${world.season}` : `Seed ${world.seed} · ${formatDensity(this.planet.density)}`,
    );
    setText("region", cell ? this.regionName(cell) : "Past the pole");
    setText("place", cell ? this.#coordinates(cell) : "");
    this.#followFlood();
    this.#showDelay();
  }

  #followFlood() {
    const { flooding, revealed } = this.planet.world;
    if (flooding && revealed === this.#flood?.revealed) return;
    clearTimeout(this.#flood?.timer);
    const flood = { revealed, waits: false, timer: 0 };
    this.#flood = flooding ? flood : null;
    if (!flooding) return;
    flood.timer = window.setTimeout(() => {
      flood.waits = true;
      this.#showDelay();
    }, FLOOD_WAITS_MS);
  }

  #showDelay() {
    const { link, outbox } = this.planet;
    const notice = byId("connection", HTMLElement);
    setText(notice, describeLink(link, outbox) || (this.#flood?.waits ? FLOOD_WAITS : ""));
    notice.classList.toggle("calm", link === "live" && outbox.delay !== "unsaved");
  }

  /**
   * Such as "Niger · Desert".
   * @param {Point} cell
   */
  regionName(cell) {
    const region = this.#regionAt(cell);
    if (region === undefined) return "…";
    if (region === null) return "Water";
    const terrain = this.planet.balance.terrains[terrainOf(region)].name;
    return [this.planet.countries.ofRegion(region)?.name, terrain].filter(Boolean).join(" · ");
  }

  /** @param {Point} cell */
  #regionAt(cell) {
    const { chunks } = this.planet;
    const code = chunks.codeAt(cell.x, cell.y);
    if (code === WATER) return null;
    if (isLand(code)) return chunks.regionAt(cell.x, cell.y);
    return this.camera.lod === "overview" ? this.surveyor.regionAt(cell) : undefined;
  }

  /** @param {Point} cell */
  #coordinates(cell) {
    const { lat, lon } = toDegrees({ x: cell.x + 0.5, y: cell.y + 0.5 }, this.camera.grid);
    const degrees = `${Math.abs(lat).toFixed(2)}°${lat < 0 ? "S" : "N"} ${Math.abs(lon).toFixed(2)}°${lon < 0 ? "W" : "E"}`;
    return `${degrees} (cell ${cell.x}, ${cell.y})`;
  }
}
