// The two top tens beside the board: the server's, and this browser's.

/** @import { Record as BestWin, Rules } from "../../kit/net/wire.js" */
/** @import { Choice } from "../game/settings.js" */
import { formatDay } from "../../kit/formats.js";
import { byId, html, partOf, sentenceOf, setShown, setText } from "../../kit/ui/dom.js";
import { fetchLeaders, keepAsking } from "../api.js";
import { linkToGame } from "../game/links.js";
import { formatEfficiency, formatSeconds, formatSpeed } from "../game/measures.js";
import { readRecords } from "../game/records.js";
import { leastBbbv, nameOfSize } from "../game/settings.js";

/** @typedef {(seconds: number) => string} FormatTime */

/** @type {(win: { seconds: number, bbbv: number, clicks: number }, name: string, link: string, format?: FormatTime) => HTMLElement} */
function rowFor({ seconds, bbbv, clicks }, name, link, format = formatSeconds) {
  const row = html`<li><a><bdi></bdi><span class="speed"></span><span class="time"></span></a></li>`;
  const anchor = partOf(row, "a");
  if (link) anchor.setAttribute("href", link);
  anchor.title = `3BV ${bbbv}, efficiency ${formatEfficiency(bbbv / clicks)}${link ? ". Watch the replay" : ""}`;
  setText(partOf(row, "bdi"), name);
  setText(partOf(row, ".speed"), `${formatSpeed(seconds ? bbbv / seconds : null)}/s`);
  setText(partOf(row, ".time"), format(seconds));
  return row;
}

/** @type {(leader: BestWin, ownId: string, format?: FormatTime) => HTMLElement} */
export function leaderRow(leader, ownId, format) {
  const row = rowFor(leader, leader.name, linkToGame(leader.game), format);
  row.classList.toggle("own", leader.player_id === ownId);
  return row;
}

/** @type {(choice: Choice, rules: Rules) => string} */
export const describeChoice = (choice, rules) =>
  [nameOfSize(choice, rules), choice.mode, choice.no_guess && "no-guess"].filter(Boolean).join(" · ");

export class TopTens {
  playerId = "";
  /** Counts the requests, so that a slow answer does not replace a later one. */
  #serial = 0;

  /**
   * @param {Rules} rules
   * @param {() => Choice} currentChoice
   */
  constructor(rules, currentChoice) {
    this.rules = rules;
    this.currentChoice = currentChoice;
    // Other players and other tabs have played meanwhile.
    document.addEventListener("visibilitychange", () => document.hidden || this.show());
  }

  async show() {
    this.showOwn();
    const choice = this.currentChoice();
    const serial = ++this.#serial;
    const list = byId("leader-list", HTMLElement);
    const title = describeChoice(choice, this.rules);
    if (byId("leaders-board", HTMLElement).textContent !== title) {
      list.replaceChildren();
      setText("leaders-note", "");
    }
    setText("leaders-board", title);
    setText(
      "leaders-rule",
      `Each player's best time, on boards with a 3BV of at least ${leastBbbv(choice, this.rules)}.`,
    );
    const isWanted = () => serial === this.#serial;
    /** @param {unknown} error */
    const showProblem = (error) => isWanted() && setText("leaders-note", sentenceOf(error));
    try {
      const leaders = await keepAsking(() => fetchLeaders(choice, choice.mode), showProblem, isWanted);
      if (!isWanted()) return;
      list.replaceChildren(...leaders.map((leader) => leaderRow(leader, this.playerId)));
      setText("leaders-note", leaders.length ? "" : "Nobody holds a record here yet.");
    } catch (error) {
      showProblem(error);
    }
  }

  showOwn() {
    const choice = this.currentChoice();
    const { wins, speed, efficiency } = readRecords(choice);
    setText("own-board", nameOfSize(choice, this.rules));
    setText("own-note", wins.length ? "" : "Your ten fastest wins will be kept here, in this browser.");
    setShown("bests", wins.length > 0);
    setText("best-time", formatSeconds(wins[0]?.seconds ?? 0));
    setText("best-speed", formatSpeed(speed || null));
    setText("best-efficiency", formatEfficiency(efficiency));
    const rows = wins.map((win) => {
      const day = formatDay(win.at).replace(`, ${new Date().getFullYear()}`, "");
      return rowFor(win, `${day} · ${win.mode}${win.no_guess ? " · NG" : ""}`, win.link);
    });
    byId("own-list", HTMLElement).replaceChildren(...rows);
  }
}
