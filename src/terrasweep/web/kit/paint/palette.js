// The colours that canvases are painted in.

// The server paints PNG tiles in these first colours, and a test holds the two lists together.
export const SEA = "#17486e";
export const GRASS = "#6fb453";
export const SAND = "#ecdcb0";
export const TRODDEN = "#c9a46a";
export const FLAG = "#f0402f";
export const DEFUSED = "#4fd6e8";
export const CRATER = "#2a1c18";
export const ROUGH = "#a2a651";
export const DESERT = "#dfa24e";
export const MOUNTAINS = "#8f8b94";
export const ICE = "#c4e1ee";
export const CLEARED = "#b57bee";

export const SPACE = "#0a1826";
export const NIGHT = "#0e1620";
export const FOAM = "#8fd0e8";
export const GOLD = "#ffd23e";
export const SAFE = "#3df08a";
export const WHITE = "#ffffff";
export const BLACK = "#000000";

/** For 1 to 8: the hues that players know, dark enough to read on sand. */
export const NUMBERS = ["#1d4ed8", "#1a7030", "#c4231c", "#4c1d95", "#7f1d1d", "#0b6b73", "#1c1917", "#57534e"];

/** @type {(colour: string) => number[]} */
const channels = (colour) => [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));

/** @type {(from: string, to: string, share: number) => string} */
export function blend(from, to, share) {
  const target = channels(to);
  const mixed = channels(from).map((value, i) => Math.round(value + (target[i] - value) * share));
  return `#${mixed.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}

/**
 * An opaque pixel, as a Uint32Array over image data holds it.
 * @type {(colour: string) => number}
 */
export const toPixel = (colour) => new Uint32Array(Uint8Array.of(...channels(colour), 255).buffer)[0];

/** By terrain, the colour of hidden land where there is no relief. */
export const TURFS = [GRASS, ROUGH, DESERT, MOUNTAINS, ICE];
