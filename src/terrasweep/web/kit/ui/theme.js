// The page's theme, and the buttons that choose it.

import { chooseTheme, theme, themeChanged } from "../paint/themes.js";
import { html, setAttribute } from "./dom.js";

/** @param {() => void} show Runs now, and after each change of theme. */
function follow(show) {
  themeChanged.on(show);
  show();
}

/** Names the theme on the root element, for the style sheets. */
export const applyTheme = () => follow(() => setAttribute(document.documentElement, "data-theme", theme.name));

/** A section for a dialog. */
export function themeChooser() {
  const section = html`
    <section>
      <h3 id="themes-title">Theme</h3>
      <div id="themes" class="segments" role="group" aria-labelledby="themes-title">
        <button type="button" value="classic">Classic</button>
        <button type="button" value="dark">Dark</button>
        <button type="button" value="mimes">Mimes</button>
      </div>
    </section>`;
  for (const button of section.querySelectorAll("button")) {
    button.addEventListener("click", () => chooseTheme(button.value));
    follow(() => setAttribute(button, "aria-pressed", button.value === theme.name));
  }
  return section;
}
