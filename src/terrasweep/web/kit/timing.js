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

/** @type {(wait: number) => number} Up to half as long again, so that a server does not meet all its pages at once. */
export const jittered = (wait) => wait * (1 + Math.random() / 2);
