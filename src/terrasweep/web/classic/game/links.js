// Links to replays. A game that the server never got travels whole, in the fragment: see docs/formats.md.

/** @import { Action, GameOp, Rules } from "../../kit/net/wire.js" */
/** @import { Recording } from "./types.js" */
import { boardAfter, isOver, replayOn } from "./recording.js";
import { problemWith } from "./settings.js";

const VERSION = "1";
const PREFIX = "#replay=";
/** @type {GameOp[]} */
const OPS = ["reveal", "flag", "chord"];
const [NO_GUESS, WIN_BY_FLAGS] = [1, 2];
const BROKEN = "This replay link is broken. It may have been cut short when it was copied.";

/** @type {(id: string) => string} */
export const linkToGame = (id) => `/classic?replay=${encodeURIComponent(id)}`;

/** @type {(id: string, isDaily: boolean) => string} Invites a friend to beat a race's time. */
export const linkToChallenge = (id, isDaily) => `/${isDaily ? "daily" : "race"}?challenge=${encodeURIComponent(id)}`;

/** @type {(fragment: string) => boolean} */
export const holdsReplay = (fragment) => fragment.startsWith(PREFIX);

/** @type {(numbers: number[]) => string} LEB128, in base64url. */
function pack(numbers) {
  let bytes = "";
  for (let number of numbers) {
    for (; number >= 128; number = Math.floor(number / 128)) bytes += String.fromCharCode(128 + (number % 128));
    bytes += String.fromCharCode(number);
  }
  return btoa(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @type {(text: string) => number[]} */
function unpack(text) {
  if (!/^[\w-]+$/.test(text) || text.length % 4 === 1) throw new Error(BROKEN);
  const numbers = [];
  let [number, unit] = [0, 1];
  for (const character of atob(text.replaceAll("-", "+").replaceAll("_", "/"))) {
    const byte = character.charCodeAt(0);
    number += (byte % 128) * unit;
    unit *= 128;
    if (byte >= 128) continue;
    numbers.push(number);
    [number, unit] = [0, 1];
  }
  if (unit !== 1 || !numbers.every(Number.isSafeInteger)) throw new Error(BROKEN);
  return numbers;
}

/** @type {(recording: Recording) => string} */
export function fragmentOf({ settings, mines, actions }) {
  const { width, height, no_guess, win_by_flags } = settings;
  const numbers = [width, height, settings.mines, (no_guess ? NO_GUESS : 0) + (win_by_flags ? WIN_BY_FLAGS : 0)];
  for (let from = 0, mine = mines.indexOf(1); mine >= 0; from = mine + 1, mine = mines.indexOf(1, from)) {
    numbers.push(mine - from);
  }
  actions.forEach(([op, x, y, ms], i) => {
    numbers.push((y * width + x) * OPS.length + OPS.indexOf(op), ms - (actions[i - 1]?.[3] ?? 0));
  });
  return `${PREFIX}${VERSION}.${pack(numbers)}`;
}

/**
 * A chat never sees the fragment, so the query has what a preview says of the game. The page does not read it.
 * @type {(recording: Recording) => string}
 */
export function linkToRecording(recording) {
  const { settings, actions } = recording;
  const [{ status }, ms] = [boardAfter(recording, actions.length), actions[actions.length - 1][3]];
  return `/classic?game=${settings.width}x${settings.height}x${settings.mines}-${status}-${ms}${fragmentOf(recording)}`;
}

/**
 * Throws a sentence unless the fragment holds a game that ends with its last move.
 * @type {(fragment: string, rules: Rules) => Recording}
 */
export function readRecording(fragment, rules) {
  const [, version, text] = fragment.slice(PREFIX.length).match(/^(\d+)\.(.*)$/) ?? [];
  if (!version) throw new Error(BROKEN);
  if (version !== VERSION) throw new Error("This replay link is from another version of Terrasweep.");
  const [width, height, count, options, ...rest] = unpack(text);
  const settings = {
    width,
    height,
    mines: count,
    no_guess: (options & NO_GUESS) > 0,
    win_by_flags: (options & WIN_BY_FLAGS) > 0,
  };
  const moves = (rest.length - count) / 2;
  const fits =
    Number.isInteger(moves) && moves >= 1 && moves <= rules.most_actions && options <= NO_GUESS + WIN_BY_FLAGS;
  if (!fits || problemWith(settings, rules)) throw new Error(BROKEN);

  const mines = new Uint8Array(width * height);
  let mine = -1;
  for (const gap of rest.slice(0, count)) {
    mine += gap + 1;
    if (mine >= mines.length) throw new Error(BROKEN);
    mines[mine] = 1;
  }
  /** @type {Action[]} */
  const actions = [];
  for (let at = count, ms = 0; at < rest.length; at += 2) {
    const cell = Math.floor(rest[at] / OPS.length);
    ms += rest[at + 1];
    if (cell >= mines.length) throw new Error(BROKEN);
    actions.push([OPS[rest[at] % OPS.length], cell % width, Math.floor(cell / width), ms]);
  }

  const recording = { settings, mines, actions };
  const board = boardAfter(recording, moves - 1);
  const endedEarly = isOver(board);
  replayOn(board, mines, actions[moves - 1]);
  if (endedEarly || !isOver(board)) throw new Error(BROKEN);
  return recording;
}
