// The rule for every press on a page, by pointer or by key: it acts only on what the player could see under it when it
// began, and the second half of a double press never acts on something new.

/** @import { Point } from "../grid.js" */
import { StoredValue } from "../storage.js";

const DOUBLE_MS = 500;
/** How long a finger may take to come back to a button that is meant to be pressed many times. A mouse waits there. */
const REPEAT_MS = 2000;
/** In pixels: how far apart a double press's halves can land, and how near they are when they surely meant one cell. */
const SPREAD = { mouse: { most: 10, sure: 3 }, finger: { most: 40, sure: 8 } };
/** How far a press on the canvas may slide and still be no drag. */
export const SLACK = 10;
const THINGS = "button, a, input, select, label, canvas, dialog, .panel, .notice";

/** @typedef {"first" | "second" | "same spot"} Half Of a double press. One on the very same spot is a second, too. */
/** @typedef {{ thing: Element | null, state: string | null }} Sight What a press would act on. */
/**
 * @typedef {object} Press
 * @property {string} button
 * @property {Point | null} point A key has none.
 * @property {Sight} [sight] Missing if it was made on the page before this one.
 * @property {{ button: HTMLElement, box: DOMRect }} [repeats] The `data-repeats` button that it is on, and where that was.
 * @property {number} [endedAt] Missing while it is down, or if it was a drag.
 */

/** @type {(event: { clientX: number, clientY: number }) => Point} */
export const pointOf = (event) => ({ x: event.clientX, y: event.clientY });

/** @type {(a: Point, b: Point) => number} */
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** @type {(event: Event) => number} When it happened, and not when a busy page got to it. */
const timeOf = (event) => performance.timeOrigin + event.timeStamp;

/** @type {(box: DOMRect, point: Point) => boolean} */
const contains = (box, { x, y }) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

export class Presses {
  /** @type {Half} Which the latest press is. */
  half = "first";
  /** @type {() => string} Changes whenever a point of the canvas comes to mean something else. */
  viewOf = () => "";
  /** @type {() => boolean} Whether the cell cursor, which keys act on, is out. */
  hasCursor = () => false;
  /** @type {Press | null} */
  #latest = null;
  /** @type {Press | null} The press that was meant, if the latest is only its echo. */
  #meant = null;
  #awaitsClick = false;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    // A double click on a link ends on the next page.
    /** @type {StoredValue<Press | null>} */
    const last = new StoredValue("sessionStorage", "press");
    this.#latest = last.handOver(() => {
      const { sight, repeats: _, ...press } = this.#latest ?? { button: "", point: null };
      return sight?.thing?.matches("a, button") ? press : null;
    });
    const capture = true;
    addEventListener("pointerdown", (event) => this.#pointerDown(event), { capture });
    addEventListener("pointermove", (event) => this.#pointerMove(event), { capture });
    addEventListener("pointerup", (event) => this.#pointerUp(event), { capture });
    addEventListener("click", (event) => this.#click(event), { capture });
    addEventListener("keydown", (event) => this.#keyDown(event), { capture });
  }

  /** Whether the latest press may act now. */
  get isAimed() {
    return !this.#meant && !(this.#latest && this.#hasChanged(this.#latest));
  }

  /**
   * @param {Point | null} point Without one, what has the keyboard's focus.
   * @returns {Sight}
   */
  #sightAt(point) {
    const element = point ? document.elementFromPoint(point.x, point.y) : document.activeElement;
    const thing = element?.closest(THINGS) ?? (point ? null : this.canvas);
    if (thing !== this.canvas) return { thing, state: thing?.getAttribute("aria-pressed") ?? null };
    return { thing, state: point ? this.viewOf() : `${this.viewOf()} ${this.hasCursor()}` };
  }

  /** @param {Press} press */
  #hasChanged({ point, sight }) {
    const { thing, state } = this.#sightAt(point);
    return thing !== sight?.thing || state !== sight.state;
  }

  /**
   * @param {Press} press
   * @param {Press | null} first The press that it doubles, if any.
   */
  #begin(press, first) {
    const sight = this.#sightAt(press.point);
    // A toggle that has changed is new only to a second press on itself.
    const isBeside =
      first && sight.thing !== first.sight?.thing && this.#sightAt(first.point).thing === first.sight?.thing;
    this.half = first ? "second" : "first";
    this.#meant = first && (this.#meant ?? (!isBeside && this.#hasChanged(first) ? first : null));
    this.#latest = { ...press, sight };
  }

  /** @param {PointerEvent} event */
  #pointerDown(event) {
    const [point, button, first] = [pointOf(event), `${event.pointerType} ${event.button}`, this.#latest];
    const isMouse = event.pointerType === "mouse";
    const spread = isMouse ? SPREAD.mouse : SPREAD.finger;
    const restedMs = first?.button === button && first.endedAt ? timeOf(event) - first.endedAt : Number.NaN;
    const { point: origin, repeats } = this.#meant ?? first ?? {};
    const apart = origin ? distance(point, origin) : Number.NaN;
    const isRepeat = repeats && contains(repeats.box, point) && restedMs <= (isMouse ? Infinity : REPEAT_MS);
    const isDouble = restedMs <= DOUBLE_MS && apart <= spread.most;

    const target = event.target instanceof Element ? event.target.closest("[data-repeats]") : null;
    const own = target instanceof HTMLElement ? { button: target, box: target.getBoundingClientRect() } : undefined;
    this.#begin({ button, point, repeats: own }, isRepeat || isDouble ? first : null);
    if (isRepeat && target !== repeats.button) this.#meant ??= first;
    if (isDouble && apart < spread.sure) this.half = "same spot";
    this.#awaitsClick = true;
  }

  /** @param {PointerEvent} event A mouse that leaves a button is being aimed anew. */
  #pointerMove(event) {
    const { repeats } = this.#meant ?? this.#latest ?? {};
    if (!repeats || event.buttons || contains(repeats.box, pointOf(event))) return;
    this.#latest = this.#meant = null;
  }

  /** @param {PointerEvent} event */
  #pointerUp(event) {
    const press = this.#latest;
    const slack = press?.sight?.thing === this.canvas && !this.#meant ? SLACK : SPREAD.finger.most;
    if (!press?.point || distance(press.point, pointOf(event)) > slack) return;
    press.endedAt = timeOf(event);
    // The button has moved from under the pointer, and still gets the press that was meant for it.
    this.#meant?.repeats?.button.click();
  }

  /** @param {MouseEvent} event Those of a script, a key or a screen reader have no press of a pointer before them. */
  #click(event) {
    if (!event.detail || !this.#awaitsClick) return;
    this.#awaitsClick = false;
    if (timeOf(event) - (this.#latest?.endedAt ?? 0) <= DOUBLE_MS && !this.isAimed) swallow(event);
  }

  /** @param {KeyboardEvent} event */
  #keyDown(event) {
    this.#awaitsClick = false;
    const [button, first, now] = [event.key, this.#latest, timeOf(event)];
    const acts = button === "Enter" || button === " ";
    // Any key may be struck while a pointer is down, and that press goes on.
    if (!acts && first?.point && !first.endedAt) return;
    const isDouble = acts && first?.button === button && now - (first.endedAt ?? 0) <= DOUBLE_MS;
    this.#begin({ button, point: null, endedAt: now }, isDouble ? first : null);
    if (this.#meant) swallow(event);
  }
}
