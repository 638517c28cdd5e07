// The dialog that makes a new planet and lists the earlier ones, to open or delete.

import { counted, formatCount, formatDay, formatDensity } from "../../kit/formats.js";
/** @import { Listing } from "../../kit/net/api.js" */
import { fetchVisitor, UnreachableError } from "../../kit/net/api.js";
import { forgetWorld } from "../../kit/storage.js";
import { confirmDeletion } from "../../kit/ui/confirm.js";
import { byId, MISSING_PART, onClick, partOf, sentenceOf, setText, sheetById, stamp } from "../../kit/ui/dom.js";
import { sayFarewell } from "../../kit/ui/farewell.js";
import { createWorld, deleteWorld } from "../state/api.js";
import { addressOf, readRecipe } from "./address.js";

/** @type {(planet: Listing, isOpen: boolean, onDeleted: () => void) => HTMLElement} */
function rowFor({ id, seed, density, revealed, played_at: playedAt }, isOpen, onDeleted) {
  const row = stamp("planet-template");
  const [link, button] = [partOf(row, "a"), partOf(row, "button")];
  const title = `Seed ${seed} · ${formatDensity(density)}`;
  setText(partOf(row, "strong"), title);
  setText(
    partOf(row, "span"),
    `${formatCount(revealed)} revealed · ${isOpen ? "open now" : formatDay(playedAt * 1000)}`,
  );
  link.setAttribute("href", addressOf(id));
  if (isOpen) link.ariaCurrent = "page";
  button.ariaDescription = title;
  const subject = {
    noun: "planet",
    goes: `The planet “${title}”, with its ${counted(revealed, "revealed cell")} and your level there. Links to it stop working.`,
    stays: "Your player, your other planets, and your digging on the shared Earth.",
  };
  button.addEventListener("click", () =>
    confirmDeletion(subject, async () => {
      await deleteWorld(id);
      forgetWorld(id);
      if (isOpen) sayFarewell("planet");
      else onDeleted();
    }),
  );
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
      ...planets.map((planet) => rowFor(planet, planet.id === openWorldId, () => listPlanets().catch(showProblem))),
    );
  }

  onClick("new-planet", () => {
    setText("planet-problem", "");
    dialog.showModal();
    listPlanets().catch(showProblem);
  });
  onClick("planets-profile", () =>
    import("../../kit/ui/profile.js").then(
      ({ openProfile }) =>
        fetchVisitor()
          .then(({ player }) => openProfile(player))
          .then(() => dialog.close(), showProblem),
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
