// Keeps the close view cheap while the zoom changes, as composing all its cells takes longer than a frame. One layer shows,
// stretched, and the next is composed behind it a slice at a time: a *draft* while the zoom goes on, and the sharp
// picture once it rests.

/** @import { Rect } from "../../kit/grid.js" */
/** @import { Context } from "../../kit/paint/canvas.js" */
/** @import { ClosePainter } from "../../kit/paint/close.js" */
/** @import { Piece } from "../../kit/paint/frame.js" */
import { intersect } from "../../kit/grid.js";
import { Frame } from "../../kit/paint/frame.js";

/** A screenful of pixels is composed over this many frames. */
const SLICES = 14;
/** The largest share of a screenful that a draft may compose in one frame, when it cannot wait. */
const MOST_AT_ONCE = 0.4;
const REST_MS = 70;
/** Drafts have few sizes of cell, and whole ones, so that their sprites are few and mostly at hand. */
const DRAFT_SIZES = [8, 10, 13, 16, 20, 25, 32, 40, 51, 64];
/** A zoom in replaces a layer that is stretched more than this. */
const MOST_STRETCH = 1.6;
/** A zoom out keeps a layer that has this much room for a wider view. */
const LEAST_ROOM = 1.25;
/** A change of scale by more than this in one frame is a jump, with no more frames to follow it. */
const LARGEST_STEP = 1.9;

/** @type {(frame: Frame, scale: number) => Frame} The same screen and centre. */
const frameAt = (frame, scale) => new Frame({ grid: frame.grid, screen: frame, ...frame.centre, zoom: scale }, 1);

/** @type {(frame: Frame, scale: number) => Rect} What a frame shows, in the pixels of another scale. */
function viewAt(frame, scale) {
  const shrink = scale / frame.scale;
  return {
    left: Math.floor(frame.left * shrink),
    top: Math.floor(frame.top * shrink),
    right: Math.ceil(frame.right * shrink),
    bottom: Math.ceil(frame.bottom * shrink),
  };
}

/** @type {(rect: Rect, frame: Frame) => boolean} */
const fits = ({ left, top, right, bottom }, { width, height }) => right - left <= width && bottom - top <= height;

/** @type {(last: Frame, frame: Frame) => boolean} */
const isJump = (last, frame) =>
  last.width !== frame.width ||
  last.height !== frame.height ||
  Math.max(frame.scale / last.scale, last.scale / frame.scale) > LARGEST_STEP ||
  !intersect(viewAt(frame, last.scale), last);

/** @type {(frame: Frame) => number} A dense screen can do with a draft of fewer pixels. */
const coarsenessOf = ({ pixelRatio }) => Math.ceil(pixelRatio / 1.5);

/** @type {(most: number) => number} */
const draftSizeWithin = (most) => DRAFT_SIZES.findLast((size) => size <= most) ?? DRAFT_SIZES[0];

export class CloseView {
  /** @type {Frame | null} The last frame, of any painter. */
  #last = null;
  /** Whether `#shown` has something to show, which it has not when a zoom comes in from another painter. */
  #isShowing = false;
  /** A cell's tint follows the zoom, so a layer that a zoom has touched is not right even back at its own scale. */
  #isSharp = false;
  /** The timer that runs until a zoom rests, or 0. */
  #zooming = 0;
  #isZoomingOut = false;
  /** The scale of the draft that `#next` is becoming, or 0. */
  #draftSize = 0;
  #shown;
  #next;

  /**
   * @param {ClosePainter} painter
   * @param {() => void} repaint
   */
  constructor(painter, repaint) {
    this.#shown = painter.newLayer();
    this.#next = painter.newLayer();
    this.repaint = repaint;
  }

