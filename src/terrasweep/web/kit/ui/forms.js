// Forms that do one piece of work, and say how it went.

import { UnreachableError } from "../net/api.js";
import { byId, sentenceOf, setText } from "./dom.js";

/**
 * Runs the work of `#NAME-form` on submit, and shows the sentence that it returns or throws in `#NAME-note`.
 * @type {(name: string, work: (typed: string) => Promise<string>) => void}
 */
export function onSubmit(name, work) {
  const [form, note] = [byId(`${name}-form`, HTMLFormElement), byId(`${name}-note`, HTMLElement)];
  setText(note, "");
  form.onsubmit = async (event) => {
    event.preventDefault();
    // A code works once, so a second press must not follow the first.
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    try {
      setText(note, await work(form.querySelector("input")?.value ?? ""));
      note.classList.remove("problem");
    } catch (error) {
      setText(
        note,
        error instanceof UnreachableError ? "That did not get through to the server. Try again." : sentenceOf(error),
      );
      note.classList.add("problem");
    }
    form.ariaBusy = "false";
  };
}
