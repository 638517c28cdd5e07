// The controls for the next game's size, mode and options, all of which are remembered.

/** @import { Mode, Rules } from "../../kit/net/wire.js" */
/** @import { Choice } from "../game/settings.js" */
/** @import { Size } from "../game/types.js" */
import { Emitter } from "../../kit/events.js";
import { StoredValue } from "../../kit/storage.js";
import { addSheet, byId, onClick, setAttribute, setText } from "../../kit/ui/dom.js";
import { formatSize, presetOf, problemWith, readChoice } from "../game/settings.js";

const CUSTOM = "Custom";
const FIELDS = /** @type {const} */ (["width", "height", "mines"]);

export class Chooser {
  changed = new Emitter();
  /** @type {StoredValue<Choice>} */
  #kept = new StoredValue("localStorage", "classic/choice");
  /** @type {StoredValue<Size>} */
  #keptCustom = new StoredValue("localStorage", "classic/custom");
  #custom = addSheet(byId("custom", HTMLDialogElement));
  /** A narrow screen has this in place of the row of buttons. */
  #menu = byId("size-menu", HTMLSelectElement);

  /**
   * @param {Rules} rules
   * @param {Choice | null} resumed That of a game in progress.
   */
  constructor(rules, resumed) {
    this.rules = rules;
    this.choice = readChoice(resumed ?? this.#kept.read(), rules);
    this.#setUpSizes();
    this.#setUpCustom();
    for (const button of byId("modes", HTMLElement).querySelectorAll("button")) {
      button.addEventListener("click", () => this.#change({ mode: /** @type {Mode} */ (button.value) }));
    }
    const options = addSheet(byId("options", HTMLDialogElement));
    onClick("open-options", () => options.showModal());
    for (const option of /** @type {const} */ (["no_guess", "win_by_flags"])) {
      const box = byId(option.replaceAll("_", "-"), HTMLInputElement);
      box.checked = this.choice[option];
      box.addEventListener("change", () => this.#change({ [option]: box.checked }));
    }
    this.#show();
  }

  #setUpSizes() {
    // The three that every player knows come first.
    const presets = this.rules.presets.toSorted((a, b) => Number(/^\d/.test(a.name)) - Number(/^\d/.test(b.name)));
    for (const preset of [...presets, null]) {
      const name = preset?.name ?? CUSTOM;
      const title = preset ? `${preset.width}×${preset.height}, with ${preset.mines} mines` : "A size of your own";
      const button = Object.assign(document.createElement("button"), {
        type: "button",
        value: name,
        textContent: name,
        title,
      });
      button.addEventListener("click", () => this.#pick(name));
      byId("sizes", HTMLElement).append(button);
      this.#menu.add(new Option(preset ? name : `${CUSTOM}…`, name));
    }
    this.#menu.addEventListener("change", () => this.#pick(this.#menu.value));
  }

  #setUpCustom() {
    const form = byId("custom-form", HTMLFormElement);
    /** @returns {Size} */
    const typed = () => {
      const [width, height, mines] = FIELDS.map((name) => Number(byId(`custom-${name}`, HTMLInputElement).value));
      return { width, height, mines };
    };
    form.addEventListener("input", () => {
      const size = typed();
      const density = `${((100 * size.mines) / (size.width * size.height)).toFixed(1)}% of the cells are mines. Expert has 20.6%.`;
      setText("custom-density", problemWith(size, this.rules) ? "" : density);
      setText("custom-problem", "");
    });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const problem = problemWith(typed(), this.rules);
      setText("custom-problem", problem);
      if (problem) return;
      this.#keptCustom.write(typed());
      this.#custom.close();
      this.#change(typed());
    });
  }

  /** @param {string} name */
  #pick(name) {
    const preset = this.rules.presets.find((known) => known.name === name);
    if (preset) return this.#change({ width: preset.width, height: preset.height, mines: preset.mines });
    const size = this.#keptCustom.read() ?? this.choice;
    for (const field of FIELDS) byId(`custom-${field}`, HTMLInputElement).value = String(size[field]);
    byId("custom-form", HTMLFormElement).dispatchEvent(new Event("input"));
    this.#show();
    this.#custom.showModal();
    byId("custom-width", HTMLInputElement).select();
  }

  /** @param {Partial<Choice>} change */
  #change(change) {
    this.choice = { ...this.choice, ...change };
    this.#kept.write(this.choice);
    this.#show();
    this.changed.emit();
  }

  #show() {
    const preset = presetOf(this.choice, this.rules);
    for (const [id, value] of [
      ["sizes", preset?.name ?? CUSTOM],
      ["modes", this.choice.mode],
    ]) {
      for (const button of byId(id, HTMLElement).querySelectorAll("button"))
        setAttribute(button, "aria-pressed", button.value === value);
    }
    // A custom size has a line of its own, so that choosing "Custom…" again is a change.
    const current = byId("current-size", HTMLOptionElement);
    [current.text, current.hidden, current.disabled] = [formatSize(this.choice), Boolean(preset), Boolean(preset)];
    this.#menu.value = preset?.name ?? "";
  }
}
