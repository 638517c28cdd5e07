/** @import { Expedition } from "./expedition.js" */

import { byId, onClick, setAttribute, setIcon, setShare, setShown, setText } from "../../kit/ui/dom.js";
import { percentOf, progressOf } from "../state/countries.js";
import { describeWorkLeft } from "../state/sentences.js";

/** The HUD's line on the country that the player is working on. */
export class Goal {
  /** @param {Expedition} expedition */
  constructor(expedition) {
    this.expedition = expedition;
    const { leftovers } = expedition;
    onClick("go-on", () => (leftovers.cells.length ? leftovers.clear() : expedition.goOn()));
  }

  update() {
    const { planet, quest, leftovers } = this.expedition;
    const { country } = quest;
    const all = planet.countries.all;
    const cleared = all.filter((each) => each.cleared).length;
    setShown("goal", planet.countries.atlas.length > 0);
    byId("goal", HTMLElement).classList.toggle("cleared", country?.cleared === true);
    setText("goal-name", country?.name ?? (planet.canPlay ? "Pick a country" : "Countries"));
    setText("goal-percent", country ? percentOf(country) : "");
    const tally = `${cleared} of ${planet.countries.atlas.length} cleared`;
    setText("goal-detail", (country && describeWorkLeft(country)) || tally);
    setShare(byId("goal-bar", HTMLElement), country ? progressOf(country) : cleared / (all.length || 1));

    const button = byId("go-on", HTMLElement);
    const isWorking = country !== undefined && !country.cleared;
    const isMarked = leftovers.cells.length > 0;
    const label = isMarked ? "Hide the marks" : isWorking ? "Show what is left" : "Fly to a small country nearby";
    setIcon(button, isWorking ? "target" : "next");
    button.classList.toggle("on", isMarked);
    for (const name of ["aria-label", "title"]) setAttribute(button, name, label);
  }
}
