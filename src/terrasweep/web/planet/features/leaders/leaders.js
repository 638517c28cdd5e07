// The leaderboards: of today or the season, overall or in a country.

/** @import { Leader, Rank } from "../../../kit/net/wire.js" */
/** @import { SharedScene } from "../../shared/scene.js" */
import { formatCount } from "../../../kit/formats.js";
import { get } from "../../../kit/net/api.js";
import { html, partOf, sentenceOf } from "../../../kit/ui/dom.js";
import { addTo, setTexts } from "../../shell.js";
import { colourOf } from "../../state/others.js";

const REFETCH_MS = 3000;
/** In a crowd each page waits longer, so that together they ask about 20 times a second at most. */
const REFETCH_MS_A_PLAYER = 50;
/** In a crowd, XP takes some 10 s to reach a board, and an answer can be 2 s old. */
const SETTLES_MS = 15_000;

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
    <ol id="leader-list" class="ranking" tabindex="0" aria-label="Ranking"></ol>
    <p id="leaders-footnote" class="footnote"></p>
  </section>`;

/** @param {SharedScene} scene */
export function mount({ planet, rules, me, sheet, areaButtons, bindKeys }) {
  const { world, countries } = planet;
  const page = markup();
  const [[form], [where]] = [page.querySelectorAll("form"), page.querySelectorAll("select")];
  const list = partOf(page, "#leader-list");
  partOf(page, "#leaders-period").hidden = rules.isOver;
  /** A country's id, or "" for the whole Earth. */
  let country = "";
  let [questions, timer] = [0, 0];
  let [version, changedAt, askedAt] = [planet.listsVersion, performance.now(), -Infinity];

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

  /** @type {(leaders: Leader[], own: Rank | null, period: string) => void} The list keeps its scroll and the focus. */
  function show(leaders, own, period) {
    const rows = leaders.map((leader, index) => rowFor(leader, index + 1));
    if (me.id && own?.rank && own.rank > leaders.length) {
      rows.push(rowFor({ id: me.id, name: me.identity?.name ?? "", xp: own.xp }, own.rank));
    }
    const isSame = rows.length === list.children.length && rows.every((row, i) => row.isEqualNode(list.children[i]));
    if (!isSame) list.replaceChildren(...rows);
    const nobody = `Nobody has earned XP here ${period === "today" ? "today" : "in this season"}.`;
    const rule = period === "today" ? "A day starts at midnight UTC." : "The best 100, by XP.";
    const place = own?.rank
      ? `${formatCount(own.rank)} of ${formatCount(own.players)}`
      : leaders.findIndex(({ id }) => id === me.id) + 1;
    setTexts(page, {
      "#leaders-note": leaders.length ? "" : nobody,
      "#leaders-footnote": place ? `You are number ${place}. ${rule}` : rule,
    });
  }

  /** @param {boolean} isNew Whether another board was chosen. Otherwise a failure leaves the list as it is. */
  async function load(isNew) {
    const period = String(new FormData(form).get("period"));
    const board = new URLSearchParams(country ? { period, country } : { period });
    const [question, now] = [++questions, performance.now()];
    clearTimeout(timer);
    /** @type {Leader[] | string} */
    const answer = await get(`/api/worlds/${world.id}/leaderboard?${board}`).catch(sentenceOf);
    if (question !== questions) return;
    list.ariaBusy = "false";
    if (typeof answer === "string") {
      askedAt = -Infinity;
      if (isNew) show([], null, period);
      if (isNew) setTexts(page, { "#leaders-note": answer });
      return keepCurrent();
    }
    if (isNew) {
      show(answer, null, period);
      list.scrollTop = 0;
    }
    const isUnlisted = me.id && answer.length && !answer.some(({ id }) => id === me.id);
    /** @type {Rank | null} The list is of use without it, so a failure only leaves it out. */
    const own = isUnlisted ? await get(`/api/worlds/${world.id}/rank?${board}`).catch(() => null) : null;
    if (question !== questions) return;
    show(answer, own, period);
    askedAt = now;
    keepCurrent();
  }

  /** Asks again while the page is open, until the boards have settled. So a quiet world costs no requests. */
  function keepCurrent() {
    timer = setTimeout(
      () => {
        if (!sheet.shows(page)) return;
        if (!document.hidden && planet.link === "live" && askedAt < changedAt + SETTLES_MS) load(false);
        else keepCurrent();
      },
      Math.max(REFETCH_MS, planet.online * REFETCH_MS_A_PLAYER),
    );
  }

  function fill() {
    if (where.length !== 1 + countries.all.length) {
      where.length = 1;
      where.append(...countries.all.map(({ id, name }) => new Option(name, id)));
    }
    where.value = country;
    list.ariaBusy = "true";
    load(true);
  }

  planet.changed.on(() => {
    if (version !== planet.listsVersion) [version, changedAt] = [planet.listsVersion, performance.now()];
  });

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
