// Paints the map with the painter that suits the zoom, and only when something has changed.

/** @import { Context } from "../../kit/paint/canvas.js" */
/** @import { Piece } from "../../kit/paint/frame.js" */
/** @import { Planet } from "../state/planet.js" */
/** @import { Camera, Lod } from "./camera.js" */
import { Emitter } from "../../kit/events.js";
import { contextOf, fit } from "../../kit/paint/canvas.js";
import { ClosePainter } from "../../kit/paint/close.js";
import { Effects } from "../../kit/paint/effects.js";
import { Frame } from "../../kit/paint/frame.js";
import { onceAFrame } from "../../kit/timing.js";
import { drawCell } from "./art.js";
import { paintBorders } from "./borders.js";
import { Looks } from "./looks.js";
import { paintClearedMarkers } from "./markers.js";
import { MidPainter } from "./mid.js";
import { Overlay } from "./overlay.js";
import { paintGraticule, paintSea, paintTiles } from "./overview.js";

/** @typedef {(context: Context, frame: Frame, lod: Lod) => void} Layer */

/** Chunks this many cells outside the view load too, so that a pan finds them ready. */
const CHUNK_MARGIN = 48;

/** @type {(pieces: Piece[]) => number[]} */
export const keysOf = (pieces) => pieces.map((piece) => piece.key);

export class Renderer {
  overlay = new Overlay();
  effects = new Effects(() => this.repaint());
  /** @type {Layer[]} What features paint over the map, and under the overlay. The last is on top. */
  layers = [];
  /** @type {Emitter<[needs: { pictures: number[], chunks: number[] }]>} With the tiles that the frame would like to have. */
  painted = new Emitter();
  repaint = onceAFrame(() => this.#paint());
  #context;
  #painters;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Camera} camera
   * @param {Planet} planet
   */
  constructor(canvas, camera, planet) {
    this.camera = camera;
    this.planet = planet;
    this.#context = contextOf(canvas, { alpha: false });
    this.looks = new Looks(planet.chunks, planet.countries);
    const painters = {
      mid: new MidPainter(planet.chunks, (region) => this.looks.soilOf(region)),
      close: new ClosePainter((x, y) => this.looks.at(x, y), drawCell, this.repaint),
    };
    this.#painters = painters;
    planet.chunks.changed.on((key, cells) => {
      painters.mid.invalidate(key, cells);
      painters.close.invalidate(key, cells);
      this.repaint();
    });
    planet.countries.cleared.on(() => {
      this.looks.forget();
      painters.mid.invalidateAll();
      painters.close.invalidateAll();
      this.repaint();
    });
    planet.changed.on(() => {
      const { waitingCells } = planet;
      if (waitingCells.length || this.overlay.waiting.length) this.repaint();
      this.overlay.waiting = waitingCells;
    });
    planet.pictureArrived.on(this.repaint);
    camera.moved.on(this.repaint);
  }

  #paint() {
    const context = this.#context;
    const { lod } = this.camera;
    const frame = new Frame(this.camera, devicePixelRatio);
    fit(context, frame);
    if (lod !== "close") this.#painters.close.invalidateAll();
    if (lod === "overview") this.#paintFar(frame);
    else this.#paintNear(frame, lod);
    for (const paint of this.layers) paint(context, frame, lod);
    this.overlay.paint(context, frame, lod);
    this.effects.paint(context, frame);
    if (context.canvas.dataset.lod !== lod) context.canvas.dataset.lod = lod;
  }

  /** @param {Frame} frame */
  #paintFar(frame) {
    const pieces = frame.pieces(frame.level);
    paintSea(this.#context, frame);
    paintGraticule(this.#context, frame);
    paintTiles(this.#context, frame, this.planet.pictures, pieces);
    paintClearedMarkers(this.#context, frame, this.planet.countries.all);
    this.painted.emit({ pictures: keysOf(pieces), chunks: [] });
  }

  /**
   * @param {Frame} frame
   * @param {"mid" | "close"} lod
   */
  #paintNear(frame, lod) {
    const pieces = frame.pieces(0, CHUNK_MARGIN);
    const missing = pieces.filter(({ key }) => !this.planet.chunks.get(key));
    // Where cells have not arrived, the far picture shows through, so no level ever flashes blank.
    if (missing.length || frame.top < 0 || frame.bottom > frame.edge(frame.grid.height)) {
      paintSea(this.#context, frame);
      paintTiles(this.#context, frame, this.planet.pictures, missing);
    }
    this.#painters[lod].paint(this.#context, frame, pieces);
    if (lod === "close") paintBorders(this.#context, frame, this.planet.chunks, pieces);
    this.painted.emit({ pictures: [], chunks: keysOf(pieces) });
  }
}
