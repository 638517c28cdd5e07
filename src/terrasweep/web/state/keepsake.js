/**
 * A small value that the browser keeps. Nothing depends on one, so blocked or full storage only forgets it.
 * @template T
 */
export class Keepsake {
  /**
   * @param {"localStorage" | "sessionStorage"} storage For good, or for this tab.
   * @param {string} name
   */
  constructor(storage, name) {
    this.storage = storage;
    this.key = `terrasweep/1/${name}`;
  }

  /** @returns {T | null} */
  read() {
    try {
      return JSON.parse(globalThis[this.storage].getItem(this.key) ?? "null");
    } catch {
      return null;
    }
  }

  /** @param {T} value */
  write(value) {
    try {
      globalThis[this.storage].setItem(this.key, JSON.stringify(value));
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
