// Every sound of the game, as notes.

import { MAX_NUMBER } from "../codes.js";

/**
 * @typedef {object} Note
 * @property {OscillatorType | "noise"} wave
 * @property {number} hz For noise, the top of its band.
 * @property {number} [toHz] Where the pitch slides to.
 * @property {number} at Seconds after the sound's start.
 * @property {number} seconds
 * @property {number} gain
 */

const MIDDLE_C = 261.63;
/** In semitones: the numbers climb a pentatonic scale, so that any run of digs is a tune. */
const NUMBER_STEPS = [7, 9, 12, 14, 16, 19, 21, 24];

/** @type {(semitones: number) => number} */
const pitch = (semitones) => MIDDLE_C * 2 ** (semitones / 12);

/** @type {(wave: OscillatorType, steps: number[], gap: number, seconds: number, gain: number, from?: number) => Note[]} */
const run = (wave, steps, gap, seconds, gain, from = 0) =>
  steps.map((step, i) => ({ wave, hz: pitch(step), at: from + i * gap, seconds, gain }));

/** @type {(wave: Note["wave"], hz: number, toHz: number, seconds: number, gain: number) => Note} */
const slide = (wave, hz, toHz, seconds, gain) => ({ wave, hz, toHz, at: 0, seconds, gain });

/** @type {(number: number) => Note[]} For 1 to 8. */
export const numberScore = (number) => run("triangle", [NUMBER_STEPS[number - 1]], 0, 0.16, 0.3);

/** @type {(stars: number) => Note[]} A short tune, and a rising note for each star. */
export const districtScore = (stars) => [
  ...run("triangle", [7, 12, 16], 0.09, 0.22, 0.22),
  ...run("sine", [24, 28, 31].slice(0, stars), 0.2, 0.5, 0.18, 0.4),
];

/** @satisfies {Record<string, Note[]>} */
export const SCORES = {
  flood: [slide("noise", 300, 2600, 0.5, 0.16), slide("sine", pitch(-5), pitch(12), 0.4, 0.24)],
  landing: [slide("sine", pitch(19), pitch(0), 0.22, 0.16), ...run("triangle", [0, 7, 12], 0.06, 0.25, 0.2, 0.2)],
  flag: [slide("square", 520, 780, 0.06, 0.08)],
  unflag: [slide("square", 620, 380, 0.06, 0.07)],
  blast: [slide("sawtooth", 220, 32, 0.7, 0.3), slide("noise", 2400, 90, 0.8, 0.5)],
  deflect: [slide("noise", 1800, 200, 0.3, 0.25), ...run("triangle", [24, 31], 0, 0.6, 0.14)],
  down: run("triangle", [0, -1, -2, -8], 0.22, 0.4, 0.25, 0.6),
  up: run("triangle", [0, 7, 12], 0.08, 0.2, 0.2),
  defuse: [slide("noise", 6000, 3000, 0.04, 0.2), ...run("sine", [19, 12, 24], 0.08, 0.2, 0.2, 0.05)],
  chest: run("square", [16, 19, 24, 28, 31], 0.055, 0.16, 0.07),
  pulse: [...run("sine", [26], 0, 0.9, 0.22), ...run("sine", [26], 0, 0.7, 0.07, 0.35)],
  insight: run("sine", [21, 28], 0.1, 0.45, 0.18),
  sweep: [slide("noise", 400, 5000, 0.9, 0.12), ...run("triangle", [0, 4, 7, 12, 16, 19, 24], 0.11, 0.2, 0.16)],
  shield: [slide("triangle", pitch(-5), pitch(7), 0.5, 0.2), slide("triangle", pitch(2), pitch(14), 0.5, 0.14)],
  refusal: run("square", [-14, -17], 0.08, 0.08, 0.06),
  level: run("square", [12, 16, 19, 24], 0.08, 0.22, 0.07, 0.15),
  dispatch: [slide("sine", pitch(24), pitch(31), 0.12, 0.14), ...run("square", [7, 12, 12], 0.1, 0.09, 0.07, 0.16)],
  untied: [slide("sine", pitch(12), pitch(31), 0.12, 0.16), ...run("triangle", [24, 28, 31], 0.05, 0.3, 0.14, 0.12)],
  province: [...run("square", [7, 12, 16], 0.12, 0.16, 0.08), ...run("triangle", [0, 12, 19], 0, 0.9, 0.14, 0.38)],
  fanfare: [
    ...run("square", [7, 7, 7, 12], 0.13, 0.14, 0.09),
    ...run("square", [16, 12, 16], 0.15, 0.18, 0.09, 0.7),
    ...run("square", [19, 24], 0, 1.3, 0.07, 1.15),
    ...run("triangle", [-12, -5, 0], 0.385, 0.9, 0.25, 0.39),
  ],
};

/** @type {Record<string, Note[] | undefined>} */
const BY_RESULT = {
  flagged: SCORES.flag,
  unflagged: SCORES.unflag,
  wrong_flag: SCORES.refusal,
  exploded: SCORES.blast,
  defused: SCORES.defuse,
  chest: SCORES.chest,
  pulsed: SCORES.pulse,
  safe: SCORES.insight,
  mined: SCORES.insight,
  swept: SCORES.sweep,
  shielded: SCORES.shield,
};

/**
 * The one sound of a move, however many cells it opens. `code` is what its cell shows now.
 * @type {(op: string, answer: { result: string, shielded?: boolean }, code: number) => Note[]}
 */
export function scoreOf(op, { result, shielded }, code) {
  if (result === "revealed" && op === "land") return SCORES.landing;
  if (result === "revealed") return code >= 1 && code <= MAX_NUMBER ? numberScore(code) : SCORES.flood;
  if (result === "exploded" && shielded) return SCORES.deflect;
  if (result === "nothing") return ["reveal", "flag", "chord"].includes(op) ? [] : SCORES.refusal;
  return BY_RESULT[result] ?? [];
}
