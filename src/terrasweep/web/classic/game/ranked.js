// A game whose mines and clock the server holds. The page predicts nothing but flags.

/** @import { Point } from "../../kit/grid.js" */
/** @import { ClassicGame, GameChanged, GameOp, Refused } from "../../kit/net/wire.js" */
/** @import { Match, MatchListener } from "./match.js" */
/** @import { Choice } from "./settings.js" */
/** @import { Position } from "./types.js" */
import { FLAGGED, HIDDEN, isCovered } from "../../kit/codes.js";
import { neighboursOf } from "../../kit/grid.js";
import { hasStatus, newMoveId, RefusedError } from "../../kit/net/api.js";
import { Outbox } from "../../kit/net/outbox.js";
import { Socket } from "../../kit/net/socket.js";
import { jittered } from "../../kit/timing.js";
import { sentenceOf } from "../../kit/ui/dom.js";
import { describeLink } from "../../kit/ui/sentences.js";
import { createRankedGame, fetchReplay, sendMove } from "../api.js";
import { linkToGame } from "./links.js";
import { NOBODY } from "./match.js";
import { canChord, codeAt } from "./position.js";
import { isOver, minesAt, recordingOf } from "./recording.js";
import { settingsOf } from "./settings.js";

/** The server hangs up on a socket that is idle for five minutes. */
const SILENCE_MS = 330_000;
const CREATE_AGAIN_MS = 3000;

/** @typedef {{ id: string, op: GameOp, x: number, y: number, becomes?: number }} Move A flag's cell `becomes` a code. */
/** @typedef {{ id: string, unanswered: Move[], begun?: ClassicGame, ended?: ClassicGame }} SavedRanked A race comes `begun`. */

/** @implements {Match} */
export class RankedMatch {
  #problem = "";
  #id = "";
  /** @type {Position} As the server last told it. */
  #known;
  /** @type {Outbox<Move>} */
  #outbox;
  /** @type {Socket | null} */
  #socket = null;
  #isLive = false;
  #isGone = false;
  /** A resumed game shows an empty board until the server has told it, and a click on that would be blind. */
  #isBlind = false;
  #startedAt = Number.POSITIVE_INFINITY;
  /** @type {ClassicGame | undefined} The server's last word on a game that is over. */
  #ended;

  /**
   * @param {Choice} choice
   * @param {MatchListener} listener
   * @param {SavedRanked | null} saved
   */
  constructor(choice, listener, saved) {
    this.choice = choice;
    this.listener = listener;
    const codes = new Uint8Array(choice.width * choice.height).fill(HIDDEN);
    this.#known = { settings: settingsOf(choice), status: "ready", codes, mines: null };
    this.#outbox = new Outbox(saved?.unanswered.map((move) => [move.id, move]) ?? null, (id, { op, x, y }) =>
      this.#socket?.send({ op, x, y, id }, true),
    );
    this.#outbox.slowed.on(() => this.listener.change());
    if (saved?.ended) {
      const { id, ended } = saved;
      this.#id = id;
      this.#adopt(ended);
      // The listener hears nothing until it holds the match.
      queueMicrotask(() => this.#end(ended));
    } else if (saved) {
      [this.#id, this.#isBlind] = [saved.id, true];
      if (saved.begun) this.#adopt(saved.begun);
      this.#connect();
    } else this.#create();
  }

  get #unanswered() {
    return [...this.#outbox.moves.values()];
  }

  get warning() {
    return this.#problem || describeLink("live", this.#outbox);
  }

  /** @returns {Position} */
  get position() {
    const codes = this.#known.codes.slice();
    for (const { x, y, becomes } of this.#unanswered) {
      const index = y * this.choice.width + x;
      if (becomes && isCovered(codes[index])) codes[index] = becomes;
    }
    return { ...this.#known, codes };
  }

  get seconds() {
    return this.#ended ? (this.#ended.seconds ?? 0) : Math.max(Date.now() - this.#startedAt, 0) / 1000;
  }

  get awaited() {
    const { position } = this;
    return this.#unanswered.flatMap((move) => {
      if (move.op === "reveal") return [move];
      return move.op === "chord" && canChord(position, move) ? neighboursOf(move) : [];
    });
  }

  get isReady() {
    return this.#isLive;
  }

