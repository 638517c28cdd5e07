// The page's copy of a world. Moves go up from here, and only the server's word changes it.

/** @import { Point } from "../../kit/grid.js" */
/** @import { Answer, Balance, Extent, GeographyAddresses, Hello, Mark, Op, Outline, Refused, SkillName, Summary, Tick } from "../../kit/net/wire.js" */
/** @import { Link } from "../../kit/ui/sentences.js" */
/** @import { Connection, LiveEvent } from "./connection.js" */
/** @import { Country } from "./countries.js" */
/** @import { Move } from "./moves.js" */
/** @import { Rules } from "./rules.js" */
import { isLand } from "../../kit/codes.js";
import { Emitter } from "../../kit/events.js";
import { tileKey, tileOf, tilesOver } from "../../kit/grid.js";
import { hasStatus, UnreachableError } from "../../kit/net/api.js";
import { LiveCache } from "./cache.js";
import { ChunkStore } from "./chunks.js";
import { Countries } from "./countries.js";
import { Crews } from "./crews.js";
import { Districts } from "./districts.js";
import { Landings } from "./landings.js";
import { Moves } from "./moves.js";
import { Player } from "./player.js";
import { rulesOf } from "./rules.js";

/** @typedef {"defuse" | SkillName} Tool */

const SPARE_PICTURES = 160;
const PICTURE_REFETCH_MS = 60;
/** A world with many players never stops changing, and all their pages want the same pictures, so they wait longer. */
const CROWD_PICTURE_REFETCH = { leastMs: 1000, msAPlayer: 20 };
const COUNTRIES_RETRY_MS = 2000;
const MOST_WATCHED_CHUNKS = 64;
/** Fewer may only have met a server that was starting. */
const TRIES_UNTIL_REFUSED = 3;

/** @type {(balance: Balance, rules: Rules) => Balance} Gives each skill the `level` that unlocks it under the rules. */
function balanceUnder(balance, { skillLevel }) {
  const skills = Object.entries(balance.skills).map(([name, skill]) => [name, { ...skill, level: skill[skillLevel] }]);
  return { ...balance, skills: Object.fromEntries(skills) };
}

export class Planet {
  /** The counts, the player, the countries, the link or the moves that wait have changed. */
  changed = new Emitter();
  /** @type {Emitter<[key: number]>} */
  pictureArrived = new Emitter();
  /** @type {Emitter<[cell: Point]>} A move is on its way. */
  played = new Emitter();
  /** @type {Emitter<[move: Move, answer: Answer, spot: Point]>} `spot` is the move's cell, or the one that it found. */
  answered = new Emitter();
  /** @type {Emitter<[spot: Point]>} An answer says that the player has done something at a cell. */
  workedAt = new Emitter();
  /** @type {Emitter<[sentence: string]>} A move will not be played. */
  refused = new Emitter();
  /** @type {Emitter<[countries: Country[]]>} Cleared while the page was open, by anyone. */
  justCleared = new Emitter();
  /** @type {Emitter<[marks: Mark[]]>} Other players nearby have pointed or played. */
  othersSeen = new Emitter();
  /** @type {Emitter<[what: "season" | "planet" | "player"]>} It is no more, so this copy sends nothing from now on. */
  ended = new Emitter();

  /** @type {Link} */
  link = "connecting";
  canPlay = true;
  isGuest = false;
  whyNoPlayer = "";
  /** @type {string | null} */
  playerId = null;
  /** @type {string | null} */
  playerName = null;
  /** Rises whenever any player may have been renamed, banned or deleted, or a guest has come or gone. */
  namesVersion = 0;
  online = 0;
  /** @type {number[]} */
  #watched = [];
  #watchTimer = 0;
  /** Sockets in a row that failed while the server answered requests. */
  #refusals = 0;
  #connection;
  #socket;