  /** @param {Frame} frame One that another painter paints. */
  hide(frame) {
    [this.#last, this.#isShowing, this.#isSharp] = [frame, false, false];
    this.#shown.invalidateAll();
    this.#startNext(0);
  }

  /**
   * Does a frame's composing, and says whether the cells now cover it.
   * @param {Frame} frame
   * @param {Piece[]} pieces The chunks in view and just outside it.
   */
  compose(frame, pieces) {
    this.#follow(frame);
    if (this.#isSharp) {
      this.#shown.hold(frame, pieces);
      return true;
    }
    if (this.#zooming && this.#isShowing && !fits(viewAt(frame, this.#shown.scale), frame)) {
      // A zoom out has passed the layer's edges. Large cells would be ugly in the mid view, and are cheap as a draft.
      const size = draftSizeWithin(frame.scale / 2);
      if ((size / frame.scale) ** 2 <= MOST_AT_ONCE) {
        this.#startNext(size);
        return this.#composeNext(frame, pieces, frame.height);
      }
    }
    if (this.#zooming) this.#planDraft(frame);
    const rows = Math.ceil(frame.height / SLICES);
    if ((this.#draftSize || !this.#zooming) && this.#composeNext(frame, pieces, rows)) return true;
    if (!this.#isShowing) return false;
    const { scale, held } = this.#shown;
    const view = viewAt(frame, scale);
    const wanted = fits(view, frame) ? view : held && intersect(held, view);
    if (wanted) this.#shown.hold(frameAt(frame, scale), pieces, wanted);
    else this.#shown.invalidateAll();
    return wanted === view;
  }

  /**
   * @param {Context} context
   * @param {Frame} frame
   */
  paint(context, frame) {
    this.#shown.copyTo(context, frame);
  }

  /** @param {Frame} frame */
  #follow(frame) {
    const last = this.#last;
    this.#last = frame;
    if (!last || isJump(last, frame)) {
      if (!this.#isSharp) this.#shown.invalidateAll();
      [this.#isShowing, this.#isSharp] = [true, true];
      this.#startNext(0);
    } else if (frame.scale !== last.scale) {
      if (!this.#zooming) this.#startNext(0);
      [this.#isSharp, this.#isZoomingOut] = [false, frame.scale < last.scale];
      clearTimeout(this.#zooming);
      this.#zooming = setTimeout(() => {
        this.#zooming = 0;
        this.#startNext(0);
        this.repaint();
      }, REST_MS);
    }
  }

  /** @param {number} draftSize */
  #startNext(draftSize) {
    this.#draftSize = draftSize;
    this.#next.invalidateAll();
  }

  /** @param {Frame} frame */
  #planDraft(frame) {
    const [{ scale }, coarseness, shown] = [frame, coarsenessOf(frame), this.#shown.scale];
    if (this.#draftSize && fits(viewAt(frame, this.#draftSize), frame)) return;
    let size = 0;
    if (this.#isZoomingOut && scale < shown * LEAST_ROOM) {
      size = draftSizeWithin(scale / Math.max(LEAST_ROOM, coarseness));
    } else if (!this.#isShowing || (!this.#isZoomingOut && scale > shown * MOST_STRETCH * coarseness)) {
      size = draftSizeWithin(scale / coarseness);
    }
    const isOfUse = size && fits(viewAt(frame, size), frame) && (size !== shown || !this.#isShowing);
    this.#startNext(isOfUse ? size : 0);
  }

  /**
   * Adds to the next layer, and says whether it is finished. It then shows.
   * @param {Frame} frame
   * @param {Piece[]} pieces
   * @param {number} rows Of pixels.
   */
  #composeNext(frame, pieces, rows) {
    const [scale, next] = [this.#draftSize || frame.scale, this.#next];
    const view = viewAt(frame, scale);
    const done = (next.held && intersect(next.held, view)?.bottom) ?? view.top;
    const bottom = Math.min(done + rows, view.bottom);
    next.hold(frameAt(frame, scale), pieces, { ...view, bottom });
    if (bottom < view.bottom) {
      this.repaint();
      return false;
    }
    [this.#shown, this.#next] = [next, this.#shown];
    [this.#isShowing, this.#isSharp] = [true, !this.#draftSize];
    this.#startNext(0);
    return true;
  }
}
