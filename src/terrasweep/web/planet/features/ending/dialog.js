// The full-screen dialog of the ending: the timelapse with its running count, and then the card of figures.

import { MAX_NUMBER } from "../../../kit/codes.js";
/** @import { Campaign } from "../../../kit/net/wire.js" */
/** @import { Scene } from "../../scene.js" */
/** @import { Planet } from "../../state/planet.js" */
/** @import { Story } from "./figures.js" */
import { formatCount } from "../../../kit/formats.js";
import { get } from "../../../kit/net/api.js";
import { prefersStillness } from "../../../kit/preferences.js";
import { numberScore, SCORES } from "../../../kit/sound/scores.js";
import { addSheet, html, partOf, sentenceOf, setShare } from "../../../kit/ui/dom.js";
import { onClicks, setTexts } from "../../shell.js";
import { summarise } from "./figures.js";
import { Playback } from "./playback.js";
import { download } from "./poster.js";
import { Timeline } from "./timeline.js";

const markup = () => html`
  <dialog id="ending" aria-labelledby="ending-title" data-part="timelapse">
    <canvas role="img" aria-label="The map, on which the districts turn gold in the order that they were cleared"></canvas>
    <div class="stage"></div>
    <div class="running">
      <p aria-hidden="true"><strong id="ending-count"></strong><span id="ending-total"></span></p>
      <button id="ending-skip" class="button" type="button" autofocus>Skip</button>
    </div>
    <section id="ending-card" tabindex="-1" aria-labelledby="ending-title">
      <div class="heading">
        <h2 id="ending-title"></h2>
        <p id="ending-route"></p>
        <p id="ending-recipe"></p>
        <p id="ending-credit"></p>
      </div>
      <dl id="ending-figures"></dl>
      <p id="ending-problem" role="alert"></p>
      <div class="choices">
        <button id="ending-share" class="button primary" type="button" disabled>Share</button>
        <button id="ending-save" class="button" type="button" disabled>Save picture</button>
        <button id="ending-replay" class="button" type="button">Replay</button>
      </div>
    </section>
    <header></header>
  </dialog>`;

/** @param {Planet} planet */
async function fetchCampaign({ world, rules, districts }) {
  /** @type {[Campaign, unknown]} */
  const [campaign] = await Promise.all([
    get(`/page/worlds/${world.id}/campaign`),
    rules.hasTerritory && districts.fetchColours(),
  ]);
  if (campaign.order.length === 0) throw new Error("No district has been cleared here, so there is nothing to play.");
  // Crews clear districts all the time, and the page may not have heard of the latest yet.
  if (campaign.order.some((id) => !districts.cleared.has(id))) await districts.catchUp();
  const fallen = campaign.order.flatMap((id) => districts.cleared.get(id) ?? []);
  if (fallen.length < campaign.order.length) throw new Error("The story did not arrive. Try again.");
  return { campaign, fallen };
}

/** @type {(dialog: HTMLElement, story: Story) => void} */
function fillCard(dialog, { title, route, recipe, credit, figures }) {
  setTexts(dialog, { "#ending-title": title, "#ending-route": route, "#ending-recipe": recipe });
  setTexts(dialog, { "#ending-credit": credit });
  partOf(dialog, "#ending-credit").hidden = !credit;
  for (const { value, label } of figures) {
    const row = html`<div><dt></dt><dd></dd></div>`;
    setTexts(row, { dt: label, dd: value });
    partOf(dialog, "#ending-figures").append(row);
  }
}

/** @type {(dialog: HTMLElement, playback: Playback) => void} The picture is made first, as a share must follow its tap at once. */
function offerPoster(dialog, playback) {
  const [share, save] = [partOf(dialog, "#ending-share"), partOf(dialog, "#ending-save")];
  /** @param {unknown} error */
  const showProblem = (error) => setTexts(dialog, { "#ending-problem": sentenceOf(error) });
  share.hidden = !navigator.canShare?.({ files: [new File([], "planet.png", { type: "image/png" })] });
  save.classList.toggle("primary", share.hidden);

  /** @param {File} file */
  function offer(file) {
    for (const button of [share, save]) button.removeAttribute("disabled");
    onClicks(dialog, {
      "#ending-save": () => download(file),
      "#ending-share": () =>
        navigator.share?.({ files: [file], title: "Terrasweep" }).catch(({ name }) => {
          if (name !== "AbortError") showProblem("The picture could not be shared. Save it instead.");
        }),
    });
  }
  playback.posterBegun.on((poster) => poster.then(offer, showProblem));
}

/** @type {(scene: Scene, playback: Playback, story: Story) => void} A rising note for each name, and a tune at the end. */
function playSounds({ speaker }, { advanced, highlights, timeline, length }, { isFinished }) {
  advanced.on((from, to) => {
    /** @param {number} time */
    const isDue = (time) => from < time && time <= to && to < length;
    if (isDue(timeline.end)) speaker.play(isFinished ? SCORES.fanfare : SCORES.province);
    else if (highlights.captions.some(({ time }) => isDue(time))) {
      speaker.play(numberScore(Math.ceil((MAX_NUMBER * to) / timeline.end)));
    }
  });
}

/** @type {(scene: Scene, onFinished: () => void) => Promise<void>} It ends when the dialog closes. */
export async function showEnding(scene, onFinished) {
  const { planet } = scene;
  const { campaign, fallen } = await fetchCampaign(planet);
  const [timeline, story] = [
    new Timeline(fallen, planet.geography.district_count),
    summarise(planet, campaign, fallen),
  ];
  if (story.isFinished) onFinished();

  const dialog = addSheet(markup());
  const [[canvas], stage] = [dialog.querySelectorAll("canvas"), partOf(dialog, ".stage")];
  const playback = new Playback(
    { canvas, stage: () => stage.getBoundingClientRect() },
    { planet, campaign, timeline, story },
  );
  fillCard(dialog, story);
  offerPoster(dialog, playback);
  playSounds(scene, playback, story);
  setTexts(dialog, { "#ending-total": `of ${formatCount(planet.geography.district_count)} districts` });
  playback.advanced.on((_, seconds) => {
    setTexts(dialog, { "#ending-count": formatCount(timeline.fallenBy(seconds)) });
    setShare(partOf(dialog, ".running"), Math.min(seconds / timeline.end, 1));
    const part = seconds < playback.cardAt ? "timelapse" : "card";
    if (part === dialog.dataset.part) return;
    dialog.dataset.part = part;
    partOf(dialog, part === "card" ? "#ending-card" : "#ending-skip").focus();
  });
  onClicks(dialog, {
    "#ending-skip": () => playback.playFrom(playback.length),
    "#ending-replay": () => playback.playFrom(0),
  });

  addEventListener("resize", playback.repaint);
  dialog.showModal();
  playback.playFrom(prefersStillness() ? playback.length : 0);
  await new Promise((resolve) => dialog.addEventListener("close", resolve));
  removeEventListener("resize", playback.repaint);
  playback.stop();
  dialog.remove();
}
