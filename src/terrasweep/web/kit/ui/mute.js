// The button that turns the sound off and on.

/** @import { Speaker } from "../sound/speaker.js" */
import { html, setAttribute, setIcon } from "./dom.js";

/** @param {Speaker} speaker */
export function muteButton(speaker) {
  const button = html`<button id="mute" class="button square" type="button" aria-label="Mute" title="Mute (M)"><svg aria-hidden="true"><use/></svg></button>`;
  function show() {
    setAttribute(button, "aria-pressed", speaker.isMuted);
    setIcon(button, speaker.isMuted ? "muted" : "sound");
  }
  button.addEventListener("click", () => {
    speaker.toggleMute();
    show();
  });
  show();
  return button;
}
