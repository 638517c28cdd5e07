// Events that any number of listeners can hear.

/**
 * Something that happens, such as `planet.answered`. An event is a field of what it tells about, so the type checker
 * knows its name and its arguments.
 * @template {unknown[]} [Args=[]] What listeners are given.
 */
export class Emitter {
  /** @type {((...args: Args) => void)[]} */
  #listeners = [];

  /** @param {(...args: Args) => void} listener Called at each `emit`, after those that were added before it. */
  on(listener) {
    this.#listeners.push(listener);
  }

  /** @param {Args} args */
  emit(...args) {
    for (const listener of this.#listeners) listener(...args);
  }
}
