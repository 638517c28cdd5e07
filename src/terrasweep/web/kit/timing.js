// Holds back work that is asked for too often, and spreads retries out.

/**
 * A function that runs `work` at once, then at most once an interval, and always after the last call.
 * @param {() => void} work
 * @param {number} milliseconds
 */
export function throttle(work, milliseconds) {
  let resting = false;
  let asked = false;
  return function ask() {
    asked = resting;
    if (resting) return;
    resting = true;
    setTimeout(() => {
      resting = false;
      if (asked) ask();
    }, milliseconds);
    work();
  };
}

/**
 * A function that runs `work` at the first of a burst of calls, and again once a whole interval has passed with none.
 * @param {() => void} work
 * @param {number} milliseconds
 */
export function atStartAndRest(work, milliseconds) {
  let calls = 0;
  /** @param {number} callsBefore */
  function watch(callsBefore) {
    setTimeout(() => {
      if (calls > callsBefore) return watch(calls);
      calls = 0;
      if (callsBefore > 1) work();
    }, milliseconds);
  }
  return () => {
    if (++calls > 1) return;
    watch(calls);
    work();
  };
}

/** @type {(work: () => void) => () => void} A function that runs `work` at the next frame, however often it is called. */
export function onceAFrame(work) {
  let asked = false;
  return () => {
    if (asked) return;
    asked = true;
    requestAnimationFrame(() => {
      asked = false;
      work();
    });
  };
}

/**
 * A function that runs `work` at its first call, and then only if one of the values that `read` gives has changed.
 * @type {(read: () => unknown[], work: () => void) => () => void}
 */
export function whenChanged(read, work) {
  /** @type {unknown[] | undefined} */
  let last;
  return () => {
    const values = read();
    if (last?.every((value, i) => value === values[i])) return;
    last = values;
    work();
  };
}

/** @type {(wait: number) => number} Up to half as long again, so that a server does not meet all its pages at once. */
export const jittered = (wait) => wait * (1 + Math.random() / 2);
