// Marks cleared places with stars. From afar, places too small to see are gathered under medals. Nearer, each district
// shows the stars that it earned.

/** @import { Point } from "../../kit/grid.js" */
/** @import { Context } from "../../kit/paint/canvas.js" */
/** @import { Frame } from "../../kit/paint/frame.js" */
/** @import { Planet } from "../state/planet.js" */
/** @import { Group, Place } from "./gathering.js" */
import { CHUNK, eastward, tileKey } from "../../kit/grid.js";
import { offscreen } from "../../kit/paint/canvas.js";
import { TEAM_COLOURS } from "../state/inks.js";
import { Gathering } from "./gathering.js";
import { medal, plaque, smallStar } from "./medals.js";

/** In CSS pixels, how far apart places can be and still share a medal. */
const MEDAL_REACH = 36;
/** Land that covers this many CSS pixels shows by its own gold. */
const PLAIN_TO_SEE = 280;
/** A group with less than this share of all that is cleared gets only a small star, so that medals never hide the map. */
const LEAST_SHARE = 1 / 16;
/** In CSS pixels, from a district's heart up to its stars, which leaves room for its town's name. */
const STARS_ABOVE = 20;
const GATHERINGS_KEPT = 6;
/** In CSS pixels. */
const STAR_RADIUS = { onMap: 5, onMinimap: 3.5 };
const FIRST_MEDALS = [1, 2, 3, 4];

/**
 * Draws the pictures that the first cleared places need. Each costs as much as a frame, and they would all be due at once.
 * @param {number} pixelRatio
 */
export function drawStarsAhead(pixelRatio) {
  const stars = Object.values(STAR_RADIUS).map((radius) => smallStar(radius, pixelRatio));
  // A browser puts off drawing a canvas until it is first used.
  const scrap = offscreen();
  for (const picture of [...stars, ...FIRST_MEDALS.map((count) => medal(count, pixelRatio))]) {
    scrap.drawImage(picture, 0, 0);
  }
}

export class Stars {
  /** @type {Map<string, Gathering>} The least recently used comes first. */
  #gatherings = new Map();
  /** @type {Place[]} Cleared districts or, on a map with none, countries. */
  #places = [];
  /** @type {Map<number, (Point & { stars: number })[]>} The districts that have earned stars, by their hearts' chunks. */
  #starred = new Map();
  /** @type {WeakMap<Group, string | undefined>} */
  #colours = new WeakMap();
  #districts;

  /** @param {Planet} planet */
  constructor({ districts, countries, world }) {
    this.grid = world;
    this.#districts = districts;
    districts.recoloured.on(() => {
      this.#colours = new WeakMap();
    });
    districts.newlyCleared.on((ids) => {
      for (const place of ids.flatMap((id) => districts.cleared.get(id) ?? [])) {
        this.#places.push(place);
        if (!place.stars) continue;
        const key = tileKey(0, Math.floor(place.x / CHUNK), Math.floor(place.y / CHUNK));
        if (!this.#starred.get(key)?.push(place)) this.#starred.set(key, [place]);
      }
    });
    countries.cleared.on(() => {
      if (districts.exist) return;
      const cleared = countries.all.filter((country) => country.cleared);
      this.#places = cleared.map(({ heart: [x, y], land_cells: cells }) => ({ x, y, land_cells: cells }));
      this.#gatherings.clear();
    });
  }

  /**
   * For the minimap.
   * @param {Context} context
   * @param {Frame} frame
   */
  paintSmall(context, frame) {
    if (this.#places.length === 0) return;
    for (const group of this.#unseen(frame, 6, 12).filter((group) => this.#isNotable(group))) {
      stamp(context, frame, smallStar(STAR_RADIUS.onMinimap, frame.pixelRatio, this.#colourOf(group)), group);
    }
  }

  /**
   * That of the team which holds most of its places, if any holds one.
   * @param {Group} group
   */
  #colourOf(group) {
    const { colours } = this.#districts;
    if (colours && !this.#colours.has(group)) {
      const votes = new Uint32Array(TEAM_COLOURS.length + 1);
      for (const { id = 0 } of group.places) if (colours[id]) votes[colours[id]]++;
      this.#colours.set(group, TEAM_COLOURS[votes.indexOf(Math.max(...votes)) - 1]);
    }
    return colours ? this.#colours.get(group) : undefined;
  }

  /** @param {Group} group */
  #isNotable({ count }) {
    return count >= LEAST_SHARE * this.#places.length;
  }

  /**
   * @param {Context} context
   * @param {Frame} frame
   */
  paintMedals(context, frame) {
    if (this.#places.length === 0) return;
    /** @type {Record<string, HTMLCanvasElement>} */
    const stars = {};
    /** @type {Group[]} */
    const honoured = [];
    for (const group of this.#unseen(frame, MEDAL_REACH, PLAIN_TO_SEE)) {
      const colour = this.#colourOf(group);
      const star = stars[colour ?? "gold"] ?? smallStar(STAR_RADIUS.onMap, frame.pixelRatio, colour);
      stars[colour ?? "gold"] = star;
      if (this.#isNotable(group)) honoured.push(group);
      else stamp(context, frame, star, group);
    }
    for (const group of honoured.reverse())
      stamp(context, frame, medal(group.count, frame.pixelRatio, this.#colourOf(group)), group);
  }

  /**
   * @param {Context} context
   * @param {Frame} frame
   */
  paintEarned(context, frame) {
    if (this.#starred.size === 0) return;
    /** @type {HTMLCanvasElement[]} By their number of stars. */
    const plaques = [];
    for (const key of new Set(frame.pieces(0, STARS_ABOVE).map((piece) => piece.key))) {
      for (const place of this.#starred.get(key) ?? []) {
        plaques[place.stars] ??= plaque(place.stars, frame.pixelRatio);
        stamp(context, frame, plaques[place.stars], place, STARS_ABOVE);
      }
    }
  }

  /**
   * The groups of places that are too small to see, the largest first.
   * @param {Frame} frame
   * @param {number} reach In CSS pixels.
   * @param {number} plainToSee
   */
  #unseen(frame, reach, plainToSee) {
    // It is rounded, so that a zoom gathers afresh only now and then.
    const cells = 2 ** (Math.round(2 * Math.log2((reach * frame.pixelRatio) / frame.scale)) / 2);
    const key = `${reach} ${cells}`;
    const gathering = this.#gatherings.get(key) ?? new Gathering(this.grid, cells, plainToSee * (cells / reach) ** 2);
    this.#gatherings.delete(key);
    this.#gatherings.set(key, gathering);
    if (this.#gatherings.size > GATHERINGS_KEPT) this.#gatherings.delete([...this.#gatherings.keys()][0]);
    return gathering.smallGroups(this.#places);
  }
}

/** @type {(context: Context, frame: Frame, picture: HTMLCanvasElement, cell: Point, above?: number) => void} */
function stamp(context, frame, picture, cell, above = 0) {
  const { scale, centre, grid, width, height } = frame;
  const half = picture.width / 2;
  // From the map's own pixel, so that a pan only shifts it.
  const column = Math.round(centre.x + eastward(centre.x, cell.x, grid));
  const left = Math.round((column + 0.5) * scale - half) - frame.left;
  const top = Math.round((cell.y + 0.5) * scale - half - above * frame.pixelRatio) - frame.top;
  if (left > -2 * half && top > -2 * half && left < width && top < height) context.drawImage(picture, left, top);
}
