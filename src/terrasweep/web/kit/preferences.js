// What the browser says about the player and their device.

/** @type {(query: string) => () => boolean} The query is parsed once, and its answer stays current. */
function asking(query) {
  /** @type {MediaQueryList | undefined} */
  let answer;
  return () => {
    answer ??= matchMedia(query);
    return answer.matches;
  };
}

export const prefersStillness = asking("(prefers-reduced-motion: reduce)");

export const hasFingers = asking("(pointer: coarse)");
