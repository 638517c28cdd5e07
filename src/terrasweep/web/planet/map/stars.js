// Marks cleared places with stars. From afar, places too small to see are gathered under medals. Nearer, each district
// shows the stars that it earned.

/** @import { Point } from "../../kit/grid.js" */
/** @import { Context } from "../../kit/paint/canvas.js" */
/** @import { Frame } from "../../kit/paint/frame.js" */
/** @import { Planet } from "../state/planet.js" */
/** @import { Lod } from "./camera.js" */
import { Gathering } from "./gathering.js";
import { medal, starRow } from "./medals.js";

/** In CSS pixels, how far apart places can be and still share a medal. */
const MEDAL_REACH = 30;
/** Land that covers this many CSS pixels shows by its own gold. */
const PLAIN_TO_SEE = 700;
/** More medals than this would hide the map, so the least of them are small stars. */
const MOST_MEDALS = 8;
/** In CSS pixels, from a district's heart up to its stars, which leaves room for its town's name. */
const STARS_ABOVE = 17;

export class Stars {
  /** @type {Map<number, Gathering>} By the reach in cells, which is rounded so that few are made. */
  #gatherings = new Map();
  /** @type {(Point & { land_cells: number, stars?: number })[]} Cleared districts or, on a map with none, countries. */
  #places = [];

  /** @param {Planet} planet */
  constructor({ districts, countries, world }) {
    this.grid = world;
    districts.newlyCleared.on((ids) => {
      this.#places = this.#places.concat(ids.flatMap((id) => districts.cleared.get(id) ?? []));
    });
    countries.cleared.on(() => {
      if (districts.exist) return;
      const cleared = countries.all.filter((country) => country.cleared);
      this.#places = cleared.map(({ heart: [x, y], land_cells: cells }) => ({ x, y, land_cells: cells }));
      this.#gatherings.clear();
    });
  }

  /**
   * @param {Context} context
   * @param {Frame} frame
   * @param {Lod} lod
   */
  paint(context, frame, lod) {
    if (lod === "overview") this.#paintMedals(context, frame);
    if (lod === "mid") this.#paintEarned(context, frame);
  }

  /**
   * For the minimap.
   * @param {Context} context
   * @param {Frame} frame
   */
  paintSmall(context, frame) {
    for (const group of this.#unseen(frame, 6, 12)) stamp(context, frame, starRow(1, 3, frame.pixelRatio), group);
  }

  /** @type {(context: Context, frame: Frame) => void} */
  #paintMedals = (context, frame) => {
    const groups = this.#unseen(frame, MEDAL_REACH, PLAIN_TO_SEE);
    const { pixelRatio } = frame;
    for (let rank = groups.length - 1; rank >= 0; rank--) {
      const group = groups[rank];
      stamp(context, frame, rank < MOST_MEDALS ? medal(group.count, pixelRatio) : starRow(1, 5, pixelRatio), group);
    }
  };

  /** @type {(context: Context, frame: Frame) => void} */
  #paintEarned = (context, frame) => {
    const [north, south] = [frame.top / frame.scale, frame.bottom / frame.scale + STARS_ABOVE];
    for (const place of this.#places) {
      if (!place.stars || place.y < north || place.y > south) continue;
      stamp(context, frame, starRow(place.stars, 6, frame.pixelRatio), place, STARS_ABOVE);
    }
  };

  /**
   * The groups of places that are too small to see, the largest first.
   * @param {Frame} frame
   * @param {number} reach In CSS pixels.
   * @param {number} plainToSee
   */
  #unseen(frame, reach, plainToSee) {
    const step = Math.round(2 * Math.log2((reach * frame.pixelRatio) / frame.scale));
    const cells = 2 ** (step / 2);
    const gathering = this.#gatherings.get(step) ?? new Gathering(this.grid, cells);
    this.#gatherings.set(step, gathering);
    return gathering.smallGroups(this.#places, plainToSee * (cells / reach) ** 2);
  }
}

/** @type {(context: Context, frame: Frame, picture: HTMLCanvasElement, cell: Point, above?: number) => void} */
function stamp(context, frame, picture, cell, above = 0) {
  const { x, y } = frame.middleOf(cell);
  const half = picture.width / 2;
  const [left, top] = [Math.round(x - half), Math.round(y - half - above * frame.pixelRatio)];
  if (x > -half && y > -half && left < frame.width && top < frame.height) context.drawImage(picture, left, top);
}
