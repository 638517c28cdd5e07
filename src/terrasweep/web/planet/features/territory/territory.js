// Who holds the cleared districts: the teams' colours, the holders' names on the map, and the page of teams.

/** @import { SharedScene } from "../../shared/scene.js" */
import { html, MISSING_PART } from "../../../kit/ui/dom.js";
import { toast } from "../../../kit/ui/notices.js";
import { addTo, setTexts } from "../../shell.js";
import { announceHolders, showHolders } from "./holders.js";
import { TerritoryWatch, takeInvitation } from "./watch.js";

/** @param {SharedScene} scene */
export function mount(scene) {
  const { planet, rules, goal, sheet } = scene;
  if (!planet.districts.exist) return;
  const watch = new TerritoryWatch(scene);
  showHolders(scene, watch);
  announceHolders(scene, watch);
  watch.namesChanged.on(() => goal.district?.cleared && goal.update());

  const page = html`<section id="teams" aria-label="Teams"></section>`;
  const invitation = rules.isOver ? null : takeInvitation();
  /** @type {Promise<() => void> | undefined} Gives what brings the page up to date. */
  let built;
  const open = sheet.addPage(page, 0.5, () => {
    built ??= import("./teams.js").then(({ buildTeamsPage }) => buildTeamsPage(scene, watch, page, invitation));
    built.then(
      (fill) => fill(),
      () => toast(MISSING_PART),
    );
  });
  if (invitation) open();

  const button = html`<button id="open-teams" class="button" type="button" aria-haspopup="dialog"><svg aria-hidden="true"><use href="/page/icons.svg#team"/></svg><bdi>Teams</bdi></button>`;
  addTo("menu", button, 1).addEventListener("click", open);
  watch.teamChanged.on(() => setTexts(button, { bdi: watch.team?.name ?? "Teams" }));
}
