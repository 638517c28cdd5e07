// The moves that have no answer yet, in the browser's storage, where they outlast a tab and all tabs share them.
// Each has a key of its own, so that no tab can write over what another has added.

/** @import { Move } from "./moves.js" */
import { StoredValue, storedNames } from "../../kit/storage.js";

/** @typedef {"late" | "season" | "planet" | "player" | "watcher" | "ban"} Reason Why a move was given up. */
/** @typedef {Move & { world: string, player: string | null, givenUp?: Reason }} KeptMove */

const FOLDER = "move/";

/** @type {(id: string) => StoredValue<KeptMove>} */
const stored = (id) => new StoredValue("localStorage", FOLDER + id);

/** @type {(move: any) => boolean} */
const isWhole = (move) =>
  typeof move?.op === "string" && [move.cell?.x, move.cell?.y, move.madeAt].every(Number.isFinite);

export class KeptMoves {
  /** @type {string | null} Whose moves this page makes, once it knows. */
  player = null;
  /** @type {Map<string, KeptMove>} What blocked or full storage would not take. */
  #onlyHere = new Map();

  /** @param {string} world Its name in storage. */
  constructor(world) {
    this.world = world;
    this.#takeOverFromTab();
  }

  /** Whether closing the tab would lose a move. */
  get needsTab() {
    return [...this.#onlyHere.values()].some(({ givenUp }) => !givenUp);
  }

  /** @returns {[id: string, move: KeptMove][]} Those of every world and player that wait, in their order. */
  get waiting() {
    return this.#all.filter(([, { givenUp }]) => !givenUp);
  }

  /** @returns {Reason[]} One for each move that was given up, until the player has taken note. */
  get reasons() {
    return this.#all.flatMap(([, { givenUp }]) => givenUp ?? []);
  }

  /** @returns {Map<string, Move>} The moves that this page is to send. */
  read() {
    /** @type {(move: KeptMove) => boolean} */
    const isOurs = ({ world, player }) => world === this.world && (!player || !this.player || player === this.player);
    return new Map(this.waiting.filter(([, move]) => isOurs(move)));
  }

  /**
   * @param {string} id
   * @param {Move} move
   */
  add(id, move) {
    // The time also gives the order, so it must rise even if the clock does not.
    const madeAt = Math.max(move.madeAt, (this.waiting.at(-1)?.[1].madeAt ?? 0) + 1);
    this.#write(id, { ...move, madeAt, world: this.world, player: this.player });
  }

  /**
   * Changes a move, unless another tab has settled it.
   * @param {string} id
   * @param {Partial<KeptMove>} changes
   */
  update(id, changes) {
    const move = this.#onlyHere.get(id) ?? stored(id).read();
    if (move) this.#write(id, { ...move, ...changes });
  }

  /** @param {string} id */
  remove(id) {
    this.#onlyHere.delete(id);
    stored(id).remove();
  }

  forgetGivenUp() {
    for (const [id, { givenUp }] of this.#all) if (givenUp) this.remove(id);
  }

  get #all() {
    const all = new Map(this.#onlyHere);
    for (const id of storedNames("localStorage", FOLDER)) {
      const move = stored(id).read();
      if (move && isWhole(move)) all.set(id, move);
    }
    return [...all].sort(([, a], [, b]) => a.madeAt - b.madeAt);
  }

  /**
   * @param {string} id
   * @param {KeptMove} move
   */
  #write(id, move) {
    if (stored(id).write(move)) return void this.#onlyHere.delete(id);
    stored(id).remove();
    this.#onlyHere.set(id, move);
  }

  /** The first release kept a list for each tab, which does not say whether a move was sent. */
  #takeOverFromTab() {
    /** @type {StoredValue<[string, Move][]>} */
    const list = new StoredValue("sessionStorage", `moves/${this.world}`);
    const moves = list.read();
    for (const entry of Array.isArray(moves) ? moves : []) {
      if (isWhole(entry?.[1])) this.add(entry[0], { ...entry[1], sentAt: entry[1].madeAt });
    }
    list.remove();
  }
}
