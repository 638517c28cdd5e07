/** @import { Point } from "../../kit/grid.js" */
/** @import { Balance, Outline, World } from "./api.js" */
/** @import { Answer, Hello, LiveEvent, Mark, Refusal, Tick } from "./live.js" */
/** @import { Country } from "./countries.js" */
import { FLAGGED, HIDDEN, isCovered } from "../../kit/codes.js";
import { tileKey, tileOf, tilesOver } from "../../kit/grid.js";
import { EARTH, fetchVisitor, hasStatus, newMoveId, UnreachableError } from "../../kit/net/api.js";
import { Outbox } from "../../kit/net/outbox.js";
import { StoredValue } from "../../kit/storage.js";
import { fetchCountries, fetchWorld } from "./api.js";
import { LiveCache } from "./cache.js";
import { ChunkStore } from "./chunks.js";
import { Countries } from "./countries.js";
import { Live } from "./live.js";
import { Player } from "./player.js";
import { tileFetcher } from "./tiles.js";

/** @typedef {"defuse" | "drop" | "pulse" | "insight" | "sweep" | "shield"} Tool */
/** @typedef {"reveal" | "flag" | "chord" | Tool} Op */
/** @typedef {"connecting" | "live" | "lost" | "unavailable" | "refused" | "banned"} Link */
/** @typedef {{ op: Op, cell: Point, madeAt: number }} Move */

const SPARE_PICTURES = 160;
const PICTURE_REFETCH_MS = 60;
/** The shared world never stops changing and all its pages want the same pictures, so they wait longer in a crowd. */
const SHARED_PICTURE_REFETCH = { leastMs: 1000, msAPlayer: 20 };
const COUNTRIES_RETRY_MS = 2000;
const MOST_WATCHED_CHUNKS = 64;
const MOST_UNANSWERED_MOVES = 200;
/** Fewer may only have met a server that was starting. */
const TRIES_UNTIL_REFUSED = 3;

/** @type {(balance: Balance) => Balance} So that all that tells of a skill's level says what holds on the shared world. */
function withSharedLevels(balance) {
  const skills = Object.entries(balance.skills).map(([name, skill]) => [name, { ...skill, level: skill.shared_level }]);
  return { ...balance, skills: Object.fromEntries(skills) };
}

/** The page's copy of a world. Moves go up from here, and only the server's word changes it. */
export class Planet {
  /** @type {Link} */
  link = "connecting";
  canPlay = true;
  whyNoPlayer = "";
  /** @type {string | null} */
  playerId = null;
  online = 0;
  onStatus = () => {};
  onPicture = () => {};
  /** @type {(move: Move, answer: Answer) => void} */
  onAnswer = () => {};
  /** @type {(countries: Country[]) => void} Told of those that are cleared as the page watches. */
  onTriumph = () => {};
  /** @type {(sentence: string) => void} */
  onRefusal = () => {};
  /** @type {(cell: Point) => void} */
  onPlay = () => {};
  /** @type {(marks: Mark[]) => void} Told of other players. */
  onCrowd = () => {};
  /** From then on this copy is of no use, and sends nothing. */
  onNewSeason = () => {};
  /** @type {(what: "planet" | "player") => void} The same, as the server no longer knows one of them. */
  onGone = () => {};

  /** @type {number[]} */
  #watched = [];
  #watchTimer = 0;
  /** Sockets in a row that failed while the server answered requests. */
  #refusals = 0;
  #live;

  /**
   * @param {World} world
   * @param {Balance} balance
   * @param {Outline[]} atlas
   */
  constructor(world, balance, atlas) {
    this.world = world;
    this.isShared = world.season !== null;
    /** What the browser's memories of this world go by, as `earth` is another world each season. */
    this.memoryName = this.isShared ? `${EARTH}-${world.season}` : world.id;
    this.balance = this.isShared ? withSharedLevels(balance) : balance;
    this.player = new Player(this.balance);
    this.countries = new Countries(atlas, balance.first_country);
    this.chunks = new ChunkStore(world, tileFetcher("chunk", world.id));
    this.pictures = new LiveCache({
      load: tileFetcher("picture", world.id),
      onArrival: () => this.onPicture(),
      dispose: (picture) => picture.close(),
      spare: SPARE_PICTURES,
      restMs: PICTURE_REFETCH_MS,
    });
    /** @type {StoredValue<[string, Move][]>} */
    const unanswered = new StoredValue("sessionStorage", `moves/${this.memoryName}`);
    /** @type {Outbox<Move>} */
    this.outbox = new Outbox(
      unanswered.handOver(() => [...this.outbox.moves]),
      (id, { op, cell }) => this.#live.send({ type: "move", op, ...cell, id }),
    );
    this.outbox.onSlow = () => this.onStatus();
    this.outbox.onExpiry = (moves) => {
      this.#abandon(moves);
      this.onRefusal("The server was away for five minutes, so the moves that waited were given up.");
      this.onStatus();
    };
    this.#live = new Live(world.id, (event) => this.#handle(event));
  }

