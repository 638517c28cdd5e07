/** @import { Pilot } from "./pilot.js" */

const PAN_PIXELS = 80;

/** @param {Pilot} pilot */
export function listenToKeys(pilot) {
  /** @type {Record<string, (() => void) | undefined>} */
  const actions = {
    ArrowLeft: () => pilot.camera.drag(PAN_PIXELS, 0),
    ArrowRight: () => pilot.camera.drag(-PAN_PIXELS, 0),
    ArrowUp: () => pilot.camera.drag(0, PAN_PIXELS),
    ArrowDown: () => pilot.camera.drag(0, -PAN_PIXELS),
    "+": () => pilot.stepZoom(1),
    "=": () => pilot.stepZoom(1),
    "-": () => pilot.stepZoom(-1),
    Home: () => pilot.flyOut(),
  };
  addEventListener("keydown", (event) => {
    const action = actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    action();
  });
}
