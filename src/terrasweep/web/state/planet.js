/** @import { Point } from "../core/grid.js" */
/** @import { World } from "../net/api.js" */
/** @import { LiveEvent } from "../net/live.js" */
import { FLAGGED, HIDDEN } from "../core/codes.js";
import { tileKey, tileOf, topLevel } from "../core/grid.js";
import { fetchWorld, NotFoundError } from "../net/api.js";
import { Live } from "../net/live.js";
import { tileFetcher } from "../net/tiles.js";
import { LiveCache } from "./cache.js";
import { ChunkStore } from "./chunks.js";
import { Keepsake } from "./keepsake.js";

/** @typedef {"reveal" | "flag" | "chord"} Op */
/** @typedef {{ op: Op, cell: Point, madeAt: number }} Move */

const SPARE_PICTURES = 160;
const PICTURE_REFETCH_MS = 60;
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
  /** @type {(move: Move, result: string) => void} */
  onAnswer = () => {};
  /** @type {(sentence: string) => void} */
  onRefusal = () => {};

  /** @type {Map<string, Move>} */
  #unanswered;
  #moveIdPrefix = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
  #movesMade = 0;
  /** @type {number[]} */
  #watched = [];
  #live;

  /** @param {World} world */
  constructor(world) {
    this.world = world;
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
    if (op === "flag" && (code === HIDDEN || code === FLAGGED)) {
      this.chunks.predict(cell, code === HIDDEN ? FLAGGED : HIDDEN, id);
    }
    if (this.link === "live") this.#live.send({ type: "move", op, ...cell, id });
  }

  /** @param {LiveEvent} event */
  #handle(event) {
    switch (event.type) {
      case "hello":
        return this.#catchUp(event.world, event.can_play);
      case "patch":
        return this.chunks.patch(event.patch);
      case "tick":
        return this.#advance(event.world, event.changed);
      case "answer": {
        const move = this.#settle(event.id);
        return move && this.onAnswer(move, event.result);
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

  /**
   * @param {World} world
   * @param {boolean} canPlay
   */
  #catchUp(world, canPlay) {
    this.link = "live";
    this.canPlay = canPlay;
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

  /**
   * @param {World} world
   * @param {[number, number][]} changed
   */
  #advance(world, changed) {
    this.world = world;
    const chunkKeys = changed.map(([x, y]) => tileKey(0, x, y));
    const tileKeys = new Set(chunkKeys);
    for (let level = topLevel(world); level > 0; level--) {
      for (const [x, y] of changed) tileKeys.add(tileKey(level, x >> level, y >> level));
    }
    this.chunks.expireBefore(chunkKeys, world.version);
    this.pictures.expire(tileKeys);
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
