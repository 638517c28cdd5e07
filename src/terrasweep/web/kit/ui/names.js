// Shows a player's name. It is only ever text, and its direction must not leak into what is around it.

/** @type {(name: string) => string} For the middle of a sentence. */
export const isolated = (name) => `\u2068${name}\u2069`;

/** @type {(name: string) => HTMLElement} */
export const nameElement = (name) => Object.assign(document.createElement("bdi"), { textContent: name });