  get whyWatching() {
    if (!this.isShared) return "You are watching another player's planet, live. Only they can dig.";
    if (this.world.id !== EARTH) return `Season ${this.world.season} is over, so you can only look at it.`;
    return `You can only watch for now. ${this.whyNoPlayer || "This browser has no player. Reload to join in."}`;
  }

  /** Whether the next dig cannot hit a mine. */
  get isFirstDig() {
    return this.isShared ? this.player.standing?.landed === false : this.world.revealed === 0;
  }

  /** The cells of the moves that wait for the server. */
  get waitingCells() {
    return this.outbox.isWaiting ? [...this.outbox.moves.values()].map(({ cell }) => cell) : [];
  }

  /** @param {number[]} keys The chunks to load and keep current, the most urgent first. */
  watch(keys) {
    const watched = keys.slice(0, MOST_WATCHED_CHUNKS).sort((a, b) => a - b);
    if (String(watched) !== String(this.#watched)) {
      this.#watched = watched;
      this.#sendWatch();
    }
    this.chunks.want(keys);
  }

  /**
   * A move made while the server is away, cannot save or is busy waits behind the earlier ones.
   * @param {Op} op
   * @param {Point} cell
   */
  play(op, cell) {
    if (!this.canPlay) return this.onRefusal(this.whyWatching);
    if (this.link === "banned") return;
    const { moves, isWaiting } = this.outbox;
    if (moves.size >= MOST_UNANSWERED_MOVES) return this.onRefusal("Wait for the server to catch up.");
    // Only one dig is safe, and a player who sees nothing open would try another.
    if (op === "reveal" && isWaiting && this.isFirstDig && [...moves.values()].some((move) => move.op === op)) {
      return this.onRefusal("Your first dig is still waiting. A second one would not be safe.");
    }
    const id = newMoveId();
    this.outbox.add(id, { op, cell, madeAt: Date.now() });
    const code = this.chunks.codeAt(cell.x, cell.y);
    // Where flags are judged, only the server knows whether one will stand.
    if (op === "flag" && isCovered(code) && !this.isShared) {
      this.chunks.predict(cell, code === HIDDEN ? FLAGGED : HIDDEN, id);
    }
    this.onPlay(cell);
    if (isWaiting) this.onStatus();
  }

  /** @param {Point} cell Where to show others that the player points. */
  point(cell) {
    if (this.link === "live" && this.canPlay) this.#live.send({ type: "cursor", ...cell });
  }

  /** @param {LiveEvent} event */
  #handle(event) {
    switch (event.type) {
      case "hello":
        return this.#catchUp(event);
      case "player":
        this.player.update(event.player);
        return this.onStatus();
      case "patches":
        for (const patch of event.patches) this.chunks.patch(patch);
        return;
      case "watching":
        for (const [x, y, version] of event.chunks) this.chunks.expect(tileKey(0, x, y), version);
        return;
      case "crowd":
        return this.onCrowd(event.marks.filter(([playerId]) => playerId !== this.playerId));
      case "tick":
        return this.#advance(event);
      case "answer": {
        const move = this.#settle(event.id);
        if (event.player) this.player.update(event.player);
        this.onStatus();
        return move && this.onAnswer(move, event);
      }
      case "error":
        return this.#takeRefusal(event);
      case "lost":
        return this.#lose();
    }
  }

