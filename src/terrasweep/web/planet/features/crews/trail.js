// Lights up the cells that crews have just played, so that their work shows as a wave.

/** @import { Rect } from "../../../kit/grid.js" */
/** @import { Scene } from "../../scene.js" */
import { HIDDEN } from "../../../kit/codes.js";
import { CHUNK, tileOf } from "../../../kit/grid.js";
import { theme } from "../../../kit/paint/themes.js";
import { prefersStillness } from "../../../kit/preferences.js";

export const FADE_MS = 900;
export const STEP_MS = 100;
/** Each stands out from its theme's dug land. */
const GLOWS = { light: "#ff9d2e", dark: "#ffe9a8" };
/** A faster wave is plain to see by itself. */
const MOST_RUNS = 3000;

/** @param {Scene} scene */
export function paintTrail({ planet: { crews, chunks, districts }, camera, renderer }) {
  /** @type {Map<number, Uint8Array>} What the chunks in view held before their last change. */
  const copies = new Map();
  /** @type {{ x: number, y: number, length: number, at: number }[]} Cells side by side, the oldest first. */
  let runs = [];
  let timer = 0;

  renderer.painted.on(({ chunks: inView }) => {
    const wanted = crews.areOut && !prefersStillness() ? inView : [];
    for (const key of copies.keys()) if (!wanted.includes(key)) copies.delete(key);
    for (const key of wanted) {
      const codes = copies.has(key) ? undefined : chunks.get(key)?.codes;
      if (codes) copies.set(key, codes.slice());
    }
  });

  /** @type {(key: number, cells: Rect) => void} */
  function note(key, { left, top, right, bottom }) {
    const [copy, codes, numbers] = [copies.get(key), chunks.get(key)?.codes, districts.numbersIn(key)];
    if (!copy || !codes) return;
    // A whole chunk has been fetched again, and its changes can be of any age.
    if (bottom - top === CHUNK) return copy.set(codes);
    const [tile, at] = [tileOf(key), performance.now()];
    for (let row = top; row < bottom; row++) {
      for (let column = left, index = row * CHUNK + left; column < right; column++, index++) {
        const isFresh = copy[index] === HIDDEN && codes[index] !== HIDDEN;
        copy[index] = codes[index];
        if (!isFresh || runs.length >= MOST_RUNS || !crews.taken.has(numbers?.[index] ?? 0)) continue;
        const [x, y, last] = [tile.x * CHUNK + column, tile.y * CHUNK + row, runs.at(-1)];
        if (last?.at === at && last.y === y && last.x + last.length === x) last.length++;
        else if (camera.shows({ x, y })) runs.push({ x, y, length: 1, at });
      }
    }
  }
  chunks.changed.on(note);

  renderer.layers.push((context, frame) => {
    if (runs.length === 0) return;
    const now = performance.now();
    runs = runs.filter(({ at }) => now - at < FADE_MS);
    context.fillStyle = theme.isDark ? GLOWS.dark : GLOWS.light;
    for (const run of runs) {
      const [left, top, , height] = frame.placeCell(run);
      context.globalAlpha = 0.8 * (1 - (now - run.at) / FADE_MS);
      context.fillRect(left, top, frame.edge(run.x + run.length) - frame.edge(run.x), height);
    }
    context.globalAlpha = 1;
    clearTimeout(timer);
    timer = setTimeout(renderer.repaint, STEP_MS);
  });
}
