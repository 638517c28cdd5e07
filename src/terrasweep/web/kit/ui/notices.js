// Words that come and go. Screen readers speak all of them.

import { byId, setText } from "./dom.js";

const LEAST_MS = 3000;
const MS_A_CHARACTER = 45;
const SPEECHES_KEPT = 3;

/** @type {Map<string, number>} */
const timers = new Map();

/** @type {(sentence: string, id?: "toast" | "level-up" | "news") => void} Shows a sentence for long enough to read it. */
export function toast(sentence, id = "toast") {
  setText(id, sentence);
  clearTimeout(timers.get(id));
  timers.set(
    id,
    window.setTimeout(() => setText(id, ""), LEAST_MS + MS_A_CHARACTER * sentence.length),
  );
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
