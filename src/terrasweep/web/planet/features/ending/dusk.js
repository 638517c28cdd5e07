// Darkens the map of a timelapse, so that gold shines even on sand.

import { NIGHT } from "../../../kit/paint/palette.js";
import { mix, pixelOf } from "../../../kit/paint/pixels.js";

const DARK = pixelOf(NIGHT);

/** @type {(pixel: number) => number} */
export const landAtDusk = (pixel) => mix(pixel, DARK, 84);

/** @type {(pixel: number) => number} */
export const seaAtDusk = (pixel) => mix(pixel, DARK, 120);
