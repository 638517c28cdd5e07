// Paints the map as it stood at any moment of a timeline. It holds only the tiles that are about to show.

/** @import { GeographyAddresses, Summary } from "../../../kit/net/wire.js" */
/** @import { Context } from "../../../kit/paint/canvas.js" */
/** @import { Frame } from "../../../kit/paint/frame.js" */
/** @import { Layers } from "./timelapse-worker.js" */
/** @import { Timeline } from "./timeline.js" */
import { CHUNK, clamp, topLevel } from "../../../kit/grid.js";
import { Orders } from "../../../kit/orders.js";
import { fit, offscreen } from "../../../kit/paint/canvas.js";
import { SEA, SPACE } from "../../../kit/paint/palette.js";
import { colourOf, mix, pixelOf } from "../../../kit/paint/pixels.js";
import { LiveCache } from "../../state/cache.js";
import { seaAtDusk } from "./dusk.js";

/** A district falls white hot, and takes this long to cool to gold. */
const FLASH_SECONDS = 0.55;
const FLASH = pixelOf("#fffdf0");
/** About how many pixels of tiles a frame may have to colour. A larger screen stretches them. */
const MOST_PIXELS = 1_000_000;
const SPARE_TILES = 6;
/** Around a fitted grid, the sea goes on. */
const OPEN_SEA = colourOf(seaAtDusk(pixelOf(SEA)));

const scratch = new ImageData(CHUNK, CHUNK);
const scratchPixels = new Int32Array(scratch.data.buffer);

class Tile {
  #context = offscreen();
  #paintedAt = Number.NaN;
  /** The tile changes only between these times. */
  #first = Infinity;
  #last = 0;

  /**
   * @param {Layers} layers
   * @param {Float32Array} times By district number.
   */
  constructor(layers, times) {
    this.layers = layers;
    this.times = times;
    for (const number of layers.numbers) {
      if (times[number] === Infinity) continue;
      this.#first = Math.min(this.#first, times[number]);
      this.#last = Math.max(this.#last, times[number] + FLASH_SECONDS);
    }
  }

  /**
   * @param {number} time
   * @param {number} flashSeconds
   */
  pictureAt(time, flashSeconds) {
    const seconds = time < this.#first ? 0 : Math.min(time, this.#last);
    if (seconds === this.#paintedAt) return this.#context.canvas;
    const [{ numbers, before, after }, { times }] = [this.layers, this];
    for (let i = 0; i < numbers.length; i++) {
      const age = seconds - times[numbers[i]];
      if (age < 0) scratchPixels[i] = before[i];
      else if (age >= flashSeconds) scratchPixels[i] = after[i];
      else scratchPixels[i] = mix(after[i], FLASH, (256 * (1 - age / flashSeconds) ** 2) | 0);
    }
    fit(this.#context, scratch);
    this.#context.putImageData(scratch, 0, 0);
    this.#paintedAt = seconds;
    return this.#context.canvas;
  }

  /** Safari is slow to free a canvas that has a size. */
  dispose() {
    fit(this.#context, { width: 0, height: 0 });
  }
}

/** @param {Frame} frame */
function levelOf({ scale, width, height, grid }) {
  const detail = scale * Math.min(Math.sqrt(MOST_PIXELS / (width * height)), 1);
  return clamp(Math.round(-Math.log2(detail)), 0, topLevel(grid));
}

/** @param {Frame} frame */
const keysOf = (frame) => frame.pieces(levelOf(frame)).map(({ key }) => key);

export class Timelapse {
  #orders = new Orders(new URL("./timelapse-worker.js", import.meta.url));
  /** @type {LiveCache<Tile>} */
  #tiles;

  /**
   * @param {{ world: Summary, geography: GeographyAddresses, districts: { colours: Uint8Array | null } }} map
   * @param {Timeline} timeline
   * @param {() => void} onArrival Of a tile.
   */
  constructor({ world, geography: { relief, districts }, districts: { colours } }, timeline, onArrival) {
    this.#tiles = new LiveCache({
      load: async (key) =>
        new Tile(await this.#orders.give({ key, world, relief, districts, colours }), timeline.timesById),
      onArrival,
      dispose: (tile) => tile.dispose(),
      spare: SPARE_TILES,
      restMs: 0,
    });
  }

  /** @param {Frame[]} frames Those whose tiles to load and keep, the most urgent first. */
  want(frames) {
    this.#tiles.want(frames.flatMap(keysOf));
  }

  /** Frees the tiles, and the worker with its copy of the relief. */
  close() {
    this.#tiles.source.spare = 0;
    this.#tiles.want([]);
    this.#orders.start().terminate();
  }

  /** @param {Frame} frame */
  canPaint(frame) {
    return keysOf(frame).every((key) => this.#tiles.get(key));
  }

  /**
   * @param {Context} context
   * @param {Frame} frame
   * @param {number} seconds
   */
  paint(context, frame, seconds, flashes = true) {
    const level = levelOf(frame);
    context.fillStyle = frame.grid.placement ? OPEN_SEA : SPACE;
    context.fillRect(0, 0, frame.width, frame.height);
    for (const { key, cells } of frame.pieces(level)) {
      const picture = this.#tiles.get(key)?.pictureAt(seconds, flashes ? FLASH_SECONDS : 0);
      const [width, height] = [(cells.right - cells.left) / 2 ** level, (cells.bottom - cells.top) / 2 ** level];
      if (picture) context.drawImage(picture, 0, 0, width, height, ...frame.place(cells));
    }
    if (!frame.grid.placement) fadePoles(context, frame);
  }
}

/** @type {(context: Context, frame: Frame) => void} The map melts into the dark, where it would end at a hard line. */
function fadePoles(context, frame) {
  const height = frame.edge(frame.grid.height);
  for (const [pole, inwards] of [
    [-frame.top, 0.04 * height],
    [height - frame.top, -0.12 * height],
  ]) {
    // From close by, it would hide a polar district.
    const reach = clamp(inwards, -frame.height / 8, frame.height / 8);
    const fade = context.createLinearGradient(0, pole, 0, pole + reach);
    fade.addColorStop(0, SPACE);
    fade.addColorStop(1, `${SPACE}00`);
    context.fillStyle = fade;
    context.fillRect(0, pole, frame.width, reach);
  }
}
