// A finger's or a pen's hold, which flags: how long it takes, the ring that shows it, and the buttons that set it.

/** @import { Point } from "../grid.js" */
import { StoredValue } from "../storage.js";
import { html, partOf, setAttribute } from "../ui/dom.js";

const LENGTHS_MS = [300, 500, 800];
const USUAL_MS = 500;

/** @type {StoredValue<number>} */
const kept = new StoredValue("localStorage", "hold");
let holdMs = LENGTHS_MS.find((length) => length === kept.read()) ?? USUAL_MS;

/**
 * A press is a tap for the first half of a hold's length. Then the ring shows, and letting go before it closes does
 * nothing, since the player may have meant either.
 */
export class Hold {
  #lengthMs = holdMs;
  #ring = html`<svg id="hold" viewBox="0 0 80 80" aria-hidden="true"><circle cx="40" cy="40" r="34"/><circle cx="40" cy="40" r="34" pathLength="1"/></svg>`;

  /**
   * @param {Point} point
   * @param {number} time When the press began, in milliseconds.
   * @param {() => void} complete
   */
  constructor({ x, y }, time, complete) {
    this.time = time;
    this.timer = window.setTimeout(complete, this.#lengthMs);
    this.#ring.style.translate = `${x}px ${y}px`;
    this.#ring.style.setProperty("--half", `${this.#lengthMs / 2}ms`);
    document.body.append(this.#ring);
  }

  /** @param {number} time When the press is let go. */
  outcomeAt(time) {
    const share = (time - this.time) / this.#lengthMs;
    if (share >= 1) return "hold";
    return share < 0.5 ? "tap" : "neither";
  }

  end() {
    clearTimeout(this.timer);
    this.#ring.remove();
  }
}

/** A section for a dialog. */
export function holdChooser() {
  const section = html`
    <section>
      <h3 id="holds-title">Hold to flag, by touch</h3>
      <div id="holds" class="segments" role="group" aria-labelledby="holds-title"></div>
    </section>`;
  const buttons = LENGTHS_MS.map((length) => {
    const button = Object.assign(html`<button type="button"></button>`, { textContent: `${length / 1000} s` });
    button.addEventListener("click", () => {
      holdMs = length;
      kept.write(length);
      markChoice();
    });
    return partOf(section, "#holds").appendChild(button);
  });
  function markChoice() {
    for (const [i, button] of buttons.entries()) setAttribute(button, "aria-pressed", LENGTHS_MS[i] === holdMs);
  }
  markChoice();
  return section;
}
