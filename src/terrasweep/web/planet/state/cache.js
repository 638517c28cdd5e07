// Loads the tiles that are wanted, cancels what has scrolled away, and keeps an outdated one until the new one is here.

const LOADS_AT_ONCE = 6;
const RETRY_MS = 1500;
/** The more keys rest, the longer each does, which holds a flood to about 100 loads a second. */
const REST_MS_A_KEY = 10;

/**
 * @template T
 * @typedef {object} Source
 * @property {(key: number, signal: AbortSignal) => Promise<T>} load An error with `retryMs` holds up all loads.
 * @property {(key: number) => void} onArrival
 * @property {(value: T) => void} [dispose]
 * @property {number} spare How many values to keep beyond the wanted ones.
 * @property {number} restMs The least time between two loads of a key.
 */

/**
 * @template T
 * @typedef {{ value?: T, isStale: boolean, isResting: boolean, loading?: AbortController }} Entry
 */

/** @template T */
export class LiveCache {
  /** @type {Map<number, Entry<T>>} The least recently wanted comes first. */
  #entries = new Map();
  /** @type {Set<number>} */
  #wanted = new Set();
  /** @type {number[]} */
  #asked = [];
  #loads = 0;
  #resting = 0;
  #holdUps = 0;

  /** @param {Source<T>} source */
  constructor(source) {
    this.source = source;
  }

  get keys() {
    return [...this.#entries.keys()];
  }

  /** @param {number} key */
  get(key) {
    return this.#entries.get(key)?.value;
  }

  /**
   * @param {number[]} keys The most urgent first.
   * @param {(key: number, value: T) => boolean} [isUseless] Says which other values not to keep even as spares.
   */
  want(keys, isUseless) {
    // Most frames want what the last one did.
    if (!isUseless && keys.length === this.#asked.length && keys.every((key, i) => key === this.#asked[i])) return;
    this.#asked = keys;
    const before = this.#wanted;
    this.#wanted = new Set(keys);
    for (const key of before) {
      if (this.#wanted.has(key)) continue;
      this.#entries.get(key)?.loading?.abort();
      // An entry that never got its value would take the place of one that did.
      if (this.get(key) === undefined) this.#entries.delete(key);
    }
    for (const key of this.#wanted) {
      const entry = this.#entries.get(key) ?? { isStale: true, isResting: false };
      this.#entries.delete(key);
      this.#entries.set(key, entry);
    }
    for (const [key, { value }] of isUseless ? this.#entries : []) {
      if (value && !this.#wanted.has(key) && isUseless?.(key, value)) this.#drop(key);
    }
    for (const key of this.#entries.keys()) {
      if (this.#entries.size <= this.#wanted.size + this.source.spare) break;
      this.#drop(key);
    }
    this.#loadMore();
  }

  /** @param {Iterable<number>} keys Those that the server has newer values of. */
  expire(keys = this.#entries.keys()) {
    for (const key of keys) {
      const entry = this.#entries.get(key);
      if (entry) entry.isStale = true;
    }
    this.#loadMore();
  }

  /** @param {number} key */
  #drop(key) {
    const value = this.get(key);
    if (value) this.source.dispose?.(value);
    this.#entries.delete(key);
  }

  #loadMore() {
    for (const key of this.#wanted) {
      if (this.#loads === LOADS_AT_ONCE || this.#holdUps) return;
      const entry = this.#entries.get(key);
      if (entry?.isStale && !entry.loading && !entry.isResting) this.#load(key, entry);
    }
  }

  /**
   * @param {number} key
   * @param {Entry<T>} entry
   */
  async #load(key, entry) {
    entry.loading = new AbortController();
    const { signal } = entry.loading;
    entry.isStale = false;
    this.#loads++;
    const value = await this.source.load(key, signal).catch((error) => {
      if (error?.retryMs) this.#holdUp(error.retryMs);
      return undefined;
    });
    this.#loads--;
    entry.loading = undefined;
    if (value === undefined) {
      entry.isStale = true;
      if (!signal.aborted) this.#rest(entry, RETRY_MS);
    } else if (this.#entries.get(key) === entry) {
      if (entry.value) this.source.dispose?.(entry.value);
      entry.value = value;
      this.#rest(entry, Math.max(this.source.restMs, this.#resting * REST_MS_A_KEY));
      this.source.onArrival(key);
    } else {
      this.source.dispose?.(value);
    }
    this.#loadMore();
  }

  /**
   * @param {Entry<T>} entry
   * @param {number} milliseconds
   */
  #rest(entry, milliseconds) {
    entry.isResting = true;
    this.#resting++;
    setTimeout(() => {
      this.#resting--;
      entry.isResting = false;
      this.#loadMore();
    }, milliseconds);
  }

  /** @param {number} milliseconds */
  #holdUp(milliseconds) {
    this.#holdUps++;
    setTimeout(() => {
      this.#holdUps--;
      this.#loadMore();
    }, milliseconds);
  }
}
