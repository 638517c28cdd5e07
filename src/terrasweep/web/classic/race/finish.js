// The card after a race: where it was, how the time stands, and the lines to paste. It takes the result card's place.

/** @import { RacePlace, RaceResult, Spread } from "../../kit/net/wire.js" */
import { counted, formatRaceTime } from "../../kit/formats.js";
import { byId, html, onClick, partOf, setAttribute, setShare, setShown, setText } from "../../kit/ui/dom.js";
import { toast } from "../../kit/ui/notices.js";
import { linkToMap, tilesAround } from "./locator.js";
import { describeRank, surroundingsOf } from "./words.js";

const markup = () => html`
  <div id="finish">
    <a id="locator" title="See it on the map">
      <span class="tiles"></span>
      <span class="caption"><strong id="place-name"></strong> <span id="place-where"></span></span>
    </a>
    <dl class="figures">
      <div><dt>Blasts</dt><dd id="finish-blasts"></dd></div>
      <div><dt>Rank</dt><dd id="finish-rank"></dd></div>
      <div><dt>Streak</dt><dd id="finish-streak"></dd></div>
    </dl>
    <figure id="spread"><div role="img"></div><figcaption><span>0:00</span><span>The day's times</span><span></span></figcaption></figure>
    <div role="status"><p id="result-note"></p></div>
    <button id="copy-result" class="button primary" type="button"></button>
    <textarea id="lines" rows="5" readonly aria-label="Your result"></textarea>
    <div class="actions">
      <a id="watch" class="button">Replay</a>
      <button id="race-again" class="button" type="button">Race again</button>
      <a id="go-onward" class="button"></a>
    </div>
  </div>`;

export class Finish {
  #card = byId("result", HTMLElement);

  /** @param {boolean} isDaily */
  constructor(isDaily) {
    this.#card.replaceChildren(partOf(this.#card, "header"), markup());
    setText("result-title", "Cleared!");
    setText("copy-result", isDaily ? "Copy your result" : "Challenge a friend");
    setShown("race-again", !isDaily);
    setShown("go-onward", isDaily);
    onClick("copy-result", copyLines);
  }

  hide() {
    this.#card.hidden = true;
  }

  /**
   * Shows what the game itself tells. The rest follows from the server.
   * @param {{ seconds: number, blasts: number, place: RacePlace, replay: string }} facts
   */
  show({ seconds, blasts, place, replay }) {
    setText("result-time", formatRaceTime(seconds));
    setText("place-name", place.name);
    setText("place-where", surroundingsOf(place));
    byId("locator", HTMLAnchorElement).href = linkToMap(place);
    tilesAround(place).then(
      (tiles) => partOf(this.#card, ".tiles").replaceChildren(...tiles),
      () => {}, // The name and the link do without the picture.
    );
    byId("watch", HTMLAnchorElement).href = replay;
    this.setOnward("Race it", `/race?district=${place.district}`);
    showFigures({ blasts: String(blasts), rank: "", streak: "" });
    for (const id of ["spread", "lines"]) setShown(id, false);
    byId("copy-result", HTMLButtonElement).disabled = true;
    this.say();
    this.#card.hidden = false;
  }

  /**
   * @param {RaceResult} result
   * @param {string} lines
   */
  showStanding(result, lines) {
    const { streak, spread, seconds, players } = result;
    showFigures({ rank: describeRank(result), streak: streak ? counted(streak, "day") : "" });
    if (spread && players && players > 1) showSpread(spread, seconds);
    byId("lines", HTMLTextAreaElement).value = lines;
    byId("copy-result", HTMLButtonElement).disabled = false;
  }

  /** @type {(label: string, link: string) => void} */
  setOnward(label, link) {
    Object.assign(byId("go-onward", HTMLAnchorElement), { textContent: label, href: link });
  }

  /** @param {string[]} sentences Some may be empty. */
  say(...sentences) {
    setText("result-note", sentences.filter(Boolean).join(" "));
  }

  bringIntoView() {
    if (!this.#card.hidden) this.#card.scrollIntoView({ block: "nearest" });
  }
}

/** @param {Record<string, string>} figures An empty one is left out. */
function showFigures(figures) {
  for (const [name, text] of Object.entries(figures)) setText(`finish-${name}`, text);
}

/** @type {(spread: Spread, seconds: number) => void} */
function showSpread({ step, counts }, seconds) {
  const [root, own] = [byId("spread", HTMLElement), Math.min(Math.floor(seconds / step), counts.length - 1)];
  const bars = counts.map((count, i) => {
    const bar = html`<span></span>`;
    setShare(bar, count / Math.max(...counts));
    bar.classList.toggle("own", i === own);
    return bar;
  });
  const slower = counts.slice(own + 1).reduce((sum, count) => sum + count, 0);
  partOf(root, "div").replaceChildren(...bars);
  setAttribute(partOf(root, "div"), "aria-label", `Your time is clearly ahead of ${counted(slower, "player")}.`);
  setText(partOf(root, "figcaption > :last-child"), formatRaceTime(step * counts.length).replace(".0", ""));
  root.hidden = false;
}

async function copyLines() {
  const lines = byId("lines", HTMLTextAreaElement);
  try {
    await navigator.clipboard.writeText(lines.value);
    toast("Copied. Paste it to a friend.");
  } catch {
    // A page served without TLS has no clipboard.
    lines.hidden = false;
    lines.select();
    toast("Copy these lines, and paste them to a friend.");
  }
}
