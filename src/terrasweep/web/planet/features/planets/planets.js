// The dialog that makes a new planet and lists the earlier ones and those of friends, to open, delete or leave.

/** @import { Joined, Listing } from "../../../kit/net/wire.js" */
/** @import { Scene } from "../../scene.js" */
import { counted, formatCount, formatDay, formatDensity } from "../../../kit/formats.js";
import { fetchVisitor, UnreachableError } from "../../../kit/net/api.js";
import { forgetWorld } from "../../../kit/storage.js";
import { confirmDeletion } from "../../../kit/ui/confirm.js";
import { addSheet, html, MISSING_PART, partOf, sentenceOf, setIcon } from "../../../kit/ui/dom.js";
import { sayFarewell } from "../../../kit/ui/farewell.js";
import { isolated } from "../../../kit/ui/names.js";
import { say } from "../../../kit/words.js";
import { addressOf, readRecipe } from "../../input/address.js";
import { askToLeave } from "../../input/leaving.js";
import { addTo, onClicks, setTexts } from "../../shell.js";
import { createWorld, deleteWorld } from "../../state/api.js";

const markup = () => html`
  <dialog id="planets" aria-labelledby="planets-title">
    <header><h2 id="planets-title">New planet</h2></header>
    <div class="body">
      <form id="new-planet-form" novalidate>
        <div class="presets">
          <button type="button" value=""><strong>By terrain</strong> Deserts open wide, and mountains are expert play</button>
          <button type="button" value="0.05"><strong>0.05</strong> floods continents</button>
          <button type="button" value="0.11"><strong>0.11</strong> gentle</button>
          <button type="button" value="0.16"><strong>0.16</strong> classic</button>
          <button type="button" value="0.2"><strong>0.20</strong> expert</button>
        </div>
        <div class="fields">
          <label>Seed <input name="seed" inputmode="numeric" placeholder="random" autocomplete="off"></label>
          <label>Density <input id="density" name="density" inputmode="decimal" placeholder="by terrain" autocomplete="off"></label>
        </div>
        <p id="planet-problem" role="alert"></p>
        <div class="actions">
          <button id="close-planets" class="button" type="button">Cancel</button>
          <button id="create-planet" class="button primary" type="submit">Create</button>
        </div>
      </form>
      <section id="joined-planets" hidden>
        <h3>Friends' planets</h3>
        <ul id="joined-list"></ul>
      </section>
      <section id="earlier-planets" hidden>
        <h3>Your planets</h3>
        <ul id="planet-list"></ul>
      </section>
      <button id="planets-profile" class="button" type="button" aria-haspopup="dialog">Your name, and other devices</button>
    </div>
  </dialog>`;

/** @type {(planet: Listing | Joined, isOpen: boolean, title: string, action: string, act: () => void) => HTMLElement} */
function rowFor({ id, revealed, played_at: playedAt }, isOpen, title, action, act) {
  const row = html`
    <li>
      <a><strong></strong><span></span></a>
      <button class="close" type="button" aria-haspopup="dialog"><svg aria-hidden="true"><use href="/page/icons.svg#bin"/></svg></button>
    </li>`;
  const [link, button] = [partOf(row, "a"), partOf(row, "button")];
  const when = isOpen ? "open now" : formatDay(playedAt * 1000);
  setTexts(row, { strong: title, span: `${formatCount(revealed)} revealed · ${when}` });
  link.setAttribute("href", addressOf(id));
  if (isOpen) link.ariaCurrent = "page";
  button.title = action;
  button.setAttribute("aria-label", action);
  button.setAttribute("aria-description", title);
  button.addEventListener("click", act);
  return row;
}

/** @type {(planet: Joined, isOpen: boolean, afterLeaving: () => void) => HTMLElement} */
function joinedRow(planet, isOpen, afterLeaving) {
  const title = `${planet.owner ? isolated(planet.owner) : "A friend"}'s planet`;
  const row = rowFor(planet, isOpen, title, "Leave this planet", () =>
    askToLeave(planet.id, isOpen ? () => location.assign("/") : afterLeaving),
  );
  setIcon(row, "leave");
  return row;
}

/** @type {(planet: Listing, isOpen: boolean, afterDeleting: () => void) => HTMLElement} */
function ownRow(planet, isOpen, afterDeleting) {
  const { id, seed, density, revealed } = planet;
  const title = `Seed ${seed} · ${formatDensity(density)}`;
  const subject = {
    noun: "planet",
    stays: say`Your player, your other planets, and your digging on the shared Earth.`,
    goes: `The planet “${title}”, with its ${counted(revealed, "revealed cell")} and your level there. Links to it stop working, and any guests lose it too.`,
  };
  return rowFor(planet, isOpen, title, "Delete this planet", () =>
    confirmDeletion(subject, async () => {
      await deleteWorld(id);
      forgetWorld(id);
      if (isOpen) sayFarewell("planet");
      else afterDeleting();
    }),
  );
}

/** @param {Scene} scene */
export function mount({ planet, rules }) {
  if (!rules.hasOwner) return;
  const dialog = addSheet(markup());
  const [[form], [, density]] = [dialog.querySelectorAll("form"), dialog.querySelectorAll("input")];
  /** @param {unknown} problem */
  const showProblem = (problem) => setTexts(dialog, { "#planet-problem": sentenceOf(problem) });

  async function listPlanets() {
    const { planets, joined } = await fetchVisitor();
    const listAgain = () => listPlanets().catch(showProblem);
    partOf(dialog, "#earlier-planets").hidden = planets.length === 0;
    partOf(dialog, "#planet-list").replaceChildren(
      ...planets.map((each) => ownRow(each, each.id === planet.world.id, listAgain)),
    );
    partOf(dialog, "#joined-planets").hidden = joined.length === 0;
    partOf(dialog, "#joined-list").replaceChildren(
      ...joined.map((each) => joinedRow(each, each.id === planet.world.id, listAgain)),
    );
  }

  async function showProfile() {
    const { openProfile } = await import("../../../kit/ui/profile.js").catch(() => Promise.reject(MISSING_PART));
    openProfile((await fetchVisitor()).player);
    dialog.close();
  }

  const button = html`<button id="new-planet" class="button" type="button" aria-haspopup="dialog"><svg aria-hidden="true"><use href="/page/icons.svg#planet"/></svg>New and earlier planets</button>`;
  addTo("menu", button, 1).addEventListener("click", () => {
    showProblem("");
    dialog.showModal();
    listPlanets().catch(showProblem);
  });
  onClicks(dialog, {
    "#planets-profile": () => showProfile().catch(showProblem),
    "#close-planets": () => dialog.close(),
  });

  const presets = partOf(form, ".presets").querySelectorAll("button");
  function markPreset() {
    for (const preset of presets) preset.ariaPressed = String(preset.value === density.value.trim());
  }
  density.addEventListener("input", markPreset);
  for (const preset of presets) {
    preset.addEventListener("click", () => {
      density.value = preset.value;
      markPreset();
    });
  }
  markPreset();

  // It stays off while the new planet's page loads, and until Back returns to this one.
  const create = partOf(form, "#create-planet");
  addEventListener("pageshow", () => create.toggleAttribute("disabled", false));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    create.toggleAttribute("disabled", true);
    try {
      location.assign(addressOf((await createWorld(readRecipe(new FormData(form)))).id));
    } catch (error) {
      showProblem(error);
      create.toggleAttribute("disabled", false);
      // It may have been made all the same.
      if (error instanceof UnreachableError) listPlanets().catch(() => {});
    }
  });
}
