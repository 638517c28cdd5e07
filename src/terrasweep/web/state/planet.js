/** @import { Point } from "../core/grid.js" */
/** @import { Balance, Outline, World } from "../net/api.js" */
/** @import { Answer, Hello, LiveEvent, Tick } from "../net/live.js" */
/** @import { Country } from "./countries.js" */
import { FLAGGED, HIDDEN, isCovered } from "../core/codes.js";
import { tileKey, tileOf, topLevel } from "../core/grid.js";
import { fetchCountries, fetchWorld, NotFoundError } from "../net/api.js";
import { Live } from "../net/live.js";
import { tileFetcher } from "../net/tiles.js";
import { LiveCache } from "./cache.js";
import { ChunkStore } from "./chunks.js";
import { Countries } from "./countries.js";
import { Keepsake } from "./keepsake.js";
import { Player } from "./player.js";

/** @typedef {"defuse" | "drop" | "pulse" | "insight" | "sweep" | "shield"} Tool */
/** @typedef {"reveal" | "flag" | "chord" | Tool} Op */
/** @typedef {{ op: Op, cell: Point, madeAt: number }} Move */

const SPARE_PICTURES = 160;
const PICTURE_REFETCH_MS = 60;
const COUNTRIES_RETRY_MS = 2000;
const MOST_WATCHED_CHUNKS = 64;
const MOST_UNANSWERED_MOVES = 200;
/** Well within the ten minutes for which the server remembers a move's id. */
const RESEND_WITHIN_MS = 5 * 60_000;

/** The page's copy of a world. Moves go up from here, and only the server's word changes it. */
export class Planet {
  /** @type {"connecting" | "live" | "lost" | "gone"} */
  link = "connecting";
  canPlay = true;
  onStatus = () => {};
  onPicture = () => {};
  /** @type {(move: Move, answer: Answer) => void} */
  onAnswer = () => {};
  /** @type {(countries: Country[]) => void} Told of those that are cleared as the page watches. */
  onTriumph = () => {};
  /** @type {(sentence: string) => void} */
  onRefusal = () => {};

  /** @type {Map<string, Move>} */
  #unanswered;
  #moveIdPrefix = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
  #movesMade = 0;
  /** @type {number[]} */
  #watched = [];
  #live;

  /**
   * @param {World} world
   * @param {Balance} balance
   * @param {Outline[]} atlas
   */
  constructor(world, balance, atlas) {
    this.world = world;
    this.balance = balance;
    this.player = new Player(balance);
    this.countries = new Countries(atlas, balance.first_country);
    this.chunks = new ChunkStore(world, tileFetcher("chunk", world.id));
    this.pictures = new LiveCache({
      load: tileFetcher("picture", world.id),
      onArrival: () => this.onPicture(),
      dispose: (picture) => picture.close(),
      spare: SPARE_PICTURES,
      restMs: PICTURE_REFETCH_MS,
    });
    /** @type {Keepsake<[string, Move][]>} */
    const unanswered = new Keepsake("sessionStorage", `moves/${world.id}`);
    this.#unanswered = new Map(unanswered.handOver(() => [...this.#unanswered]));
    this.#live = new Live(world.id, (event) => this.#handle(event));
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
   * A move made while the connection is down is sent when it is back.
   * @param {Op} op
   * @param {Point} cell
   */
  play(op, cell) {
    if (!this.canPlay) return this.onRefusal("This planet belongs to another player, so you can only watch it.");
    if (this.#unanswered.size >= MOST_UNANSWERED_MOVES) return this.onRefusal("Wait for the server to catch up.");
    const id = `${this.#moveIdPrefix}-${this.#movesMade++}`;
    this.#unanswered.set(id, { op, cell, madeAt: Date.now() });
    const code = this.chunks.codeAt(cell.x, cell.y);
    if (op === "flag" && isCovered(code)) {
      this.chunks.predict(cell, code === HIDDEN ? FLAGGED : HIDDEN, id);
    }
    if (this.link === "live") this.#live.send({ type: "move", op, ...cell, id });
  }

  /** @param {LiveEvent} event */
  #handle(event) {
    switch (event.type) {
      case "hello":
        return this.#catchUp(event);
      case "player":
        this.player.update(event.player);
        return this.onStatus();
      case "patch":
        return this.chunks.patch(event.patch);
      case "tick":
        return this.#advance(event);
      case "answer": {
        const move = this.#settle(event.id);
        return move && this.onAnswer(move, event);
      }
      case "error":
        if (event.id) this.#settle(event.id);
        return this.onRefusal(event.error);
      case "lost":
        return this.#lose();
    }
  }

  async #lose() {
    if (this.link !== "gone") this.link = "lost";
    this.onStatus();
    // A page cannot see why a socket was refused.
    const problem = await fetchWorld(this.world.id).catch((error) => error);
    if (problem instanceof NotFoundError && this.link === "lost") this.link = "gone";
    this.onStatus();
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
  #catchUp({ world, can_play: canPlay, player, now }) {
    this.link = "live";
    this.canPlay = canPlay;
    this.player.greet(player, now);
    this.#loadCountries();
    this.#sendWatch();
    if (world.version !== this.world.version) {
      this.chunks.expireAll();
      this.pictures.expire();
    }
    this.world = world;
    for (const [id, { op, cell, madeAt }] of this.#unanswered) {
      if (Date.now() - madeAt < RESEND_WITHIN_MS) {
        this.#live.send({ type: "move", op, ...cell, id });
      } else {
        this.#settle(id);
        this.onRefusal("Moves made more than five minutes ago, while the server was away, were not sent.");
      }
    }
    this.onStatus();
  }

  /** @param {Tick} tick */
  #advance({ world, changed, countries = [] }) {
    this.world = world;
    const chunkKeys = changed.map(([x, y]) => tileKey(0, x, y));
    const tileKeys = new Set(chunkKeys);
    for (let level = topLevel(world); level > 0; level--) {
      for (const [x, y] of changed) tileKeys.add(tileKey(level, x >> level, y >> level));
    }
    this.chunks.expireBefore(chunkKeys, world.version);
    this.pictures.expire(tileKeys);
    const cleared = this.countries.merge(countries);
    if (cleared.length) this.onTriumph(cleared);
    this.onStatus();
  }

  /** @param {string} id */
  #settle(id) {
    const move = this.#unanswered.get(id);
    this.#unanswered.delete(id);
    if (move) this.chunks.settle(move.cell, id);
    return move;
  }

  #sendWatch() {
    this.#live.send({ type: "watch", chunks: this.#watched.map(tileOf).map(({ x, y }) => [x, y]) });
  }
}
