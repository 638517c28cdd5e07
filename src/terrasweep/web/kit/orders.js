// Gives orders to a worker, and waits for each one's result.

/** @typedef {{ id: number, result?: any, retryMs?: number }} Reply Without a result, the order failed. */

let ordersMade = 0;

export class Orders {
  /** @type {Worker | null} */
  #worker = null;
  /** @type {Map<number, (reply: Omit<Reply, "id">) => void>} */
  #waiting = new Map();

  /** @param {URL} script */
  constructor(script) {
    this.script = script;
  }

  /** Returns the worker, which is started if there is none. */
  start() {
    if (this.#worker) return this.#worker;
    const worker = new Worker(this.script, { type: "module" });
    worker.onmessage = (/** @type {MessageEvent<Reply>} */ { data }) => {
      this.#waiting.get(data.id)?.(data);
      this.#waiting.delete(data.id);
    };
    // Its script may not have loaded. The orders fail, and their retries start another.
    worker.onerror = () => {
      worker.terminate();
      this.#worker = null;
      for (const reply of this.#waiting.values()) reply({});
      this.#waiting.clear();
    };
    this.#worker = worker;
    return worker;
  }

  /**
   * @param {object} order It is sent with an `id`.
   * @param {AbortSignal} [signal] Sends `{ cancel: id }` when it aborts.
   * @returns {Promise<any>}
   */
  give(order, signal) {
    return new Promise((resolve, reject) => {
      const id = ordersMade++;
      this.#waiting.set(id, ({ result, retryMs }) => {
        if (result === undefined) reject(Object.assign(new Error("The worker could not fill an order."), { retryMs }));
        else resolve(result);
      });
      if (signal) signal.onabort = () => this.#worker?.postMessage({ cancel: id });
      this.start().postMessage({ ...order, id });
    });
  }
}
