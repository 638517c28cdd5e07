// Wires the page together for the daily place, or for a district's race.

/** @import { Point } from "../../kit/grid.js" */
/** @import { ClassicGame, RaceResult, Record as BestWin, Rules } from "../../kit/net/wire.js" */
/** @import { Ending } from "../game/match.js" */
/** @import { SavedRanked } from "../game/ranked.js" */
/** @import { StartMatch } from "../seat.js" */
/** @import { RaceEvent } from "./events.js" */
import { MAX_NUMBER } from "../../kit/codes.js";
import { counted, formatRaceTime } from "../../kit/formats.js";
import { listenToKeys } from "../../kit/input/keys.js";
import { hasStatus } from "../../kit/net/api.js";
import { addSheet, byId, html, onClick, partOf, sentenceOf, setText } from "../../kit/ui/dom.js";
import { announce, toast } from "../../kit/ui/notices.js";
import { keepAsking } from "../api.js";
import { KeptGame } from "../game/kept.js";
import { linkToChallenge } from "../game/links.js";
import { blastsOn } from "../game/position.js";
import { RankedMatch } from "../game/ranked.js";
import { isOver } from "../game/recording.js";
import { Seat } from "../seat.js";
import { setUpName } from "../ui/name.js";
import { leaderRow } from "../ui/top-tens.js";
import { fetchGame, fetchResult } from "./api.js";
import { dailyEvent, districtEvent } from "./events.js";
import { Finish } from "./finish.js";
import { waitInLobby } from "./lobby.js";
import { describeChallenge, describeDuel, describeWait, linesToPaste, nameOfDay, paceOf } from "./words.js";

/** In pixels a cell. A shape is taller than Classic's boards, and should need no scrolling against the clock. */
const LEAST_FOR_MOUSE = 14;

let playerId = "";

/** @type {(isDaily: boolean, rules: Rules) => Promise<void>} */
export async function race(isDaily, rules) {
  const query = new URLSearchParams(location.search);
  const challengeId = query.get("challenge");
  const rival = challengeId ? await fetchRival(challengeId, isDaily) : null;
  const district = rival?.place?.district ?? query.get("district");
  if (!isDaily && !district) throw new Error("This link names no district. Pick one on the map, and race it there.");
  const event = await (isDaily ? dailyEvent(rules) : districtEvent(String(district), rules));
  const kept = new KeptGame(`classic/race/${event.key}`);
  /** @type {SavedRanked | undefined} */
  const saved = kept.resume()?.game ?? undefined;
  const resumed = await fetchOwn(isDaily ? event.game : saved?.id);

  // Nothing above has changed the page, so it could fail and be tried again.
  await setUpName(({ id }) => {
    playerId = id;
  });
  dressPage(event);
  showLeaders(event.leaders);
  const challenge = rival ? describeChallenge(rival, rival.day === event.day) : "";
  const game = resumed ?? (await waitInLobby(event, challenge));
  document.body.dataset.state = "playing";
  const seat = new Seat(matchOf(game, saved?.id === game.id ? saved.unanswered : []));
  seat.updated.on(kept.follow(() => seat.match.saved && { choice: seat.match.choice, game: seat.match.saved }));
  runRace(seat, event, game, challengeId === game.id ? null : rival, rules);
}

/** @type {(id: string, isDaily: boolean) => Promise<RaceResult | null>} A daily can be played without its rival. */
const fetchRival = (id, isDaily) =>
  fetchResult(id).catch((error) => {
    if (!isDaily || !(hasStatus(error, 404) || hasStatus(error, 409))) throw error;
    toast("The result that this link was for is gone.");
    return null;
  });

/** @type {(id: string | null | undefined) => Promise<ClassicGame | null>} */
const fetchOwn = async (id) =>
  id ? fetchGame(id).catch((error) => (hasStatus(error, 404) ? null : Promise.reject(error))) : null;

/** @type {(game: ClassicGame, unanswered: SavedRanked["unanswered"]) => StartMatch} */
function matchOf(game, unanswered) {
  const { id, width, height, mines, no_guess, win_by_flags, mode } = game;
  const saved = { id, unanswered, [isOver(game) ? "ended" : "begun"]: game };
  return (listener) => new RankedMatch({ width, height, mines, no_guess, win_by_flags, mode }, listener, saved);
}

/** @type {(cells: number[][]) => Point} A phone shows only a part of the board, and should start with its numbers. */
function middleOfOpenCells(cells) {
  const open = cells.flatMap((row, y) => row.flatMap((code, x) => (code <= MAX_NUMBER ? { x, y } : [])));
  /** @param {"x" | "y"} axis */
  const mean = (axis) => open.reduce((sum, cell) => sum + cell[axis] + 0.5, 0) / open.length;
  return { x: mean("x"), y: mean("y") };
}

