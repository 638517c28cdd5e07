// Binds keys, and leaves alone those that a dialog, a field or the browser needs.

/** @typedef {Record<string, ((event: KeyboardEvent) => void) | undefined>} Bindings By key. Letters are in lower case. */

/** Holding one of these repeats it. Holding any other would flag and unflag, or spend every kit. */
const REPEATING = /^(Arrow|[-+=]$)/;

/** @param {Bindings} bindings */
export function listenToKeys(bindings) {
  addEventListener("keydown", (event) => {
    const key = event.key?.length === 1 ? event.key.toLowerCase() : event.key;
    // Some layouts type other signs on the digits' keys.
    const action = bindings[key] ?? bindings[event.code?.match(/^Digit(\d)$/)?.[1] ?? ""];
    if (!action || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
    const pressesControl = (key === "Enter" || key === " ") && document.activeElement?.matches("button, a");
    // A slider has a use for the arrows alone.
    const fieldKeys = document.activeElement?.matches("[type=range]") ? /^Arrow/ : /^(Arrow|Enter$| $)/;
    const worksField = fieldKeys.test(key) && document.activeElement?.matches("input, select");
    if (pressesControl || worksField) return;
    event.preventDefault();
    if (!event.repeat || REPEATING.test(key)) action(event);
  });
}
