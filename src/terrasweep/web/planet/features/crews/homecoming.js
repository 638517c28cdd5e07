// The card for a player who comes back to banked work: how much there is, and then what it came to.

/** @import { Scene } from "../../scene.js" */
/** @import { Watch } from "./watch.js" */
import { counted } from "../../../kit/formats.js";
import { html, partOf, setShare } from "../../../kit/ui/dom.js";
import { announce } from "../../../kit/ui/notices.js";
import { addTo, onClicks, setTexts } from "../../shell.js";
import { formatWork } from "./words.js";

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

/** @type {(scene: Scene, watch: Watch) => void} */
export function greetReturn({ planet, canvas, camera, flights, cards, gameChanged, refresh }, watch) {
  const { crews, districts } = planet;
  const root = addTo("card", markup());
  /** @type {{ seconds: number, revealed: number, cleared: number } | null} How things stood as the wave began. */
  let wave = null;
  let timer = 0;

  function hide() {
    if (root.contains(document.activeElement)) canvas.focus();
    root.hidden = true;
    refresh();
  }

  function begin() {
    if (wave || crews.report.banked_seconds < LEAST_SECONDS || !planet.canPlay) return;
    const { banked_seconds: seconds, count } = crews.report;
    wave = { seconds, revealed: planet.world.revealed, cleared: 0 };
    const news = `Your crew${count === 1 ? "" : "s"} banked ${formatWork(seconds)} of work`;
    setTexts(root, { "#banked": news });
    announce(`${news}. W watches the wave.`);
    clearTimeout(timer);
    root.hidden = false;
    // Only a player who has no place in view is taken along unasked.
    if (camera.zoom <= camera.allLand.zoom * 1.01 && !flights.isFlying) watch.start();
  }

  crews.reported.on(begin);
  begin();
  districts.justCleared.on((ids) => {
    if (wave) wave.cleared += ids.length;
  });
  gameChanged.on(() => {
    if (!wave) return;
    const { banked_seconds: left } = crews.report;
    const gains = [
      `${counted(planet.world.revealed - wave.revealed, "cell")} opened`,
      `${counted(wave.cleared, "district")} cleared`,
      ...(left || !crews.knots.count ? [] : [`${counted(crews.knots.count, "knot")} for you`]),
    ];
    setTexts(root, { "#banked-gains": gains.join(" · ") });
    setShare(partOf(root, ".bar"), 1 - left / wave.seconds);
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
  planet.played.on(() => wave || root.hidden || hide());
  cards.push(() => !root.hidden);
}
