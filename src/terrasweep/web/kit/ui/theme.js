import { chooseTheme, onThemeChange, theme } from "../paint/themes.js";
import { byId, setAttribute } from "./dom.js";

/** Gives the page its theme, and the buttons that choose one their work. */
export function setUpThemes() {
  const buttons = byId("themes", HTMLElement).querySelectorAll("button");
  function show() {
    document.documentElement.dataset.theme = theme.name;
    for (const button of buttons) setAttribute(button, "aria-pressed", button.value === theme.name);
  }
  for (const button of buttons) button.addEventListener("click", () => chooseTheme(button.value));
  onThemeChange(show);
  show();
}
