// The sheet that says how to play. Its numbers come from the balance table.

/** @import { Scene } from "../../scene.js" */
import { formatDensity } from "../../../kit/formats.js";
import { holdChooser } from "../../../kit/input/hold.js";
import { TURFS } from "../../../kit/paint/palette.js";
import { addSheet, html, partOf, setIcon } from "../../../kit/ui/dom.js";
import { themeChooser } from "../../../kit/ui/theme.js";
import { say } from "../../../kit/words.js";
import { TOOLS } from "../../input/toolbox.js";
import { addTo, setTexts } from "../../shell.js";

const markup = () => html`
  <dialog id="help" aria-labelledby="help-title">
    <header><h2 id="help-title">How to play</h2></header>
    <div class="body" tabindex="0">
      <section>
        <p>
          A number counts the mines in the eight cells around it. Open every safe cell of a <span id="help-area"></span> to clear it.
          A blast costs one of your <span id="help-hit-points"></span> hit points, and with none left you are down for
          <span id="help-down-seconds"></span> seconds. Where a small pocket leaves you only a guess, the guess is free.
        </p>
        <p class="with-districts">
          <strong>Districts</strong> cover all the land, and one with a town takes a few minutes. Your first dig in each is safe.
          They add up to provinces, countries and the Earth. <span class="with-towns">Search for any town to go to its district.</span>
        </p>
        <p class="with-stars">
          <strong>Stars:</strong> one for clearing a district, one for playing it all yourself, with no Sweep, and one for no blast.
        </p>
        <p class="with-crews">
          <strong>Crews</strong> play the obvious moves wherever you send them, and bank work while you are away.
          Where they are stuck they leave a pink <strong>knot</strong> for you to untie. Their cells pay no XP, and your levels make them better.
        </p>
        <p class="judged-flags">
          <strong>On the shared Earth</strong> your first dig lands on safe ground nearby, and you start with no kit.
          A flag is judged at once: on a mine it stays for good, and on a safe cell it costs a hit point.
          Digging earns far more XP than flags do, and flags in a cleared country earn none.
          <span class="with-districts">Whoever opens most of a district holds it, for their team: see Teams, in the menu.</span>
        </p>
        <table>
          <thead><tr><td></td><th scope="col" class="mouse">Mouse</th><th scope="col" class="touch">Touch</th><th scope="col">Keys</th></tr></thead>
          <tbody>
            <tr><th scope="row">Dig, open a chest</th><td class="mouse">Click</td><td class="touch">Tap</td><td><kbd>Enter</kbd> <kbd>Space</kbd></td></tr>
            <tr><th scope="row">Flag</th><td class="mouse">Right click</td><td class="touch">Hold</td><td><kbd>F</kbd></td></tr>
            <tr><th scope="row">Flag mode</th><td class="mouse">Flag button</td><td class="touch">Flag button</td><td><kbd>T</kbd></td></tr>
            <tr><th scope="row">Open around a number</th><td class="mouse">Click it</td><td class="touch">Double tap it</td><td><kbd>Enter</kbd></td></tr>
            <tr><th scope="row">Move</th><td class="mouse">Drag</td><td class="touch">Drag</td><td><kbd>←</kbd> <kbd>↑</kbd> <kbd>↓</kbd> <kbd>→</kbd></td></tr>
            <tr><th scope="row">Zoom</th><td class="mouse">Wheel</td><td class="touch">Pinch</td><td><kbd>+</kbd> <kbd>−</kbd></td></tr>
            <tr><th scope="row">Search, countries</th><td class="mouse">Magnifier</td><td class="touch">Magnifier</td><td><kbd>/</kbd> <kbd>C</kbd></td></tr>
            <tr class="with-districts"><th scope="row">Progress</th><td class="mouse">Top bar</td><td class="touch">Top bar</td><td><kbd>G</kbd></td></tr>
            <tr><th scope="row">What is left, or next</th><td class="mouse">Target button</td><td class="touch">Target button</td><td><kbd>N</kbd></td></tr>
            <tr class="with-crews"><th scope="row">Send or stop crews</th><td class="mouse">Send button</td><td class="touch">Send button</td><td><kbd>S</kbd></td></tr>
            <tr class="with-crews"><th scope="row">Watch the crews</th><td class="mouse">Their bar</td><td class="touch">Their bar</td><td><kbd>W</kbd></td></tr>
            <tr class="with-crews"><th scope="row">Next knot</th><td class="mouse">Knot button</td><td class="touch">Knot button</td><td><kbd>K</kbd></td></tr>
            <tr><th scope="row">Back to my digging</th><td class="mouse">Pin button</td><td class="touch">Pin button</td><td><kbd>B</kbd></td></tr>
            <tr><th scope="row">Whole Earth</th><td class="mouse">Globe button</td><td class="touch">Globe button</td><td><kbd>Home</kbd></td></tr>
            <tr class="with-others"><th scope="row">Go to the action</th><td class="mouse">Bolt button</td><td class="touch">Bolt button</td><td><kbd>A</kbd></td></tr>
            <tr class="with-others"><th scope="row">Leaders</th><td class="mouse">Trophy button</td><td class="touch">Trophy button</td><td><kbd>L</kbd></td></tr>
            <tr><th scope="row">Mute</th><td class="mouse">Speaker</td><td class="touch">Speaker</td><td><kbd>M</kbd></td></tr>
            <tr><th scope="row">Cell cursor on, off</th><td class="mouse"></td><td class="touch"></td><td><kbd>Enter</kbd> <kbd>Esc</kbd></td></tr>
            <tr><th scope="row">Move it eight cells</th><td class="mouse"></td><td class="touch"></td><td><kbd>Shift</kbd> <kbd>→</kbd></td></tr>
            <tr><th scope="row">Speak its neighbours</th><td class="mouse"></td><td class="touch"></td><td><kbd>R</kbd></td></tr>
          </tbody>
        </table>
      </section>
      <section class="more">
        <h3>Tools and skills</h3>
        <p>Press a button and then a cell, or point at a cell and press the key.</p>
        <ul id="help-tools"></ul>
        <h3>Terrain</h3>
        <p>Harder ground pays more XP.</p>
        <ul id="help-terrains"></ul>
      </section>
    </div>
    <footer>
      <span id="earth-credit">
        Made with <a href="https://www.naturalearthdata.com" target="_blank" rel="noreferrer">Natural Earth</a>.
      </span>
      <span id="towns-credit">
        Towns from <a href="https://www.geonames.org" target="_blank" rel="noreferrer">GeoNames</a>, adapted under
        <a href="https://creativecommons.org/licenses/by/4.0/" target="_blank" rel="noreferrer">CC BY 4.0</a>.
      </span>
      <span id="relief-credit">
        Relief by <a href="https://www.shadedrelief.com" target="_blank" rel="noreferrer">Tom Patterson</a>.
      </span>
    </footer>
  </dialog>`;

