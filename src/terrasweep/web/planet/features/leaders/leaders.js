// The leaderboards: of today or the season, overall or in a country.

/** @import { Leader, Rank } from "../../../kit/net/wire.js" */
/** @import { SharedScene } from "../../shared/scene.js" */
import { formatCount } from "../../../kit/formats.js";
import { get } from "../../../kit/net/api.js";
import { html, partOf, sentenceOf } from "../../../kit/ui/dom.js";
import { addTo, setTexts } from "../../shell.js";
import { colourOf } from "../../state/others.js";

const markup = () => html`
  <section id="leaders" aria-label="Leaders">
    <form id="leaders-choice">
      <div id="leaders-period" class="segments" role="radiogroup" aria-label="Period">
        <label><input type="radio" name="period" value="today">Today</label>
        <label><input type="radio" name="period" value="season" checked>Season</label>
      </div>
      <select id="leaders-country" aria-label="Where"><option value="">Whole Earth</option></select>
    </form>
    <p id="leaders-note" role="status"></p>
    <ol id="leader-list" tabindex="0" aria-label="Ranking"></ol>
    <p id="leaders-footnote"></p>
  </section>`;

/** @param {SharedScene} scene */
export function mount({ planet: { world, countries }, rules, me, sheet, areaButtons, bindKeys }) {
  const page = markup();
  const [[form], [where]] = [page.querySelectorAll("form"), page.querySelectorAll("select")];
  const list = partOf(page, "#leader-list");
  partOf(page, "#leaders-period").hidden = rules.isOver;
  /** A country's id, or "" for the whole Earth. */
  let country = "";
  let questions = 0;

  /** @type {(leader: Leader, rank: number) => HTMLElement} */
  function rowFor({ id, name, xp }, rank) {
    const row = html`<li><span class="rank"></span><bdi></bdi><span class="xp"></span></li>`;
    row.style.setProperty("--player", colourOf(id));
    setTexts(row, { ".rank": formatCount(rank), bdi: name, ".xp": `${formatCount(xp)} XP` });
    if (id !== me.id) return row;
    row.ariaCurrent = "true";
    partOf(row, "bdi").after(html`<span class="you">You</span>`);
    return row;
  }

  async function fill() {
    if (where.length !== 1 + countries.all.length) {
      where.length = 1;
      where.append(...countries.all.map(({ id, name }) => new Option(name, id)));
    }
    where.value = country;
    const period = String(new FormData(form).get("period"));
    const board = new URLSearchParams(country ? { period, country } : { period });
    const question = ++questions;
    list.ariaBusy = "true";
    /** @type {Leader[] | string} */
    const answer = await get(`/api/worlds/${world.id}/leaderboard?${board}`).catch(sentenceOf);
    if (question !== questions) return;
    const leaders = typeof answer === "string" ? [] : answer;
    list.ariaBusy = "false";
    list.replaceChildren(...leaders.map((leader, index) => rowFor(leader, index + 1)));
    list.scrollTop = 0;
    const nobody = `Nobody has earned XP here ${period === "today" ? "today" : "in this season"}.`;
    const rule = period === "today" ? "A day starts at midnight UTC." : "The best 100, by XP.";
    const ownId = me.id;
    const listed = leaders.findIndex(({ id }) => id === ownId) + 1;
    setTexts(page, {
      "#leaders-note": typeof answer === "string" ? answer : leaders.length ? "" : nobody,
      "#leaders-footnote": listed ? `You are number ${listed}. ${rule}` : rule,
    });
    if (listed || !ownId || !leaders.length) return;

    /** @type {Rank | null} The list is of use without it, so a failure only leaves it out. */
    const own = await get(`/api/worlds/${world.id}/rank?${board}`).catch(() => null);
    if (question !== questions || !own?.rank) return;
    const place = `You are number ${formatCount(own.rank)} of ${formatCount(own.players)}.`;
    setTexts(page, { "#leaders-footnote": `${place} ${rule}` });
    if (own.rank > leaders.length)
      list.append(rowFor({ id: ownId, name: me.identity?.name ?? "", xp: own.xp }, own.rank));
  }

  const open = sheet.addPage(page, 0, fill);
  /** @param {string} id */
  function openAt(id) {
    country = id;
    open();
  }

  form.addEventListener("change", () => {
    country = where.value;
    fill();
  });
  const button = html`<button id="open-leaders" type="button" aria-label="Leaders" title="Leaders (L)" aria-haspopup="dialog"><svg aria-hidden="true"><use href="/page/icons.svg#trophy"/></svg></button>`;
  addTo("crowd", button, 1).addEventListener("click", () => openAt(""));
  bindKeys({ l: () => openAt("") });
  areaButtons.push(({ id, name }) => {
    const inRow = html`<button type="button" title="Leaders" aria-haspopup="dialog"><svg aria-hidden="true"><use href="/page/icons.svg#trophy"/></svg></button>`;
    inRow.ariaLabel = `Leaders in ${name}`;
    inRow.addEventListener("click", () => openAt(id));
    return inRow;
  });
}
