// Tells what is new with the crews, each thing once: an order taken, one more crew, or why they have stopped.

/** @import { Scene } from "../../scene.js" */
import { SCORES } from "../../../kit/sound/scores.js";
import { toast } from "../../../kit/ui/notices.js";
import { explainIdle, nameOfGoal, stateOf } from "./words.js";

/** @param {Scene} scene */
export function tellNews({ planet, speaker }) {
  const { crews, countries } = planet;
  /** Each untied knot sets them going and stops them again, which is no news. */
  const told = new Set([stateOf(crews.report)]);

  crews.ordered.on(({ op }) => {
    told.clear();
    const subject = crews.report.count === 1 ? "Your crew is" : "Your crews are";
    toast(`${subject} ${op === "recall" ? "stopping" : "on the way"}.`, "news");
    if (op === "dispatch") speaker.play(SCORES.dispatch);
  });
  crews.reported.on((before, isNews) => {
    const { report } = crews;
    if (!isNews || !planet.canPlay) return;
    // A level says for itself what it gives.
    if (report.count > before.count && report.level === before.level) {
      toast(`You have earned another crew, and now have ${report.count}.`, "news");
    }
    const state = stateOf(report);
    if (state === stateOf(before) || told.has(state) || !explainIdle(crews)) return;
    told.add(state);
    // A country has its banner, and the Earth its ending.
    const isCelebrated =
      report.goal?.extent === "everything" || countries.all.some(({ name }) => name === nameOfGoal(report));
    if (state === "done" && isCelebrated) return;
    toast(explainIdle(crews), "news");
    if (state === "done") speaker.play(SCORES.province);
  });
}
