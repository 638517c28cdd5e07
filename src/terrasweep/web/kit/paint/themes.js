// How cells look, on the planet and on a classic board. The choice holds for both pages.

import { Emitter } from "../events.js";
import { StoredValue } from "../storage.js";
import { CRATER, NUMBERS } from "./palette.js";

/** @typedef {"classic" | "dark" | "mimes"} ThemeName */
/**
 * @typedef {object} Theme
 * @property {ThemeName} name
 * @property {boolean} isDark
 * @property {string} border
 * @property {string} pole A flag's.
 * @property {string} pressed Laid over a cell.
 * @property {string[]} numbers For 1 to 8.
 */

/** @type {Theme} */
const DAYLIGHT = {
  name: "classic",
  isDark: false,
  border: "#4a2340",
  pole: CRATER,
  pressed: "rgb(236 220 176 / 65%)",
  numbers: NUMBERS,
};

/** @type {Theme[]} */
const THEMES = [
  DAYLIGHT,
  {
    name: "dark",
    isDark: true,
    border: "#e58fc6",
    pole: "#e8edf2",
    pressed: "rgb(30 36 44 / 75%)",
    numbers: ["#74b9ff", "#6fd37a", "#ff7f7f", "#c9a0ff", "#f5b84a", "#5fd8d8", "#f1f5f8", "#a3aeb8"],
  },
  { ...DAYLIGHT, name: "mimes" },
];

/** @type {StoredValue<ThemeName>} */
const kept = new StoredValue("localStorage", "theme");

/** @type {(name: unknown) => Theme} */
const themeCalled = (name) => THEMES.find((known) => known.name === name) ?? DAYLIGHT;

export let theme = themeCalled(kept.read());
export const themeChanged = new Emitter();

/** @param {unknown} name */
export function chooseTheme(name) {
  theme = themeCalled(name);
  kept.write(theme.name);
  themeChanged.emit();
}
