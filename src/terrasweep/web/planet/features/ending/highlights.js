// What a timelapse draws over the map: glints where districts fall, and the names of the first, the last and some countries.

/** @import { Point } from "../../../kit/grid.js" */
/** @import { Campaign } from "../../../kit/net/wire.js" */
/** @import { Context } from "../../../kit/paint/canvas.js" */
/** @import { Frame } from "../../../kit/paint/frame.js" */
/** @import { Countries } from "../../state/countries.js" */
/** @import { Timeline } from "./timeline.js" */
import { clamp, fromPair } from "../../../kit/grid.js";
import { easeOut } from "../../../kit/paint/effects.js";
import { SPACE } from "../../../kit/paint/palette.js";
import { medal, smallStar } from "../../map/medals.js";

/** @typedef {{ name: string, cell: Point, time: number }} Caption */

const CAPTION_SECONDS = 1.5;
const CAPTION_GAP_SECONDS = 0.55;
const GLINT_SECONDS = 0.7;
const GLINT_GAP_SECONDS = 0.025;
/** In a campaign of up to this many districts, one that covers under `LEAST_PIXELS` keeps a star, or it would be lost. */
const MOST_STARRED = 150;
const LEAST_PIXELS = 12;

/** @type {(campaign: Campaign, timeline: Timeline, countries: Countries) => Caption[]} The larger countries win. */
function captionsOf(campaign, { districts, times, end }, countries) {
  const ends = [
    { name: campaign.first ?? "", cell: districts[0], time: times[0] },
    { name: campaign.last ?? "", cell: districts[districts.length - 1], time: end },
  ];
  const others = campaign.countries
    .flatMap(([id, turn]) => {
      const country = countries.byId(id);
      return country ? { ...country, cell: fromPair(country.heart), time: times[turn] } : [];
    })
    .sort((a, b) => b.land_cells - a.land_cells);
  /** @type {Caption[]} */
  const chosen = [];
  for (const caption of [...ends, ...others]) {
    if (chosen.every(({ time }) => Math.abs(time - caption.time) > CAPTION_GAP_SECONDS)) chosen.push(caption);
  }
  return chosen;
}

export class Highlights {
  /** @type {number[]} The turns that get a glint. */
  #glints = [];

  /**
   * @param {Campaign} campaign
   * @param {Timeline} timeline
   * @param {Countries} countries
   */
  constructor(campaign, timeline, countries) {
    this.timeline = timeline;
    this.captions = captionsOf(campaign, timeline, countries);
    const { times } = timeline;
    for (let turn = 0; turn < times.length; turn = timeline.fallenBy(times[turn] + GLINT_GAP_SECONDS)) {
      this.#glints.push(turn);
    }
  }

  /**
   * @param {Context} context
   * @param {Frame} frame
   * @param {number} seconds
   */
  paintStars(context, frame, seconds) {
    const { districts } = this.timeline;
    if (districts.length > MOST_STARRED) return;
    const star = smallStar(5, frame.pixelRatio);
    for (const district of districts.slice(0, this.timeline.fallenBy(seconds))) {
      const isSpeck = district.land_cells * (frame.scale / frame.pixelRatio) ** 2 < LEAST_PIXELS;
      if (isSpeck) stamp(context, star, frame.middleOf(district), 1);
    }
  }

  /**
   * @param {Context} context
   * @param {Frame} frame
   * @param {number} seconds
   */
  paintMoving(context, frame, seconds) {
    const { districts, times } = this.timeline;
    context.save();
    context.fillStyle = "#fffdf0";
    for (const turn of this.#glints) {
      const age = (seconds - times[turn]) / GLINT_SECONDS;
      if (age < 0 || age > 1) continue;
      const reach = (7 + (turn % 7)) * frame.pixelRatio * Math.sin(Math.PI * easeOut(age));
      paintGlint(context, frame.middleOf(districts[turn]), reach);
    }
    for (const caption of this.captions) {
      const age = (seconds - caption.time) / CAPTION_SECONDS;
      if (age >= 0 && age < 1) paintCaption(context, frame, caption, age);
    }
    context.restore();
  }
}

/** @type {(context: Context, picture: HTMLCanvasElement, middle: Point, size: number) => void} */
function stamp(context, picture, { x, y }, size) {
  const side = picture.width * size;
  context.drawImage(picture, x - side / 2, y - side / 2, side, side);
}

/** @type {(context: Context, middle: Point, reach: number) => void} A star with four hollow sides. */
function paintGlint(context, { x, y }, reach) {
  context.beginPath();
  context.moveTo(x, y - reach);
  for (const [east, south] of [
    [1, 0],
    [0, 1],
    [-1, 0],
    [0, -1],
  ]) {
    context.quadraticCurveTo(x, y, x + east * reach, y + south * reach);
  }
  context.fill();
}

/** @type {(context: Context, frame: Frame, caption: Caption, age: number) => void} `age` runs from 0 to 1. */
function paintCaption(context, frame, { name, cell }, age) {
  const [middle, { pixelRatio }] = [frame.middleOf(cell), frame];
  if (middle.x < 0 || middle.x > frame.width) return;
  context.globalAlpha = Math.min(8 * age, 4 * (1 - age), 1);
  stamp(context, medal(1, pixelRatio), middle, easeOut(Math.min(5 * age, 1)));
  context.font = `800 ${19 * pixelRatio}px system-ui, sans-serif`;
  Object.assign(context, { textAlign: "center", lineJoin: "round", lineWidth: 5 * pixelRatio, strokeStyle: SPACE });
  const half = Math.min(context.measureText(name).width / 2 + 8 * pixelRatio, frame.width / 2);
  const [x, y] = [clamp(middle.x, half, frame.width - half), middle.y - (16 + 10 * easeOut(age)) * pixelRatio];
  context.strokeText(name, x, y, frame.width);
  context.fillText(name, x, y, frame.width);
}