  /** @returns {SavedRanked | null} */
  get saved() {
    if (!this.#id || this.#isGone) return null;
    return { id: this.#id, unanswered: this.#unanswered, ended: this.#ended };
  }

  /**
   * @param {GameOp} op
   * @param {Point} cell
   */
  play(op, { x, y }) {
    if (isOver(this.#known) || this.#isGone || this.#isBlind) return;
    // Until the first cell has opened, a second would be blind too.
    if (op === "reveal" && this.#known.status === "ready" && this.awaited.length) return;
    /** @type {Move} */
    const move = { id: newMoveId(), op, x, y };
    if (op === "flag") move.becomes = codeAt(this.position, move) === FLAGGED ? HIDDEN : FLAGGED;
    this.#outbox.add(move.id, move);
    if (this.#id) this.#connect();
    this.listener.change();
  }

  close() {
    this.listener = NOBODY;
    this.#hangUp();
  }

  async #create() {
    if (this.listener === NOBODY) return;
    try {
      this.#id = (await createRankedGame(this.choice)).id;
      if (this.listener !== NOBODY) this.#connect();
    } catch (error) {
      this.#problem = `${sentenceOf(error)} A ranked game needs the server, and an instant one does not.`;
      const waitMs = Math.max(CREATE_AGAIN_MS, error instanceof RefusedError ? error.retryMs : 0);
      setTimeout(() => this.#create(), jittered(waitMs));
    }
    this.listener.change();
  }

  #connect() {
    this.#socket ??= new Socket(`/api/games/${this.#id}/live`, SILENCE_MS, {
      receive: (data) => this.#receive(JSON.parse(String(data))),
      lose: () => this.#lose(),
    });
  }

  #hangUp() {
    this.#socket?.close();
    [this.#socket, this.#isLive] = [null, false];
    this.#outbox.setOpen(false);
  }

  /** @param {GameChanged | Refused} answer */
  #receive(answer) {
    if (answer.type === "error") return this.#takeRefusal(answer);
    this.#adopt(answer.game);
    if (answer.id !== null) this.#outbox.settle(answer.id);
    else if (!isOver(this.#known)) {
      [this.#isLive, this.#problem] = [true, ""];
      this.#outbox.setOpen(true);
    }
    this.listener.change();
    if (isOver(this.#known)) this.#end(answer.game);
  }

  /** @param {Refused} refusal */
  #takeRefusal(refusal) {
    const { id, status, error } = refusal;
    if (id && !this.#outbox.postpone(id, refusal)) {
      // Another tab may have ended the game or deleted its player, and a new socket finds out.
      if (status === 409 ? this.#known.status === "playing" : status !== 400) {
        this.#hangUp();
        this.#connect();
      }
      this.#outbox.settle(id);
      this.listener.refusal(error);
    }
    this.listener.change();
  }

  /** @param {ClassicGame} game */
  #adopt(game) {
    const mines = game.mine_cells ? minesAt(game, game.mine_cells) : null;
    this.#known = { ...this.#known, status: game.status, codes: Uint8Array.from(game.cells.flat()), mines };
    this.#isBlind = false;
    // The answer that travelled fastest says best when the server's clock began.
    if (game.elapsed !== undefined) this.#startedAt = Math.min(this.#startedAt, Date.now() - 1000 * game.elapsed);
    if (!isOver(game)) return;
    [this.#ended, this.#problem] = [game, ""];
    this.#hangUp();
    this.#outbox.clear();
  }

  /** @param {ClassicGame} game */
  #end(game) {
    const { id, clicks = 0 } = game;
    const link = linkToGame(id);
    this.listener.end({
      key: id,
      seconds: this.seconds,
      clicks,
      link,
      receipt: Promise.resolve({ link, problem: "", game }),
      recording: async () => recordingOf(await fetchReplay(id)),
    });
  }

  #lose() {
    // With no move waiting nothing is lost, and the next one connects again.
    if (this.#isLive && this.#unanswered.length === 0) return this.#hangUp();
    const neverOpened = !this.#isLive;
    const next = this.#isBlind
      ? "Your game will show when it is back."
      : "Keep this tab open, and your moves will be sent when it is back.";
    [this.#isLive, this.#problem] = [false, `The connection is lost. ${next}`];
    this.#outbox.setOpen(false);
    this.listener.change();
    if (neverOpened) this.#checkItIsThere();
  }

  /** A browser is not told why a socket was refused. A move off the board changes nothing, and is told. */
  async #checkItIsThere() {
    try {
      await sendMove(this.#id, { op: "flag", x: -1, y: -1 });
    } catch (error) {
      if (hasStatus(error, 401) || hasStatus(error, 403) || hasStatus(error, 404)) this.#giveUp(sentenceOf(error));
    }
  }

  /** @param {string} sentence */
  #giveUp(sentence) {
    this.#hangUp();
    this.#outbox.clear();
    [this.#isGone, this.#problem] = [true, `${sentence} Start a new game.`];
    this.listener.change();
  }
}
