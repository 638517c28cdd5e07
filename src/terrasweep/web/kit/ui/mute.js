/** @import { Speaker } from "../sound/speaker.js" */
import { byId, setAttribute, setIcon } from "./dom.js";

/**
 * Returns what toggles it.
 * @param {Speaker} speaker
 */
export function setUpMuteButton(speaker) {
  const button = byId("mute", HTMLButtonElement);
  function show() {
    setAttribute(button, "aria-pressed", speaker.isMuted);
    setIcon(button, speaker.isMuted ? "muted" : "sound");
  }
  function toggle() {
    speaker.toggleMute();
    show();
  }
  button.addEventListener("click", toggle);
  show();
  return toggle;
}
