// Builds, finds and fills the page's elements.

import { rewordMarkup } from "../words.js";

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
 * @type {(target: string | Element, text: string) => void}
 */
export function setText(target, text) {
  const element = typeof target === "string" ? byId(target, HTMLElement) : target;
  if (element.textContent !== text) element.textContent = text;
}

/** @type {(id: string, isShown: boolean) => void} */
export function setShown(id, isShown) {
  byId(id, HTMLElement).toggleAttribute("hidden", !isShown);
}

/** @type {(id: string, action: () => void) => void} */
export const onClick = (id, action) => byId(id, HTMLElement).addEventListener("click", action);

/** @type {(error: unknown) => string} */
export const sentenceOf = (error) => (error instanceof Error ? error.message : String(error));

export const MISSING_PART = "A part of the page did not arrive. Reload it.";

/** @type {(parent: Element, selector: string) => HTMLElement} */
export function partOf(parent, selector) {
  const part = parent.querySelector(selector);
  if (!part) throw new Error(`The page has no ${selector} where it should.`);
  return /** @type {HTMLElement} */ (part);
}

/** @type {(parent: Element, name: string) => void} Shows a symbol of `icons.svg`. */
export const setIcon = (parent, name) => setAttribute(partOf(parent, "use"), "href", `/page/icons.svg#${name}`);

/** @type {(element: Element, name: string, value: string | number | boolean) => void} */
export function setAttribute(element, name, value) {
  if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
}

/** @type {(element: HTMLElement, share: number) => void} How full a bar or a dial is, from 0 to 1. */
export const setShare = (element, share) => element.style.setProperty("--share", share.toFixed(3));

/**
 * Builds an element from markup, as in html`<p class="hint"></p>`. It takes no values, so no player's text becomes markup.
 * Its words are fitted to the map.
 * @type {(markup: TemplateStringsArray) => HTMLElement}
 */
export function html([markup]) {
  const { content } = Object.assign(document.createElement("template"), { innerHTML: markup });
  rewordMarkup(content);
  return /** @type {HTMLElement} */ (document.importNode(content, true).firstElementChild);
}

/**
 * Puts a dialog on the page, and a close button in its header. A click beside it closes it too.
 * @type {(element: HTMLElement) => HTMLDialogElement}
 */
export function addSheet(element) {
  const dialog = /** @type {HTMLDialogElement} */ (element);
  const close = html`<button class="close" type="button" aria-label="Close"><svg aria-hidden="true"><use href="/page/icons.svg#close"/></svg></button>`;
  let pressedBeside = false;
  dialog.addEventListener("pointerdown", ({ target }) => {
    pressedBeside = target === dialog;
  });
  dialog.addEventListener("click", ({ target }) => pressedBeside && target === dialog && dialog.close());
  close.addEventListener("click", () => dialog.close());
  partOf(dialog, "header").append(close);
  document.body.append(dialog);
  return dialog;
}
