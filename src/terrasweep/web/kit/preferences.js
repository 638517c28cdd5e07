// What the browser says about the player and their device.

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

export const hasFingers = () => matchMedia("(pointer: coarse)").matches;
