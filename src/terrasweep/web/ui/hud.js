/** @import { Camera } from "../core/camera.js" */
/** @import { Point } from "../core/grid.js" */
/** @import { Planet } from "../state/planet.js" */
import { isLand, WATER } from "../core/codes.js";
import { formatCount, formatDensity, roughly } from "../core/formats.js";
import { toDegrees } from "../core/grid.js";
import { terrainOf } from "../core/regions.js";
import { fetchRegion } from "../net/api.js";
import { Surveyor } from "../state/surveyor.js";
import { setText } from "./dom.js";
import { describeLink } from "./sentences.js";

/** The planet's counts, the connection, and the place under the cursor. */
export class Hud {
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
    const { world, link, outbox, isShared } = this.planet;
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
    setText("connection", describeLink(link, outbox.isStalled, outbox.moves.size));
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
