// Wires the page together for a replay.

/** @import { Rules } from "../kit/net/wire.js" */
/** @import { Position, Recording } from "./game/types.js" */
import { listenToKeys } from "../kit/input/keys.js";
import { prefersStillness } from "../kit/preferences.js";
import { byId, onClick, setAttribute, setIcon, setText } from "../kit/ui/dom.js";
import { keepFocusOn } from "../kit/ui/screen.js";
import { fetchReplay } from "./api.js";
import { NEW_GAME } from "./game/kept.js";
import { linkToChallenge, linkToRecording, readRecording } from "./game/links.js";
import { describeScoring, formatSeconds, measure, whyNoRecord } from "./game/measures.js";
import { Playback } from "./game/playback.js";
import { blastsOn } from "./game/position.js";
import { boardAfter, recordingOf } from "./game/recording.js";
import { nameOfSize } from "./game/settings.js";
import { GameView } from "./game-view.js";
import { listenToBoard } from "./input/pointers.js";
import { Result } from "./ui/result.js";
import { describeChoice } from "./ui/top-tens.js";

const SPEEDS = [1, 2, 4, 8, 0.5];
/** A hidden tab gets no frames, and should come back to where it was. */
const LONGEST_FRAME_MS = 250;

/**
 * `unscored` is why the server has not scored the game, where its board and its end do not tell. Or "".
 * @type {(id: string | null, rules: Rules) => Promise<{ recording: Recording, name: string, title: string, unscored: string, challenge?: string }>}
 */
async function load(id, rules) {
  if (id === null) {
    const recording = readRecording(location.hash, rules);
    history.replaceState(null, "", linkToRecording(recording));
    const unscored = "This replay comes from its link alone. No server has checked it.";
    return { recording, name: "", title: `${nameOfSize(recording.settings, rules)} · unscored`, unscored };
  }
  const replay = await fetchReplay(id);
  const { name, game } = replay;
  const couldScore = game.status === "won" && !whyNoRecord(game, { bbbv: game.bbbv ?? 0 }, rules);
  const unscored = couldScore ? describeScoring(game, game.seconds ?? 0) : "";
  const watched = { recording: recordingOf(replay), name, title: describeChoice(game, rules), unscored };
  if (!game.race) return watched;
  const { day, place } = game.race;
  return { ...watched, title: `${place?.name} · ${day ?? "race"}`, challenge: linkToChallenge(id, day !== null) };
}

/**
 * @param {string | null} id Null for a replay in the fragment.
 * @param {Rules} rules
 */
export async function watch(id, rules) {
  const { recording, name, title, unscored, challenge } = await load(id, rules);
  const { actions, settings } = recording;
  const playback = new Playback(recording);
  const view = new GameView(playback.position);
  const result = new Result(view);
  // The odds are those of the last position.
  result.oddsAsked.on(() => seek(actions.length));
  const [scrubber, playButton] = [byId("scrubber", HTMLInputElement), byId("play", HTMLButtonElement)];
  let [frame, speed] = [0, SPEEDS[0]];
  /** @type {(position: Position) => number} */
  const penaltyAt = (position) => (recording.race ? rules.blast_seconds * blastsOn(position) : 0);
  const showTime = () => view.dashboard.showTime(playback.seconds + penaltyAt(playback.position));

  /** @param {boolean} isMove */
  function showMove(isMove) {
    const [, x, y] = playback.lastAction ?? [];
    const cell = x === undefined || y === undefined ? null : { x, y };
    result.hideOdds();
    view.show(playback.position, { isMove });
    view.mark(cell);
    if (cell) view.viewport.bringIntoView(cell);
    const place = `Move ${playback.moves} of ${actions.length}`;
    scrubber.value = String(playback.moves);
    setAttribute(scrubber, "aria-valuetext", `${place}, at ${formatSeconds(playback.seconds)}`);
    setText("game-title", place);
    showTime();
  }

  /** @param {boolean} isPlaying */
  function setPlaying(isPlaying) {
    cancelAnimationFrame(frame);
    frame = 0;
    setAttribute(playButton, "aria-label", isPlaying ? "Pause" : "Play");
    setIcon(playButton, isPlaying ? "pause" : "play");
    if (!isPlaying) return;
    if (playback.isAtEnd) playback.seek(0);
    showMove(false);
    runFrom(performance.now());
  }

  /** @param {number} then */
  function runFrom(then) {
    frame = requestAnimationFrame(() => {
      const [now, { moves }] = [performance.now(), playback];
      playback.advance(Math.min(now - then, LONGEST_FRAME_MS) * speed);
      if (playback.moves === moves) showTime();
      else showMove(true);
      if (playback.isAtEnd) setPlaying(false);
      else runFrom(now);
    });
  }

  /** @param {number} moves */
  function seek(moves) {
    setPlaying(false);
    playback.seek(moves);
    showMove(false);
  }

  function startOver() {
    seek(0);
    setPlaying(true);
  }

  const newGame = () => location.assign(challenge ?? NEW_GAME);
  const toggle = () => setPlaying(frame === 0);
  scrubber.max = String(actions.length);
  scrubber.addEventListener("input", () => seek(scrubber.valueAsNumber));
  onClick("play", toggle);
  onClick("restart", startOver);
  onClick("speed", () => {
    speed = SPEEDS[(SPEEDS.indexOf(speed) + 1) % SPEEDS.length];
    setText("speed", `${speed}×`);
  });
  listenToBoard(
    view.viewport,
    { press() {}, release() {}, click: (cell) => view.pointAt(cell) },
    (cell) => cell && view.pointAt(cell),
  );
  listenToKeys({
    ...view.keys,
    " ": toggle,
    ArrowLeft: () => seek(playback.moves - 1),
    ArrowRight: () => seek(playback.moves + 1),
    Home: () => seek(0),
    End: () => seek(actions.length),
    o: () => result.toggleOdds(),
    n: newGame,
    F2: newGame,
  });
  keepFocusOn(view.viewport.canvas, ".dashboard, .footing, #play, #speed, #show-odds, #copy-link, #mute, #open-help");
  byId("play-yourself", HTMLAnchorElement).href = challenge ?? NEW_GAME;
  if (challenge) setText("play-yourself", "Your turn");

  const end = boardAfter(recording, actions.length);
  const measures = measure(end, actions[actions.length - 1][3] / 1000 + penaltyAt(end), actions.length, rules);
  setText("replay-name", name || "Replay");
  setText("replay-board", title);
  setAttribute(byId("restart", HTMLElement), "aria-label", "Watch from the start");
  setAttribute(byId("restart", HTMLElement), "title", "Watch from the start");
  setAttribute(view.viewport.canvas, "aria-label", "The board. Space plays and pauses, and the arrows step.");
  document.body.dataset.state = "watching";
  result.show(measures);
  if (unscored || recording.race) result.setScore(null);
  result.setLink(location.href, true);
  result.setNote(unscored || (measures.isWon ? whyNoRecord(settings, measures, rules) : ""));
  if (!measures.isWon) result.explainLoss(async () => recording, end);
  showMove(false);
  setPlaying(!prefersStillness());
}
