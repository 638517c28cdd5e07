// The slots of the page, which features add their elements to. `index.html` has them, and `shell.css` lays them out.

import { html, partOf, setText } from "../kit/ui/dom.js";
import { noticeRegion } from "../kit/ui/notices.js";

/**
 * Screen readers speak what comes into `status` and `advice`. Only the shared Earth has `crowd` and `season-tabs`.
 * @typedef {"over-map" | "top-left" | "top-middle" | "top-right" | "left" | "right" | "notices" | "card" | "advice"
 *   | "bottom-left" | "bottom-middle" | "map-buttons" | "bottom-right" | "menu"
 *   | "status" | "crowd" | "season-tabs"} Slot
 */

/**
 * Puts an element in a slot, and returns it.
 * @type {(slot: Slot, element: HTMLElement, order?: number) => HTMLElement} Lower orders come first. The default is 0.
 */
export function addTo(slot, element, order = 0) {
  const parent = partOf(document.body, `[data-slot="${slot}"]`);
  element.dataset.order = String(order);
  const next = [...parent.children].find((child) => Number(child.getAttribute("data-order")) > order);
  return parent.insertBefore(element, next ?? null);
}

/** Adds the notices that any feature can fill: `toast(sentence)`, and `toast(sentence, "news")` for others' doings. */
export function addNotices() {
  addTo("notices", noticeRegion(), 2).dataset.slot = "status";
  addTo("status", html`<p id="news" class="notice"></p>`, -1);
}

/** @type {(root: Element, texts: Record<string, string>) => void} Shows each text in the part that its selector finds. */
export function setTexts(root, texts) {
  for (const [selector, text] of Object.entries(texts)) setText(partOf(root, selector), text);
}

/** @type {(root: Element, actions: Record<string, () => void>) => void} The same for what a click does. */
export function onClicks(root, actions) {
  for (const [selector, action] of Object.entries(actions)) partOf(root, selector).addEventListener("click", action);
}
