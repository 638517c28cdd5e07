// Paints the map with the painter that suits the zoom, and only when something has changed.

/** @import { Rect } from "../../kit/grid.js" */
/** @import { Context } from "../../kit/paint/canvas.js" */
/** @import { Piece } from "../../kit/paint/frame.js" */
/** @import { Planet } from "../state/planet.js" */
/** @import { Camera, Lod } from "./camera.js" */
import { Emitter } from "../../kit/events.js";
import { WHOLE_CHUNK } from "../../kit/grid.js";
import { contextOf, fit } from "../../kit/paint/canvas.js";
import { ClosePainter } from "../../kit/paint/close.js";
import { Effects } from "../../kit/paint/effects.js";
import { Frame } from "../../kit/paint/frame.js";
import { themeChanged } from "../../kit/paint/themes.js";
import { onceAFrame } from "../../kit/timing.js";
import { drawCell } from "./art.js";
import { paintBorders } from "./borders.js";
import { CloseView } from "./close-view.js";
import { Gilding } from "./gilding.js";
import { Looks } from "./looks.js";
import { MidPainter } from "./mid.js";
import { Overlay } from "./overlay.js";
import { paintGraticule, paintSea, paintTiles } from "./overview.js";
import { drawStarsAhead, Stars } from "./stars.js";

/** @typedef {(context: Context, frame: Frame, lod: Lod) => void} Layer */

/** Chunks this many cells outside the view load too, so that a pan finds them ready. */
const CHUNK_MARGIN = 48;

/** @type {(pieces: Piece[]) => number[]} */
export const keysOf = (pieces) => pieces.map((piece) => piece.key);

export class Renderer {
  overlay = new Overlay();
  effects = new Effects(() => this.repaint());
  /** @type {Layer[]} What is printed on the ground, under the medals of cleared places. */
  prints = [];
  /** @type {Layer[]} What features paint over the map, and under the overlay. The last is on top. */
  layers = [];
  /** @type {Emitter<[needs: { pictures: number[], chunks: number[] }]>} With the tiles that the frame would like to have. */
  painted = new Emitter();
  repaint = onceAFrame(() => this.#paint());
  #context;
  #mid;
  #closeView;
  /** @type {number[]} The chunks that the last frame painted. */
  #near = [];
  /** @type {{ frame: Frame, pieces: Piece[], keys: number[] } | null} The overview's tiles, while the view stands still. */
  #far = null;
  /** @type {Lod | null} */
  #lod = null;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Camera} camera
   * @param {Planet} planet
   */
  constructor(canvas, camera, planet) {
    this.camera = camera;
    this.planet = planet;
    this.#context = contextOf(canvas, { alpha: false });
    const gilding = new Gilding(planet);
    const looks = new Looks(planet, gilding);
    this.looks = looks;
    this.stars = new Stars(planet);
    this.#mid = new MidPainter(planet.chunks, gilding);
    this.close = new ClosePainter((x, y) => looks.at(x, y), drawCell, this.repaint);
    this.#closeView = new CloseView(this.close, this.repaint);
    this.close.lastTint = () => looks.tint;
    this.close.decorations.push((band, frame) => paintBorders(band, frame, planet.chunks));
    planet.chunks.changed.on((key, cells) => this.#invalidate(key, cells));
    planet.districts.arrived.on((key) => gilding.isEmpty || this.#invalidate(key, WHOLE_CHUNK));
    for (const event of [planet.districts.newlyCleared, planet.districts.recoloured]) {
      event.on((ids) => {
        for (const key of this.#near) for (const cells of gilding.partsOf(key, ids)) this.#invalidate(key, cells);
        this.repaint();
      });
    }
    // Where there are districts, a country has turned gold by the time that it is cleared.
    if (!planet.districts.exist) planet.countries.cleared.on(() => this.#invalidateAll());
    themeChanged.on(() => {
      planet.pictures.expire();
      this.#invalidateAll();
    });
    planet.changed.on(() => {
      const { waitingCells } = planet;
      if (waitingCells.length || this.overlay.waiting.length) this.repaint();
      this.overlay.waiting = waitingCells;
    });
    planet.pictureArrived.on(this.repaint);
    camera.moved.on(this.repaint);
    globalThis.requestIdleCallback?.(() => drawStarsAhead(devicePixelRatio));
  }

  /**
   * @param {number} key
   * @param {Rect} cells
   */
  #invalidate(key, cells) {
    this.#mid.invalidate(key, cells);
    this.close.invalidate(key, cells);
    this.repaint();
  }

  #invalidateAll() {
    this.#mid.invalidateAll();
    this.close.invalidateAll();
    this.repaint();
  }

  #paint() {
    const context = this.#context;
    const { lod } = this.camera;
    const frame = new Frame(this.camera, devicePixelRatio);
    fit(context, frame);
    this.looks.setZoom(this.camera.zoom);
    if (lod !== "close") this.#closeView.hide(frame);
    if (lod === "overview") this.#paintFar(frame);
    else this.#paintNear(frame, lod);
    if (lod === "mid") this.stars.paintEarned(context, frame);
    for (const paint of this.prints) paint(context, frame, lod);
    if (lod === "overview") this.stars.paintMedals(context, frame);
    for (const paint of this.layers) paint(context, frame, lod);
    this.overlay.paint(context, frame, lod);
    this.effects.paint(context, frame);
    if (this.#lod !== lod) context.canvas.dataset.lod = this.#lod = lod;
  }

  /** @param {Frame} frame */
  #paintFar(frame) {
    if (!this.#far?.frame.showsSameAs(frame)) {
      const inView = frame.pieces(frame.level);
      this.#far = { frame, pieces: inView, keys: keysOf(inView) };
    }
    const { pieces, keys } = this.#far;
    paintSea(this.#context, frame);
    paintTiles(this.#context, frame, this.planet.pictures, pieces);
    if (!frame.grid.placement) paintGraticule(this.#context, frame);
    this.#mid.invalidateAll();
    this.#near = [];
    this.painted.emit({ pictures: keys, chunks: [] });
  }

  /**
   * @param {Frame} frame
   * @param {"mid" | "close"} lod
   */
  #paintNear(frame, lod) {
    const pieces = frame.pieces(0, CHUNK_MARGIN);
    const missing = pieces.filter(({ key }) => !this.planet.chunks.get(key));
    // Where cells have not arrived, the far picture shows through, so no level ever flashes blank.
    if (missing.length || frame.passesTheGrid) {
      paintSea(this.#context, frame);
      paintTiles(this.#context, frame, this.planet.pictures, missing);
    }
    // In a zoom, the mid view stands in where the close one has no cells yet.
    if (lod === "close" && this.#closeView.compose(frame, pieces)) this.#mid.invalidateAll();
    else this.#mid.paint(this.#context, frame, pieces);
    if (lod === "close") this.#closeView.paint(this.#context, frame);
    this.#near = keysOf(pieces);
    this.painted.emit({ pictures: [], chunks: this.#near });
  }
}
