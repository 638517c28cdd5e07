// Toasts, and sentences for screen readers alone. Screen readers speak both.

import { byId, html, partOf, setText } from "./dom.js";

const LEAST_MS = 3000;
const MS_A_CHARACTER = 45;
const SPEECHES_KEPT = 3;

/** @type {Map<string, number>} */
const timers = new Map();

/** The live region that holds the toast. A page places it once, and may add more paragraphs of the class `notice`. */
export function noticeRegion() {
  document.body.append(html`<div id="speech" class="unseen" aria-live="polite"></div>`);
  const region = html`<div id="notices" role="status" aria-atomic="false"><p id="toast" class="notice"></p></div>`;
  // It stops presses on the cells that it hides, so one puts it away.
  partOf(region, "#toast").addEventListener("click", () => setText("toast", ""));
  return region;
}

/** @type {(sentence: string, id?: string) => void} Shows a sentence in a notice, for long enough to read it. */
export function toast(sentence, id = "toast") {
  setText(id, sentence);
  clearTimeout(timers.get(id));
  const timer = setTimeout(() => setText(id, ""), LEAST_MS + MS_A_CHARACTER * sentence.length);
  timers.set(id, timer);
}

/** @param {string} sentence It is no longer true, so its toast goes, if that still shows. */
export function withdraw(sentence) {
  if (byId("toast", HTMLElement).textContent === sentence) setText("toast", "");
}

/**
 * For screen readers alone. Each sentence is a new node, so that one said twice is spoken twice.
 * @param {string} sentence
 */
export function announce(sentence) {
  const speech = byId("speech", HTMLElement);
  const line = document.createElement("p");
  line.textContent = sentence;
  speech.append(line);
  if (speech.childElementCount > SPEECHES_KEPT) speech.firstElementChild?.remove();
}
