// The card for a player who comes back to banked work: how much there is, and then what it came to.

/** @import { CrewReport } from "../../../kit/net/wire.js" */
/** @import { Scene } from "../../scene.js" */
/** @import { Watch } from "./watch.js" */
import { counted } from "../../../kit/formats.js";
import { html, partOf, setShare } from "../../../kit/ui/dom.js";
import { announce } from "../../../kit/ui/notices.js";
import { addTo, onClicks, setTexts } from "../../shell.js";
import { formatWork } from "./words.js";

/** @typedef {{ report: CrewReport, revealed: number }} Before How things stood as a wave began. */

/** Less is only a reload, or a slow server. */
const LEAST_SECONDS = 60;
const SUMMARY_MS = 12_000;

const markup = () => html`
  <section id="homecoming" class="panel pops" aria-labelledby="banked" hidden>
    <h3 id="banked"></h3>
    <button class="close" type="button" aria-label="Close"><svg aria-hidden="true"><use href="/page/icons.svg#close"/></svg></button>
    <span class="bar"></span>
    <p id="banked-gains"></p>
    <button id="watch-wave" class="button primary" type="button">Watch the wave</button>
  </section>`;

/** @type {(scene: Scene, watch: Watch, arrival: Before) => void} */
export function greetReturn({ planet, canvas, camera, flights, cards, gameChanged, refresh }, watch, arrival) {
  const { crews } = planet;
  const root = addTo("card", markup());
  /** @type {Before | null} */
  let wave = null;
  let timer = 0;

  function hide() {
    if (root.contains(document.activeElement)) canvas.focus();
    root.hidden = true;
    refresh();
  }

  /** @param {Before} before */
  function begin(before) {
    const seconds = before.report.banked_seconds;
    if (wave || seconds < LEAST_SECONDS || !planet.canPlay) return;
    wave = before;
    const news = `${formatWork(seconds)} of banked work`;
    setTexts(root, { "#banked": news });
    announce(`The crews play ${news}. W watches the wave.`);
    clearTimeout(timer);
    root.hidden = false;
  }

  begin(arrival);
  // Later, the player may be in the middle of something.
  if (wave && !flights.isFlying) watch.start();
  crews.reported.on(() => begin({ report: crews.report, revealed: planet.world.revealed }));
  crews.ordered.on(() => {
    wave = null; // Its figures were of the old goal.
    hide();
  });
  gameChanged.on(() => {
    if (!wave) return;
    const { banked_seconds: left, goal } = crews.report;
    const [was, is] = [wave.report.goal?.cleared ?? 0, goal?.cleared ?? 0];
    const gains = [
      counted(planet.world.revealed - wave.revealed, "cell"),
      counted(is - was, "district"),
      ...(left || !crews.knots.count ? [] : [counted(crews.knots.count, "knot")]),
    ];
    setTexts(root, { "#banked-gains": gains.join(" · ") });
    // The wave ends with the bank or with the goal, whichever runs out first.
    const shareOfGoal = (is - was) / Math.max((goal?.districts ?? 0) - was, 1);
    setShare(partOf(root, ".bar"), Math.max(1 - left / wave.report.banked_seconds, shareOfGoal));
    partOf(root, "#watch-wave").hidden = watch.isOn || left === 0;
    if (left > 0) return;
    wave = null;
    announce(`The wave is over: ${gains.join(", ")}.`);
    timer = setTimeout(hide, SUMMARY_MS);
  });
  onClicks(root, {
    ".close": hide,
    "#watch-wave": () => {
      canvas.focus();
      watch.start();
      refresh();
    },
  });
  // The summary makes way for play.
  for (const event of [planet.played, flights.ended]) event.on(() => !wave && !root.hidden && camera.canAim && hide());
  cards.push(() => !root.hidden);
}
