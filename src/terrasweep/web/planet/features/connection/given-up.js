// Says which moves will never be played, and why.

/** @import { Reason } from "../../state/kept-moves.js" */
import { counted } from "../../../kit/formats.js";

/** @type {Record<Reason, string>} */
const CAUSES = {
  late: "No answer came for five minutes",
  season: "The season ended",
  planet: "A planet was deleted",
  player: "This browser's player changed",
  watcher: "You can only watch that planet",
  ban: "This browser's player was banned",
};

/** @type {(reasons: Reason[]) => string} Takes one reason for each move. */
export const describeGivenUp = (reasons) =>
  Object.entries(CAUSES)
    .flatMap(([reason, cause]) => {
      const count = reasons.filter((each) => each === reason).length;
      if (count === 0) return [];
      const loss = `${cause}, so ${counted(count, "waiting move")} ${count === 1 ? "was" : "were"} given up.`;
      // It may be only the answer that was lost.
      return reason === "late" ? `${loss} The map shows what was played.` : loss;
    })
    .join(" ");
