/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`The page has no ${kind.name} called ${id}.`);
  return element;
}

/**
 * Shows text as text. A paragraph is hidden while it has none.
 * @type {(id: string, text: string) => void}
 */
export function setText(id, text) {
  const element = byId(id, HTMLElement);
  if (element.textContent !== text) element.textContent = text;
}

/** @type {(id: string, action: () => void) => void} */
export const onClick = (id, action) => byId(id, HTMLElement).addEventListener("click", action);

/** @type {(error: unknown) => string} */
export const sentenceOf = (error) => (error instanceof Error ? error.message : String(error));

export const formatCount = new Intl.NumberFormat("en").format;

/** @type {(density: number) => string} */
export const formatDensity = (density) => `${Number((density * 100).toFixed(2))}% mines`;