  /**
   * @param {{ world: Summary, balance: Balance, atlas: Outline[], geography: GeographyAddresses }} facts
   * @param {Connection} connection
   */
  constructor({ world, balance, atlas, geography }, connection) {
    this.#connection = connection;
    this.world = world;
    this.geography = geography;
    this.rules = rulesOf(world);
    /** Whether others may dig here too, and this page is told of them. On a planet it stays true once it is. */
    this.hasCompany = this.rules.showsPlayers;
    this.balance = balanceUnder(balance, this.rules);
    this.player = new Player(this.balance);
    this.countries = new Countries(atlas, balance.first_country);
    const source = () => ({ world: this.world, relief: geography.relief });
    this.chunks = new ChunkStore(world, (key, signal) => connection.fetchChunk(source(), key, signal));
    this.districts = new Districts(world, geography.districts, connection.districts);
    const canHaveCrews = this.rules.hasCrews && this.districts.exist;
    this.crews = new Crews(world, balance.crews, canHaveCrews ? () => connection.fetchCrews() : null);
    for (const event of [this.played, this.workedAt]) event.on((cell) => this.crews.notePlay(cell));
    /** @type {Landings} */
    this.landings = new Landings(this);
    this.pictures = new LiveCache({
      load: (key, signal) => connection.fetchPicture({ ...source(), territory: this.districts.territory }, key, signal),
      onArrival: (key) => this.pictureArrived.emit(key),
      dispose: (picture) => picture.close(),
      spare: SPARE_PICTURES,
      restMs: PICTURE_REFETCH_MS,
    });
    this.districts.recoloured.on(() => this.pictures.expire());
    /** @type {Moves} */
    this.moves = new Moves(this, connection, (message) => this.#socket.send(message, true));
    this.#socket = connection.openSocket((event) => this.#handle(event));
  }

  /** @type {(cell: Point) => number} What the player sees of a cell. */
  codeAt = ({ x, y }) => this.chunks.codeAt(x, y);

  /** @type {(cell: Point) => Country | undefined} Known only where the cell's chunk has arrived. */
  countryAt = (cell) =>
    isLand(this.codeAt(cell)) ? this.countries.ofRegion(this.chunks.regionAt(cell.x, cell.y)) : undefined;

  get whyWatching() {
    if (this.rules.hasOwner) {
      return `You are watching another player's planet, live. ${this.whyNoPlayer || "Digging needs their invitation."}`;
    }
    if (this.rules.isOver) return `Season ${this.world.season} is over, so you can only look at it.`;
    return `You can only watch for now. ${this.whyNoPlayer || "This browser has no player. Reload to join in."}`;
  }

  /** Rises whenever a list of players may have changed. */
  get listsVersion() {
    return this.world.version + this.namesVersion;
  }

  /** Whether the next dig cannot hit a mine. */
  get isFirstDig() {
    return this.moves.isFirstDig;
  }

  /** Null where it follows the terrain, which land with no atlas does not have. */
  get density() {
    return this.world.density ?? (this.countries.atlas.length ? null : this.balance.terrains[0].density);
  }

  /** The cells of the moves that wait for the server. */
  get waitingCells() {
    return this.moves.waitingCells;
  }

  /** @param {number[]} keys The chunks to load and keep current, the most urgent first. */
  watch(keys) {
    const watched = keys.slice(0, MOST_WATCHED_CHUNKS).sort((a, b) => a - b);
    if (String(watched) !== String(this.#watched)) {
      this.#watched = watched;
      this.#sendWatch();
    }
    this.chunks.want(keys);
    this.districts.want(keys);
  }

  /**
   * A move made while the server is away, cannot save or is busy waits behind the earlier ones.
   * @param {Op} op
   * @param {Point} cell
   * @param {Extent} [goal] How far dispatched crews go on.
   */
  play(op, cell, goal) {
    this.moves.play(op, cell, goal);
  }

  /** @param {Point} cell Where to show others that the player points. */
  point(cell) {
    if (this.link === "live" && this.canPlay) this.#socket.send({ type: "cursor", ...cell }, false);
  }

  /** @param {LiveEvent} event */
  #handle(event) {
    switch (event.type) {
      case "hello":
        return this.#catchUp(event);
      case "player":
        this.player.update(event.player);
        return this.changed.emit();
      case "renamed":
        this.playerName = event.name;
        return this.changed.emit();
      case "patches":
        for (const patch of event.patches) this.chunks.patch(patch);
        return;
      case "watching":
        for (const [x, y, version] of event.chunks) this.chunks.expect(tileKey(0, x, y), version);
        return;
      case "crowd":
        return this.othersSeen.emit(event.marks.filter(([playerId]) => playerId !== this.playerId));
      case "tick":
        return this.#advance(event);
      case "answer":
        return this.moves.takeAnswer(event);
      case "error":
        return this.#takeRefusal(event);
      case "lost":
        return this.#lose();
    }
  }

  /** @param {Refused} refusal */
  #takeRefusal(refusal) {
    const { id, status, retry_after: seconds } = refusal;
    if (id) {
      this.moves.takeRefusal(id, refusal);
      if ([401, 403, 404].includes(status)) this.#findProblem();
    } else if (seconds) {
      // It may have been a `watch`, without which the cells in view would stand still.
      clearTimeout(this.#watchTimer);
      this.#watchTimer = setTimeout(() => this.#sendWatch(), seconds * 1000);
    }
  }

  async #lose() {
    if (["live", "connecting"].includes(this.link)) this.link = "lost";
    this.moves.pause();
    this.changed.emit();
    const problem = await this.#findProblem();
    if (this.link === "live" || this.link === "banned") return;
    this.#refusals = problem ? 0 : this.#refusals + 1;
    if (hasStatus(problem, 403)) this.link = "banned";
    else if (hasStatus(problem, 503)) this.link = "unavailable";
    else this.link = this.#refusals >= TRIES_UNTIL_REFUSED ? "refused" : "lost";
    if (this.link === "banned") this.#socket.close();
    this.changed.emit();
  }

