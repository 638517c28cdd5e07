// Orders drawings from the worker in `print-worker.js`.

/** @import { Jobs } from "./print-worker.js" */

/** @type {Worker | null} */
let worker = null;
/** @type {Map<string, (reply: { done?: { result: any }, retryMs?: number }) => void>} */
const waiting = new Map();
let ordersMade = 0;

function startWorker() {
  const started = new Worker(new URL("./print-worker.js", import.meta.url), { type: "module" });
  started.onmessage = ({ data }) => {
    waiting.get(data.id)?.(data);
    waiting.delete(data.id);
  };
  // Its script may not have loaded. The orders fail, and their retries start another.
  started.onerror = () => {
    started.terminate();
    worker = null;
    for (const reply of waiting.values()) reply({});
    waiting.clear();
  };
  return started;
}

/** @type {<Job extends keyof Jobs>(job: Job, address: string, order: Jobs[Job][0]) => Promise<Jobs[Job][1]>} */
export const orderFromWorker = (job, address, order) =>
  new Promise((resolve, reject) => {
    const id = `${job} ${ordersMade++}`;
    waiting.set(id, ({ done, retryMs }) =>
      done ? resolve(done.result) : reject(Object.assign(new Error("The drawing did not arrive."), { retryMs })),
    );
    worker ??= startWorker();
    worker.postMessage({ id, job, address, order });
  });
