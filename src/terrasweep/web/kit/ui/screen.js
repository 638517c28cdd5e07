// The window's size and focus, as a canvas needs them.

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
 * @param {string} bars A selector for what holds the buttons.
 */
export function keepFocusOn(map, bars) {
  for (const bar of document.querySelectorAll(bars)) {
    bar.addEventListener("mousedown", (event) => {
      event.preventDefault();
      map.focus({ preventScroll: true });
    });
  }
}
