// The card before a race. The board stays on the server until its button starts the clock.

/** @import { ClassicGame } from "../../kit/net/wire.js" */
/** @import { RaceEvent } from "./events.js" */
import { byId, html, partOf, sentenceOf, setAttribute, setText } from "../../kit/ui/dom.js";

const GRADES = 7;

const markup = () => html`
  <section id="lobby" class="panel" aria-labelledby="lobby-title">
    <p class="kicker"></p>
    <h2 id="lobby-title"></h2>
    <p id="grade" role="img"></p>
    <p class="pitch"></p>
    <p id="challenge"></p>
    <button id="start" class="button primary" type="button" aria-describedby="small-print">Start</button>
    <p id="start-problem" role="alert"></p>
    <p id="small-print"></p>
  </section>`;

/** @type {(event: RaceEvent, challenge: string) => Promise<ClassicGame>} Returns the game that the player starts. */
export function waitInLobby({ kicker, title, pitch, smallPrint, grade, day, begin, secondsLeftOf }, challenge) {
  const root = markup();
  const texts = { ".kicker": kicker, h2: title, ".pitch": pitch, "#challenge": challenge, "#small-print": smallPrint };
  for (const [selector, text] of Object.entries(texts)) setText(partOf(root, selector), text);
  if (grade) showGrade(partOf(root, "#grade"), grade);
  byId("stage", HTMLElement).prepend(root);
  document.body.dataset.state = "waiting";
  const button = byId("start", HTMLButtonElement);
  button.focus({ preventScroll: true });
  // A phone brings the page back as it was left, with a day that may be over.
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden && !button.disabled && secondsLeftOf(day) <= 0) location.reload();
  });
  return new Promise((resolve) =>
    button.addEventListener("click", async () => {
      button.disabled = true;
      try {
        resolve(await begin());
        root.remove();
      } catch (error) {
        setText("start-problem", sentenceOf(error));
        button.disabled = false;
      }
    }),
  );
}

/** @type {(row: HTMLElement, grade: number) => void} A bar for each day of the week, each taller than the last. */
function showGrade(row, grade) {
  setAttribute(row, "aria-label", `Difficulty ${grade} of ${GRADES}. It rises from Monday to Sunday.`);
  row.title = row.ariaLabel ?? "";
  for (const [i, letter] of [..."MTWTFSS"].entries()) {
    const bar = row.appendChild(html`<span></span>`);
    bar.textContent = letter;
    bar.style.setProperty("--step", String(i));
    bar.classList.toggle("today", i + 1 === grade);
  }
}