/** @param {RaceEvent} event Takes what is Classic's off the page. */
function dressPage({ title, canRepeat }) {
  document.title = `${title} · Terrasweep`;
  for (const part of document.querySelectorAll(".classic-only")) part.remove();
  for (const part of document.querySelectorAll(".race-only")) part.removeAttribute("hidden");
  const billing = html`<p class="panel billing"><bdi></bdi> <span id="race-about"></span></p>`;
  setText(partOf(billing, "bdi"), title);
  byId("open-options", HTMLElement).before(billing);
  const options = addSheet(byId("options", HTMLDialogElement));
  onClick("open-options", () => options.showModal());
  if (canRepeat) return;
  const face = byId("restart", HTMLButtonElement);
  Object.assign(face, { disabled: true, title: "You have one try a day", ariaLabel: "You have one try a day" });
  face.removeAttribute("aria-keyshortcuts");
}

/** @param {BestWin[] | null} leaders */
function showLeaders(leaders) {
  const card = byId("leaders", HTMLElement);
  card.classList.remove("playing-only");
  card.hidden = !leaders;
  const rows = (leaders ?? []).map((leader) => leaderRow(leader, playerId, formatRaceTime));
  byId("leader-list", HTMLElement).replaceChildren(...rows);
  setText("leaders-note", rows.length ? "" : "Nobody holds a record here yet.");
}

/** @type {(seat: Seat, event: RaceEvent, first: ClassicGame, rival: RaceResult | null, rules: Rules) => void} */
function runRace(seat, event, first, rival, rules) {
  const [{ viewport }, finish] = [seat.view, new Finish(!event.canRepeat)];
  let [blasts, isBeginning] = [blastsOn(seat.match.position), false];
  viewport.leastForMouse = LEAST_FOR_MOUSE;

  /** @param {ClassicGame} game */
  function open({ race: terms, cells }) {
    setText("race-about", terms?.day ? nameOfDay(terms.day) : event.kicker);
    viewport.centreOn(middleOfOpenCells(cells));
    viewport.canvas.focus({ preventScroll: true });
  }

  async function raceAgain() {
    if (!event.canRepeat || isBeginning) return;
    isBeginning = true;
    try {
      const game = await event.begin();
      finish.hide();
      seat.replace(matchOf(game, []));
      viewport.layOut();
      open(game);
      byId("console", HTMLElement).scrollIntoView({ block: "nearest" });
    } catch (error) {
      toast(sentenceOf(error));
    }
    isBeginning = false;
  }

  /** @param {Ending} ending */
  async function end({ key, seconds, link, receipt, recording }) {
    const [{ match }, { game }] = [seat, await receipt];
    const place = game?.race?.place;
    if (!place) return;
    finish.show({ seconds, blasts, place, replay: link });
    viewport.showWhole();
    finish.bringIntoView();
    announce(`Cleared in ${formatRaceTime(seconds)}. It was ${place.name}.`);
    const isWanted = () => seat.match === match;
    const ask = () => Promise.all([fetchResult(key), recording()]);
    try {
      const [result, recorded] = await keepAsking(ask, ({ message }) => finish.say(message), isWanted);
      if (!isWanted()) return;
      const challenge = location.origin + linkToChallenge(key, result.day !== null);
      finish.showStanding(result, linesToPaste(result, paceOf(recorded), challenge));
      const isFastest = event.canRepeat && result.leaders?.[0]?.game === key;
      const sumUp = () => {
        const wait = event.secondsLeftOf(result.day);
        if (wait <= 0) finish.setOnward("Today's place", "/daily");
        finish.say(
          game.scored ? "" : "Unscored. The server's clock was set during the game.",
          rival && rival.day === result.day ? describeDuel(seconds, rival) : "",
          isFastest ? "You are the fastest here, and your name is on the map." : "",
          result.day && wait > 0 ? `The next place comes in ${describeWait(wait)}.` : "",
        );
      };
      sumUp();
      // A phone brings the page back as it was left, perhaps on the next day.
      if (result.day) document.addEventListener("visibilitychange", sumUp);
      showLeaders(result.leaders);
      finish.bringIntoView();
    } catch (error) {
      if (isWanted()) finish.say(sentenceOf(error));
    }
  }

  seat.updated.on(() => {
    const [before, now] = [blasts, blastsOn(seat.match.position)];
    blasts = now;
    if (now > before) toast(`A blast adds ${rules.blast_seconds * (now - before)} s. Go on!`);
    setText("game-title", now ? `${counted(now, "blast")} · +${rules.blast_seconds * now} s` : "No blast");
  });
  seat.warned.on(() => finish.bringIntoView());
  seat.ended.on(end);
  listenToKeys({ ...seat.keys, n: raceAgain, F2: raceAgain });
  for (const id of ["restart", "race-again"]) onClick(id, raceAgain);
  seat.update();
  open(first);
}
