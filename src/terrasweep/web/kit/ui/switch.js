// The links between the games. Each page marks its own with `aria-current`.

import { html } from "./dom.js";

export const gameSwitch = () => html`
  <div id="worlds" class="panel segments" role="navigation" aria-label="Worlds">
    <a id="go-home" href="/"><span><span class="wordy">My </span>planet</span></a>
    <a id="go-shared" href="/?world=earth"><span>Shared<span class="wordy"> Earth</span></span></a>
    <a id="go-classic" href="/classic">Classic</a>
    <a id="go-daily" href="/daily">Daily</a>
  </div>`;
