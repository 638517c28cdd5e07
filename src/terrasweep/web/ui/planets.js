// The dialog that makes a new planet and lists the earlier ones.

import { formatCount, formatDay, formatDensity } from "../core/formats.js";
/** @import { Listing } from "../net/api.js" */
import { createWorld, fetchVisitor, UnreachableError } from "../net/api.js";
import { addressOf, readRecipe } from "./address.js";
import { byId, MISSING_PART, onClick, sentenceOf, setText, sheetById } from "./dom.js";

/** @type {(planet: Listing, isOpen: boolean) => HTMLElement} */
function rowFor(planet, isOpen) {
  const title = document.createElement("strong");
  title.textContent = `Seed ${planet.seed} · ${formatDensity(planet.density)}`;
  const detail = document.createElement("span");
  detail.textContent = `${formatCount(planet.revealed)} revealed · ${isOpen ? "open now" : formatDay(planet.played_at * 1000)}`;
  const link = document.createElement("a");
  link.href = addressOf(planet.id);
  if (isOpen) link.ariaCurrent = "page";
  link.append(title, detail);
  const row = document.createElement("li");
  row.append(link);
  return row;
}

/** @param {string} openWorldId */
export function setUpPlanetsDialog(openWorldId) {
  const dialog = sheetById("planets");
  const form = byId("new-planet-form", HTMLFormElement);
  const create = byId("create-planet", HTMLButtonElement);
  /** @param {unknown} error */
  const showProblem = (error) => setText("planet-problem", sentenceOf(error));

  async function listPlanets() {
    const { planets } = await fetchVisitor();
    byId("earlier-planets", HTMLElement).hidden = planets.length === 0;
    byId("planet-list", HTMLElement).replaceChildren(
      ...planets.map((planet) => rowFor(planet, planet.id === openWorldId)),
    );
  }

  onClick("new-planet", () => {
    setText("planet-problem", "");
    dialog.showModal();
    listPlanets().catch(showProblem);
  });
  onClick("planets-profile", () =>
    import("./profile.js").then(
      ({ openProfile }) => openProfile().then(() => dialog.close(), showProblem),
      () => showProblem(MISSING_PART),
    ),
  );
  onClick("close-planets", () => dialog.close());
  const density = byId("density", HTMLInputElement);
  const presets = [...form.querySelectorAll("button[data-density]")];
  const markPreset = () => {
    for (const preset of presets)
      preset.ariaPressed = String(preset.getAttribute("data-density") === density.value.trim());
  };
  density.addEventListener("input", markPreset);
  for (const preset of presets) {
    preset.addEventListener("click", () => {
      density.value = preset.getAttribute("data-density") ?? "";
      markPreset();
    });
  }
  markPreset();
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    create.disabled = true;
    try {
      location.assign(addressOf((await createWorld(readRecipe(new FormData(form)))).id));
    } catch (error) {
      showProblem(error);
      // It may have been made all the same.
      if (error instanceof UnreachableError) listPlanets().catch(() => {});
    }
    create.disabled = false;
  });
}
