// Plays a campaign on a canvas. Like a video, it waits when the next picture has not arrived.

/** @import { Rect, Size } from "../../../kit/grid.js" */
/** @import { Campaign } from "../../../kit/net/wire.js" */
/** @import { Planet } from "../../state/planet.js" */
/** @import { Story } from "./figures.js" */
/** @import { Shot } from "./shots.js" */
/** @import { Timeline } from "./timeline.js" */
import { Emitter } from "../../../kit/events.js";
import { contextOf, fit } from "../../../kit/paint/canvas.js";
import { confetti } from "../../../kit/paint/effects.js";
import { Frame } from "../../../kit/paint/frame.js";
import { prefersStillness } from "../../../kit/preferences.js";
import { onceAFrame } from "../../../kit/timing.js";
import { sizeOf } from "../../../kit/ui/screen.js";
import { Highlights } from "./highlights.js";
import { makePoster, POSTER, POSTER_MAP } from "./poster.js";
import { between, Shots } from "./shots.js";
import { Timelapse } from "./timelapse.js";

/** After the last district: how long the camera takes to show the whole, and how long the confetti flies. */
const SETTLE_SECONDS = 1.2;
const FINALE_SECONDS = 2.8;
/** Behind the card, a map that is too wide for the screen then turns once round. */
const TURN_SECONDS = 30;
/** The frames that are loaded in advance, in seconds from now. */
const LOOKS_AHEAD = [0.4, 1];
/** A longer wait between frames is a hidden tab or a stall, and is not played. */
const LONGEST_STEP_SECONDS = 0.25;
const MOST_PIXEL_RATIO = 2;

export class Playback {
  /** @type {Emitter<[from: number, to: number]>} A frame has been played, or skipped to, between these times. */
  advanced = new Emitter();
  /** @type {Emitter<[poster: Promise<File>]>} */
  posterBegun = new Emitter();
  #seconds = 0;
  /** @type {number | null} When the last frame was painted, if the next follows on from it. */
  #paintedAt = null;
  #isOver = false;
  #hasPoster = false;
  #confetti = confetti();
  #context;
  #shots;
  #timelapse;
  #story;
  #stage;

  /**
   * @param {{ canvas: HTMLCanvasElement, stage: () => Rect }} screen The stage is the part of it that the card leaves free.
   * @param {{ planet: Planet, campaign: Campaign, timeline: Timeline, story: Story }} subject
   */
  constructor({ canvas, stage }, { planet, campaign, timeline, story }) {
    this.#context = contextOf(canvas);
    this.#stage = stage;
    this.#story = story;
    this.timeline = timeline;
    this.highlights = new Highlights(campaign, timeline, planet.countries);
    this.#shots = new Shots(timeline, planet.world);
    this.#timelapse = new Timelapse(planet, timeline, this.repaint);
    /** When the card is due. */
    this.cardAt = timeline.end + SETTLE_SECONDS / 2;
    this.length = timeline.end + FINALE_SECONDS;
  }

  repaint = onceAFrame(() => this.#isOver || this.#step());

  /** @param {number} seconds */
  playFrom(seconds) {
    const from = this.#seconds;
    [this.#seconds, this.#paintedAt] = [seconds, null];
    this.advanced.emit(from, seconds);
    this.repaint();
  }

  stop() {
    this.#isOver = true;
    this.#timelapse.close();
  }

  #step() {
    const [now, from, timelapse] = [performance.now(), this.#seconds, this.#timelapse];
    const end = this.length + (this.#turns ? TURN_SECONDS : 0);
    const step = Math.min((now - (this.#paintedAt ?? now)) / 1000, LONGEST_STEP_SECONDS);
    const seconds = Math.min(from + step, end);
    const [frame, ...coming] = [0, ...LOOKS_AHEAD].map((ahead) => this.#frameAt(seconds + ahead));
    const poster = seconds >= this.cardAt && !this.#hasPoster ? [this.#posterFrame()] : [];
    timelapse.want([frame, ...coming, ...poster]);
    if (poster.length && timelapse.canPaint(poster[0]) && seconds >= this.length) this.#beginPoster(poster[0]);
    [this.#seconds, this.#paintedAt] = [seconds, null];
    this.advanced.emit(from, seconds);
    if (!timelapse.canPaint(frame)) return;
    this.#paint(frame, seconds);
    this.#paintedAt = now;
    if (seconds < end) this.repaint();
  }

  get #turns() {
    return !prefersStillness() && this.#shots.isTooWideFor(this.#stage());
  }

  /**
   * @param {Frame} frame
   * @param {number} seconds
   */
  #paint(frame, seconds) {
    const [context, moves] = [this.#context, !prefersStillness()];
    fit(context, frame);
    this.#timelapse.paint(context, frame, seconds, moves);
    this.highlights.paintStars(context, frame, seconds);
    if (!moves) return;
    this.highlights.paintMoving(context, frame, seconds);
    if (!this.#story.isFinished || seconds < this.timeline.end || seconds >= this.length) return;
    context.save();
    this.#confetti.paint(context, frame, (seconds - this.timeline.end) / FINALE_SECONDS);
    context.restore();
  }

  /** @param {Frame} frame */
  #beginPoster(frame) {
    this.#hasPoster = true;
    const poster = makePoster(this.#story, (context) => {
      this.#timelapse.paint(context, frame, this.length);
      this.highlights.paintStars(context, frame, this.length);
    });
    this.posterBegun.emit(poster);
  }

  /** @param {number} seconds */
  #frameAt(seconds) {
    const screen = sizeOf(this.#context.canvas);
    const settled = prefersStillness() ? 1 : (seconds - this.timeline.end) / SETTLE_SECONDS;
    const whole = this.#shots.whole(screen, this.#stage(), this.#turns ? (seconds - this.length) / TURN_SECONDS : null);
    const shot = between(this.#shots.at(seconds, screen), whole, settled);
    return this.#frameOf(shot, screen, Math.min(devicePixelRatio, MOST_PIXEL_RATIO));
  }

  #posterFrame() {
    return this.#frameOf(this.#shots.whole(POSTER, POSTER_MAP), POSTER, 1);
  }

  /**
   * @param {Shot} shot
   * @param {Size} screen
   * @param {number} pixelRatio
   */
  #frameOf(shot, screen, pixelRatio) {
    return new Frame({ ...shot, grid: this.#shots.grid, screen }, pixelRatio);
  }
}
