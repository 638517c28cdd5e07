// Colours as an Int32Array over image data holds them: red in the low byte, and alpha in the high one.

export const OPAQUE = 0xff << 24;

/** @type {(colour: string) => number} From `#rrggbb`, with no alpha. */
export function pixelOf(colour) {
  const value = Number.parseInt(colour.slice(1), 16);
  return (value >> 16) | (value & 0xff00) | ((value & 0xff) << 16);
}

/** @type {(pixel: number) => string} */
export const colourOf = (pixel) => `rgb(${pixel & 0xff} ${(pixel >> 8) & 0xff} ${(pixel >> 16) & 0xff})`;

/**
 * An opaque blend, which ignores both alphas. Red and blue have room to share one multiplication.
 * @type {(from: number, to: number, share: number) => number} `share` is a whole number out of 256.
 */
export function mix(from, to, share) {
  const redAndBlue = (Math.imul(from & 0xff00ff, 256 - share) + Math.imul(to & 0xff00ff, share)) >>> 8;
  const green = ((from & 0xff00) * (256 - share) + (to & 0xff00) * share) >>> 8;
  return OPAQUE | (redAndBlue & 0xff00ff) | (green & 0xff00);
}

/** @type {(pixel: number) => number} From 0 to 255. */
export const lightOf = (pixel) =>
  (77 * (pixel & 0xff) + 150 * ((pixel >> 8) & 0xff) + 29 * ((pixel >> 16) & 0xff)) >> 8;

/** @type {(x: number, y: number) => number} From 0 to 255, in no pattern, and always the same for one place. */
export function noiseAt(x, y) {
  const mixed = Math.imul(x, 0x9e3779b1) ^ Math.imul(y, 0x85ebca6b);
  return Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) >>> 24;
}

/** @type {(stops: Record<number, string>) => Int32Array} 256 colours, through those given for some of the places. */
export function ramp(stops) {
  const places = Object.keys(stops).map(Number);
  return Int32Array.from({ length: 256 }, (_, place) => {
    const from = places.findLast((stop) => stop <= place) ?? places[0];
    const to = places.find((stop) => stop > place) ?? from;
    return mix(
      pixelOf(stops[from]),
      pixelOf(stops[to]),
      to > from ? Math.round((256 * (place - from)) / (to - from)) : 0,
    );
  });
}
