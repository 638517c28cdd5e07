export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

export const hasFingers = () => matchMedia("(pointer: coarse)").matches;
