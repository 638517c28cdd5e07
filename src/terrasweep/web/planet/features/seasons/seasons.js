// The list of seasons, and the word that a new one has begun.

/** @import { Season } from "../../../kit/net/wire.js" */
/** @import { SharedScene } from "../../shared/scene.js" */
import { counted, formatDay } from "../../../kit/formats.js";
import { get } from "../../../kit/net/api.js";
import { html, partOf, sentenceOf, setAttribute } from "../../../kit/ui/dom.js";
import { addressOf } from "../../input/address.js";
import { addTo, setTexts } from "../../shell.js";
import { greetNewSeason } from "./card.js";

/** @param {SharedScene} scene */
export function mount(scene) {
  const { rules, camera, sheet } = scene;
  const { world } = scene.planet;
  const page = html`
    <section id="seasons" aria-label="Seasons">
      <p>Each season has new mines, and everyone starts it afresh.</p>
      <p id="seasons-problem" role="alert"></p>
      <ul id="season-list" class="places"></ul>
    </section>`;

  /** @param {Season} season */
  function rowFor({ id, season, started_at: start, ended_at: end, revealed }) {
    const row = html`<li><a><strong></strong><span class="when"></span><span class="detail"></span></a></li>`;
    setAttribute(partOf(row, "a"), "href", `${addressOf(id)}#${camera.fragment}`);
    setAttribute(partOf(row, "a"), "aria-current", season === world.season);
    const days = end ? `${formatDay(start * 1000)} to ${formatDay(end * 1000)}` : `Since ${formatDay(start * 1000)}`;
    const detail = `${days} · ${counted(revealed, "cell")}`;
    setTexts(row, { strong: `Season ${season}`, ".when": end ? "View only" : "Under way", ".detail": detail });
    if (!scene.planet.districts.exist) return row;
    const play = html`<a class="timelapse" title="Watch its timelapse"><svg aria-hidden="true"><use href="/page/icons.svg#play"/></svg></a>`;
    row.append(Object.assign(play, { href: `${addressOf(id)}&timelapse`, ariaLabel: `Timelapse of season ${season}` }));
    return row;
  }

  const open = sheet.addPage(page, 2, async () => {
    try {
      /** @type {Season[]} */
      const seasons = await get("/api/seasons");
      partOf(page, "#season-list").replaceChildren(...seasons.sort((a, b) => b.season - a.season).map(rowFor));
      setTexts(page, { "#seasons-problem": "" });
    } catch (error) {
      setTexts(page, { "#seasons-problem": sentenceOf(error) });
    }
  });
  if (!rules.isOver) return greetNewSeason(scene);
  const button = html`<button id="season-over" class="wide" type="button" title="Seasons" aria-haspopup="dialog"></button>`;
  button.textContent = `Season ${world.season}`;
  addTo("crowd", button).addEventListener("click", open);
}
