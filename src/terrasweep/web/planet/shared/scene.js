// Adds to a scene what the shared Earth's features have in common: who the player is, a panel and a sheet.

/** @import { Scene } from "../scene.js" */
import { html } from "../../kit/ui/dom.js";
import { addTo } from "../shell.js";
import { Me } from "./me.js";
import { SeasonSheet } from "./sheet.js";

/** @typedef {ReturnType<typeof extendScene>} SharedScene */

/** @param {Scene} scene */
export function extendScene(scene) {
  addTo("right", html`<section id="crowd" class="panel" aria-label="Other players" data-slot="crowd"></section>`);
  return { ...scene, me: new Me(scene.planet), sheet: new SeasonSheet(`Season ${scene.planet.world.season}`) };
}
