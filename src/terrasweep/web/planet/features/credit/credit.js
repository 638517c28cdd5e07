// Names a map that is not Earth, and keeps its source's credit in sight, as some licences require.

/** @import { Scene } from "../../scene.js" */
import { html, partOf, setText } from "../../../kit/ui/dom.js";
import { addTo } from "../../shell.js";

/** @param {Scene} scene */
export function mount({ planet }) {
  const { title, credit } = planet.geography.own ?? {};
  if (title) {
    document.title = `${title} · Terrasweep`;
    setText(partOf(document.body, "#menu-title"), title);
  }
  const line = [title, credit].filter(Boolean).join(" · ");
  if (line) setText(addTo("bottom-left", html`<p id="credit" class="panel"></p>`, 9), line);
}
