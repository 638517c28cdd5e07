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
