// The page of teams: the player's own, the ways to found or join one, and the ranking. It loads when it is first opened.

/** @import { Membership, RankedTeam, Team } from "../../../kit/net/wire.js" */
/** @import { SharedScene } from "../../shared/scene.js" */
/** @import { TerritoryWatch } from "./watch.js" */
import { counted, formatCount } from "../../../kit/formats.js";
import { EARTH, get, post, request } from "../../../kit/net/api.js";
import { byId, html, partOf, sentenceOf } from "../../../kit/ui/dom.js";
import { onSubmit } from "../../../kit/ui/forms.js";
import { isolated } from "../../../kit/ui/names.js";
import { toast } from "../../../kit/ui/notices.js";
import { shareLink } from "../../../kit/ui/share.js";
import { addressOf } from "../../input/address.js";
import { onClicks, setTexts } from "../../shell.js";
import { TEAM_COLOURS } from "../../state/inks.js";
import { INVITATION, OWN_TEAM } from "./watch.js";

const ID_LETTERS = 5;
const formatPeople = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;

const markup = () => html`
  <div>
    <form id="invited-form" class="team" hidden>
      <p>You are invited to</p>
      <h4><bdi></bdi></h4>
      <p class="about"></p>
      <button class="button primary" type="submit">Join this team</button>
      <p id="invited-note" role="status"></p>
    </form>
    <form id="leave-form" class="team" hidden>
      <h4><bdi></bdi></h4>
      <p class="about"></p>
      <button id="team-invite" class="button primary" type="button">Invite a friend</button>
      <button class="button" type="submit">Leave</button>
      <p>Its code is <output id="team-code"></output></p>
      <p id="leave-note" role="status"></p>
    </form>
    <div id="no-team" hidden>
      <form id="found-form">
        <p>Whoever opens most of a district holds it, in their team's colour.</p>
        <input dir="auto" aria-label="A new team's name" placeholder="Team name" autocomplete="off" spellcheck="false" required>
        <button class="button primary" type="submit">Create</button>
        <p id="found-note" role="status"></p>
      </form>
      <form id="join-form">
        <input id="join-code" aria-label="A team's code" placeholder="Or a team code" autocomplete="off" autocapitalize="characters" spellcheck="false" required>
        <button class="button" type="submit">Join</button>
        <p id="join-note" role="status"></p>
      </form>
    </div>
    <p id="teams-note" role="status"></p>
    <ol id="team-list" class="ranking" tabindex="0" aria-label="Ranking"></ol>
    <p class="footnote">The best 100, by their districts' people.</p>
  </div>`;

/** @type {(code: string) => string} A code begins with its team's id. */
const addressOfTeam = (code) =>
  `/api/teams/${
    code
      .toUpperCase()
      .replace(/[^A-Z0-9]/g, "")
      .slice(0, ID_LETTERS) || "-"
  }`;

/** @type {(card: HTMLElement, team: Team | null, about?: string) => void} */
function showTeam(card, team, about = "") {
  card.hidden = !team;
  if (!team) return;
  card.style.setProperty("--player", TEAM_COLOURS[team.colour]);
  setTexts(card, { bdi: team.name, ".about": `${counted(team.members, "member")}. ${about}` });
}

/** @type {(team: RankedTeam, rank: number, isOwn: boolean) => HTMLElement} */
function rowFor({ name, colour, people, districts }, rank, isOwn) {
  const row = html`<li><span class="rank"></span><bdi></bdi><span class="xp"><strong></strong><small></small></span></li>`;
  row.style.setProperty("--player", TEAM_COLOURS[colour]);
  const figures = { strong: `${formatPeople(people)} people`, small: counted(districts, "district") };
  setTexts(row, { ".rank": formatCount(rank), bdi: name, ...figures });
  if (isOwn) row.ariaCurrent = "true";
  return row;
}

/**
 * Returns what brings the page up to date.
 * @type {(scene: SharedScene, watch: TerritoryWatch, page: HTMLElement, invitation: string | null) => () => void}
 */
export function buildTeamsPage({ planet, rules, me, sheet }, watch, page, invitation) {
  page.append(...markup().children);
  /** @type {RankedTeam[]} */
  let ranking = [];
  /** @type {Team | null} */
  let inviting = null;

  function show() {
    const team = rules.isOver ? null : watch.team;
    if (inviting?.id === team?.id) inviting = null;
    const change = team
      ? `You would leave ${isolated(team.name)}.`
      : "The districts that you clear will take its colour.";
    showTeam(partOf(page, "#invited-form"), inviting, change);
    const left = team?.districts_left;
    const today = left
      ? `You can take ${counted(left, "more district")} for it today.`
      : "You can take more for it after midnight UTC.";
    showTeam(partOf(page, "#leave-form"), inviting ? null : team, today);
    partOf(page, "#no-team").hidden = Boolean(team || inviting || rules.isOver);
    setTexts(page, { "#team-code": team?.code ?? "" });
    const rows = ranking.map((each, index) => rowFor(each, index + 1, each.id === watch.team?.id));
    partOf(page, "#team-list").replaceChildren(...rows);
  }

  async function fill() {
    show();
    try {
      [ranking] = await Promise.all([get(`/api/worlds/${planet.world.id}/teams`), me.id && watch.fetchTeam()]);
      setTexts(page, { "#teams-note": ranking.length ? "" : "No team holds a district in this season." });
      show();
    } catch (error) {
      setTexts(page, { "#teams-note": sentenceOf(error) });
    }
  }

  /** @param {Membership} team */
  function enter(team) {
    watch.setTeam(team);
    partOf(page, "#team-invite").focus();
    return "";
  }

  /** @param {string} code */
  const join = async (code) => enter(await post(`${addressOfTeam(code)}/join`, { code }));
  onSubmit("found", async (name) => enter(await post("/api/teams", { name })));
  onSubmit("join", (typed) => join(typed.split(INVITATION).at(-1) ?? ""));
  onSubmit("invited", async () => {
    await join(invitation ?? "");
    sheet.dialog.close();
    toast(`You are in ${isolated(watch.team?.name ?? "")}. Clear a district to give it your team's colour.`);
    return "";
  });
  onSubmit("leave", async () => {
    await request(OWN_TEAM, { method: "DELETE" });
    const field = byId("join-code", HTMLInputElement);
    field.value = watch.team?.code ?? ""; // So a slip is easy to undo.
    watch.setTeam(null);
    field.focus();
    return "";
  });
  onClicks(page, {
    "#team-invite": () =>
      shareLink(
        `${location.origin}${addressOf(EARTH)}${INVITATION}${watch.team?.code}`,
        {
          copied: "A link is copied. Whoever has it can join.",
          failed: "The link could not be copied. Pass on the code.",
        },
        (sentence) => setTexts(page, { "#leave-note": sentence }),
      ),
  });

  watch.teamChanged.on(show);
  watch.looked.on(() => sheet.shows(page) && fill());
  if (invitation) {
    get(addressOfTeam(invitation)).then(
      (team) => {
        inviting = team;
        show();
        partOf(page, "#invited-form button").focus();
      },
      (error) => setTexts(page, { "#join-note": sentenceOf(error), "#leave-note": sentenceOf(error) }),
    );
  }
  return fill;
}