  /** @param {Refusal} refusal */
  #takeRefusal(refusal) {
    const { id, status, error, retry_after: seconds } = refusal;
    if (id) {
      if (!this.outbox.postpone(id, refusal)) {
        this.#settle(id);
        this.onRefusal(error);
        if ([401, 403, 404].includes(status)) this.#findProblem();
      }
      this.onStatus();
    } else if (seconds) {
      // It may have been a `watch`, without which the cells in view would stand still.
      clearTimeout(this.#watchTimer);
      this.#watchTimer = window.setTimeout(() => this.#sendWatch(), seconds * 1000);
    }
  }

  async #lose() {
    if (["live", "connecting"].includes(this.link)) this.link = "lost";
    this.outbox.setOpen(false);
    this.onStatus();
    const problem = await this.#findProblem();
    if (this.link === "live" || this.link === "banned") return;
    this.#refusals = problem ? 0 : this.#refusals + 1;
    if (hasStatus(problem, 403)) this.link = "banned";
    else if (hasStatus(problem, 503)) this.link = "unavailable";
    else this.link = this.#refusals >= TRIES_UNTIL_REFUSED ? "refused" : "lost";
    if (this.link === "banned") this.#live.close();
    this.onStatus();
  }

  /**
   * A page cannot see why a socket was refused or closed, so it asks. Returns the error that it meets, if any.
   * @returns {Promise<unknown>}
   */
  async #findProblem() {
    const hadPlayer = this.playerId !== null;
    try {
      const { player } = await fetchVisitor();
      if (hadPlayer && !player) this.#end("player");
      else await fetchWorld(this.world.id);
      return null;
    } catch (error) {
      if (!(error instanceof UnreachableError) && hasStatus(error, 404)) this.#end("planet");
      return error;
    }
  }

  /** @param {"planet" | "player"} what */
  #end(what) {
    this.#live.close();
    this.#abandon(this.outbox.clear());
    this.onGone(what);
  }

  /** @param {[string, Move][]} moves */
  #abandon(moves) {
    for (const [id, { cell }] of moves) this.chunks.settle(cell, id);
  }

  async #loadCountries() {
    const rows = await fetchCountries(this.world.id).catch(() => null);
    const hadRows = this.countries.all.length === this.countries.atlas.length;
    const cleared = this.countries.merge(rows ?? []);
    if (hadRows && cleared.length) this.onTriumph(cleared);
    if (!rows) setTimeout(() => this.link === "live" && this.#loadCountries(), COUNTRIES_RETRY_MS);
    this.onStatus();
  }

  /** Null where it follows the terrain, which land with no atlas does not have. */
  get density() {
    return this.world.density ?? (this.countries.atlas.length ? null : this.balance.terrains[0].density);
  }

  /** @param {Hello} hello */
  #catchUp({ world, can_play: canPlay, player, player_id: playerId, online, now }) {
    if (world.season !== this.world.season) {
      this.#live.close();
      return this.onNewSeason();
    }
    [this.link, this.#refusals] = ["live", 0];
    if (this.playerId && playerId !== this.playerId) {
      // One player's moves must not be played as another's.
      this.#abandon(this.outbox.clear());
      this.#findProblem();
    }
    this.playerId = playerId;
    this.#countOnline(online);
    this.canPlay = canPlay;
    this.player.greet(player, now);
    this.#loadCountries();
    this.#sendWatch();
    if (world.version !== this.world.version) this.pictures.expire();
    this.world = world;
    this.outbox.setOpen(true);
    this.onStatus();
  }

  /** @param {Tick} tick */
  #advance({ world, changed, level, countries, online }) {
    this.#countOnline(online);
    this.world = world;
    this.pictures.expire(tilesOver(this.pictures.keys, changed, level, world));
    const cleared = this.countries.merge(countries);
    if (cleared.length) this.onTriumph(cleared);
    this.onStatus();
  }

  /** @param {number} online */
  #countOnline(online) {
    this.online = online;
    const { leastMs, msAPlayer } = SHARED_PICTURE_REFETCH;
    if (this.isShared) this.pictures.source.restMs = Math.max(leastMs, online * msAPlayer);
  }

  /** @param {string} id */
  #settle(id) {
    const move = this.outbox.settle(id);
    if (move) this.chunks.settle(move.cell, id);
    return move;
  }

  #sendWatch() {
    this.#live.send({ type: "watch", chunks: this.#watched.map(tileOf).map(({ x, y }) => [x, y]) });
  }
}
