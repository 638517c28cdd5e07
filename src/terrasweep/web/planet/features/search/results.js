// The list of what a search has found. The focus stays in the box, whose arrows and Enter work the list.

/** @import { Place } from "../../../kit/net/wire.js" */
/** @import { Countries } from "../../state/countries.js" */
/** @import { Finder } from "./finder.js" */
import { counted } from "../../../kit/formats.js";
import { html, partOf, sentenceOf, setAttribute, setIcon } from "../../../kit/ui/dom.js";
import { say } from "../../../kit/words.js";
import { setTexts } from "../../shell.js";
import { percentOf } from "../../state/areas.js";

const ICONS = { town: "pin", province: "map", country: "flag" };
/** @type {Record<string, number | undefined>} */
const STEPS = { ArrowDown: 1, ArrowUp: -1 };

/** @type {(place: Place, countries: Countries) => string} Such as "Texas, United States of America". */
function whereIs({ name, kind, province, country: id }, countries) {
  const country = countries.byId(id ?? "");
  if (kind === "country") return country?.revealed ? say`Country · ${percentOf(country)} cleared` : say`Country`;
  if (kind === "province") return country ? `Province · ${country.name}` : "Province";
  return [...new Set([province === name ? "" : province, country?.name])].filter(Boolean).join(", ");
}

/**
 * @param {object} parts
 * @param {HTMLElement} parts.dialog
 * @param {HTMLInputElement} parts.box
 * @param {Finder} parts.finder
 * @param {Countries} parts.countries
 * @param {(place: Place) => void} parts.choose
 */
export function showResults({ dialog, box, finder, countries, choose }) {
  const list = partOf(dialog, "#place-results");
  let active = 0;
  /** Enter came before the answer did. */
  let takesFirst = false;

  /** @type {(place: Place, i: number) => HTMLElement} */
  function rowFor(place, i) {
    const row = html`<li role="option"><svg aria-hidden="true"><use/></svg><strong></strong> <small></small></li>`;
    row.id = `place-${i}`;
    setIcon(row, ICONS[place.kind]);
    setTexts(row, { strong: place.name, small: whereIs(place, countries) });
    row.addEventListener("click", () => choose(place));
    return row;
  }

  /** @param {number} i */
  function activate(i) {
    active = i;
    for (const [other, row] of [...list.children].entries()) setAttribute(row, "aria-selected", other === i);
    setAttribute(box, "aria-activedescendant", list.children[i]?.id ?? "");
    list.children[i]?.scrollIntoView({ block: "nearest" });
  }

  finder.changed.on(() => {
    const { answer, isCurrent } = finder;
    const places = answer?.places ?? [];
    list.replaceChildren(...places.map(rowFor));
    list.hidden = places.length === 0;
    setAttribute(box, "aria-expanded", !list.hidden);
    activate(0);
    const whyNone = answer?.error ? sentenceOf(answer.error) : answer && list.hidden ? "No place has that name." : "";
    setTexts(dialog, {
      "#no-place": whyNone,
      "#places-found": list.hidden ? whyNone : counted(places.length, "place"),
    });
    if (!isCurrent || !takesFirst) return;
    takesFirst = false;
    if (places.length) choose(places[0]);
  });

  box.addEventListener("input", () => {
    takesFirst = false;
  });
  box.addEventListener("keydown", (event) => {
    const [step, places] = [STEPS[event.key], finder.answer?.places ?? []];
    // These keys also pick among the spellings of Chinese or Japanese. Safari marks such a one only by its code.
    if (event.isComposing || event.keyCode === 229 || !(step || event.key === "Enter")) return;
    event.preventDefault();
    event.stopPropagation(); // Once the sheet has closed, the map would take the same Enter for a dig.
    if (step && places.length) activate((active + step + places.length) % places.length);
    else if (step === 1 && !finder.answer) dialog.querySelector("li")?.querySelector("button")?.focus();
    else if (!step && finder.isCurrent && places.length) choose(places[active]);
    else if (!step && box.value.trim()) {
      takesFirst = true;
      finder.seek(box.value);
    }
  });
}
