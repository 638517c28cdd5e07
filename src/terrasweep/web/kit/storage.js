// What the browser keeps for the page, and how that is forgotten.

const PREFIX = "terrasweep/1/";

/** @typedef {"localStorage" | "sessionStorage"} Store For good, or for this tab. */

/** @type {Record<Store, string[]>} The endings of the keys that are forgotten, which a closing page must not write. */
const forgotten = { localStorage: [], sessionStorage: [] };

/** @type {(storage: Store, key: string) => boolean} */
const isForgotten = (storage, key) => key.startsWith(PREFIX) && forgotten[storage].some((end) => key.endsWith(end));

/** @type {(storage: Store, ending?: string) => void} Removes the keys with that ending, or all that are ours. */
export function forget(storage, ending = "") {
  forgotten[storage].push(ending);
  try {
    for (const key of Object.keys(globalThis[storage])) {
      if (isForgotten(storage, key)) globalThis[storage].removeItem(key);
    }
  } catch {}
}

/** @param {string} id */
export function forgetWorld(id) {
  forget("localStorage", `/${id}`);
  forget("sessionStorage", `/${id}`);
}

/** @type {(storage: Store, folder: string) => string[]} The rest of each name that begins with `folder`. */
export function storedNames(storage, folder) {
  const start = PREFIX + folder;
  try {
    return Object.keys(globalThis[storage]).flatMap((key) => (key.startsWith(start) ? key.slice(start.length) : []));
  } catch {
    return [];
  }
}

/**
 * A small value that the browser keeps. Blocked or full storage only forgets it.
 * @template T
 */
export class StoredValue {
  /**
   * @param {Store} storage
   * @param {string} name
   */
  constructor(storage, name) {
    this.storage = storage;
    this.key = PREFIX + name;
  }

  /** @returns {T | null} */
  read() {
    try {
      return JSON.parse(globalThis[this.storage].getItem(this.key) ?? "null");
    } catch {
      return null;
    }
  }

  /**
   * Returns whether the value is kept.
   * @param {T} value
   */
  write(value) {
    if (isForgotten(this.storage, this.key)) return false;
    try {
      globalThis[this.storage].setItem(this.key, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  }

  remove() {
    try {
      globalThis[this.storage].removeItem(this.key);
    } catch {}
  }

  /**
   * Carries a value over a reload: returns the one that the last page left, and leaves the next page its own.
   * @param {() => T} current
   */
  handOver(current) {
    addEventListener("pagehide", () => this.write(current()));
    return this.read();
  }
}