/** @param {Scene} scene */
export function mount({ planet, rules, toolbox, bindKeys }) {
  const { balance, density: evenDensity, countries, districts, geography } = planet;
  const dialog = addSheet(markup());
  partOf(dialog, ".more").prepend(themeChooser(), holdChooser());
  const applies = {
    ".judged-flags": rules.judgesFlags,
    ".with-others": rules.showsPlayers,
    ".with-districts": districts.exist,
    ".with-stars": districts.exist && !rules.hasSecretMines,
    ".with-towns": geography.has_towns,
    "#earth-credit": !geography.own?.has_regions || geography.relief,
    "#towns-credit": geography.has_towns || (districts.exist && !geography.own),
    "#relief-credit": geography.relief,
  };
  for (const [selector, isShown] of Object.entries(applies)) {
    for (const part of dialog.querySelectorAll(selector)) part.toggleAttribute("hidden", !isShown);
  }
  setTexts(dialog, { "#help-area": districts.exist ? "district" : say`country` });
  setTexts(dialog, { "#help-hit-points": `${balance.hit_points}`, "#help-down-seconds": `${balance.down_seconds}` });
  for (const { tool, key } of toolbox.tools) {
    const row = html`<li><svg aria-hidden="true"><use/></svg><div><strong></strong> <kbd></kbd> <small></small><p></p></div></li>`;
    const skill = balance.skills[tool];
    const terms = skill ? `Level ${skill.level} · every ${skill.cooldown_seconds} s` : "";
    setIcon(row, tool);
    setTexts(row, { strong: TOOLS[tool].name, kbd: key.toUpperCase(), small: terms, p: TOOLS[tool].does });
    partOf(dialog, "#help-tools").append(row);
  }
  balance.terrains.slice(0, countries.atlas.length ? undefined : 1).forEach(({ name, density }, terrain) => {
    const row = html`<li><strong></strong><small></small></li>`;
    row.style.setProperty("--turf", TURFS[terrain]);
    setTexts(row, { strong: name, small: formatDensity(evenDensity ?? density) });
    partOf(dialog, "#help-terrains").append(row);
  });

  const button = html`<button id="open-help" class="button square" type="button" aria-label="Help" title="Help and settings (?)"><svg aria-hidden="true"><use href="/page/icons.svg#help"/></svg></button>`;
  function open() {
    const hasCrews = planet.canPlay && planet.crews.report.count > 0;
    for (const part of dialog.querySelectorAll(".with-crews")) part.toggleAttribute("hidden", !hasCrews);
    dialog.showModal();
  }
  addTo("top-right", button, 2).addEventListener("click", open);
  bindKeys({ h: open, "?": open });
}