  /**
   * A page cannot see why a socket was refused or closed, so it asks. Returns the error that it meets, if any.
   * @returns {Promise<unknown>}
   */
  async #findProblem() {
    const hadPlayer = this.playerId !== null;
    try {
      const { player } = await this.#connection.fetchVisitor();
      if (hadPlayer && !player) this.#end("player");
      else await this.#connection.fetchWorld();
      return null;
    } catch (error) {
      if (!(error instanceof UnreachableError) && hasStatus(error, 404)) this.#end("planet");
      return error;
    }
  }

  /** @param {"season" | "planet" | "player"} what */
  #end(what) {
    this.#socket.close();
    this.moves.end(what);
    this.ended.emit(what);
  }

  async #loadCountries() {
    const rows = await this.#connection.fetchCountries().catch(() => null);
    const hadRows = this.countries.all.length === this.countries.atlas.length;
    const cleared = this.countries.merge(rows ?? []);
    if (hadRows && cleared.length) this.justCleared.emit(cleared);
    if (!rows) setTimeout(() => this.link === "live" && this.#loadCountries(), COUNTRIES_RETRY_MS);
    this.changed.emit();
  }

  /** @param {Hello} hello */
  #catchUp({ world, can_play: canPlay, player, player_id: playerId, name, is_guest: isGuest, online, now }) {
    if (world.season !== this.world.season) return this.#end("season");
    if (this.link !== "connecting") this.namesVersion++;
    [this.link, this.#refusals] = ["live", 0];
    if (this.playerId && playerId !== this.playerId) this.#findProblem();
    [this.playerId, this.playerName] = [playerId, name ?? null];
    this.#countOnline(online);
    if (this.isGuest && !canPlay) this.whyNoPlayer = "You are no longer its guest.";
    [this.canPlay, this.isGuest] = [canPlay, isGuest ?? false];
    this.hasCompany ||= name !== undefined;
    this.player.greet(player, now);
    this.#loadCountries();
    this.districts.catchUp();
    this.crews.catchUp();
    this.#sendWatch();
    const hasChanged = world.version !== this.world.version;
    this.world = world;
    if (hasChanged) this.pictures.expire();
    this.moves.resume();
    this.changed.emit();
  }

  /** @param {Tick} tick */
  #advance({ world, changed, level, countries, districts = [], crews, knots, online, names_changed: namesChanged }) {
    if (namesChanged) this.namesVersion++;
    if (namesChanged && this.canPlay) this.hasCompany = true;
    this.#countOnline(online);
    this.world = world;
    this.pictures.expire(tilesOver(this.pictures.keys, changed, level, world));
    this.crews.advance({ crews, knots }); // First, so that what they have cleared is known to be their work.
    this.districts.merge(districts);
    const cleared = this.countries.merge(countries);
    if (cleared.length) this.justCleared.emit(cleared);
    this.changed.emit();
  }

  /** @param {number} online */
  #countOnline(online) {
    this.online = online;
    const { leastMs, msAPlayer } = CROWD_PICTURE_REFETCH;
    if (this.rules.showsPlayers) this.pictures.source.restMs = Math.max(leastMs, online * msAPlayer);
  }

  #sendWatch() {
    this.#socket.send({ type: "watch", chunks: this.#watched.map(tileOf).map(({ x, y }) => [x, y]) }, false);
  }
}
