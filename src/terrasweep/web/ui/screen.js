/** @param {HTMLElement} element */
export function sizeOf(element) {
  const { width, height } = element.getBoundingClientRect();
  return { width: Math.max(width, 1), height: Math.max(height, 1) };
}

/**
 * Also for a window that moves to a screen of another density, which changes no size in CSS pixels.
 * @param {() => void} listener
 */
export function onScreenChange(listener) {
  addEventListener("resize", listener);
  const watchPixelRatio = () => {
    const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    for (const action of [listener, watchPixelRatio]) query.addEventListener("change", action, { once: true });
  };
  watchPixelRatio();
}

/**
 * A clicked button would keep the focus, and the next Enter or Space would press it again instead of digging.
 * @param {HTMLElement} map
 */
export function keepFocusOn(map) {
  for (const bar of document.querySelectorAll(".hud")) {
    bar.addEventListener("mousedown", (event) => {
      event.preventDefault();
      map.focus();
    });
  }
}
