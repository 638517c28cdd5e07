// What a planet's page says about places, answers and countries.

/** @import { Point } from "../../kit/grid.js" */
/** @import { CodeAt } from "../../kit/ui/sentences.js" */
/** @import { CountryRow } from "./api.js" */
/** @import { Answer } from "./live.js" */
/** @import { Op } from "./planet.js" */
import { counted, formatCount, roughly } from "../../kit/formats.js";
import { AROUND, neighboursOf } from "../../kit/grid.js";
import { compassOf, nameOf } from "../../kit/ui/sentences.js";

const PRIZES = { kit: "The chest held a kit.", hp: "The chest held a hit point.", xp: "The chest held XP." };

/** @type {Partial<Record<Op, string>>} */
const FOUND_NOTHING = {
  defuse: "Only a hidden or flagged cell can be defused. No kit was spent.",
  drop: "There is no safe ground to drop on near there. Drop is still ready.",
  insight: "The numbers near there prove nothing new. Insight is still ready.",
  sweep: "There is no certain move near there. Sweep is still ready.",
  shield: "Your shield is already up.",
};

/** @type {(step: Point) => string} Such as "2 north 1 east". */
export const wayOf = ({ x, y }) =>
  [y && `${Math.abs(y)} ${y < 0 ? "north" : "south"}`, x && `${Math.abs(x)} ${x < 0 ? "west" : "east"}`]
    .filter(Boolean)
    .join(" ") || "here";

/** @type {(codeAt: CodeAt, cell: Point) => string} */
export const describeNeighbours = (codeAt, cell) =>
  neighboursOf(cell)
    .map((near, i) => `${compassOf(AROUND[i])} ${nameOf(codeAt(near))}.`)
    .join(" ");

/**
 * What a move's answer means, or "" where the board says it all.
 * @type {(op: Op, answer: Answer) => string}
 */
export function explain(op, { result, forced, shielded, prize, mines = [], cells = [] }) {
  switch (result) {
    case "exploded": {
      const cause = op === "chord" ? "A flag was wrong, and a mine went off." : "A mine!";
      return `${cause} ${shielded ? "Your shield took the blast." : "It leaves a crater, and it hurts."}`;
    }
    case "defused":
      return forced
        ? "A mine, but no number could have told you. A forced guess is free, so it is defused."
        : "That was a mine. Your kit defused it.";
    case "revealed":
      return op === "defuse" ? "That cell was safe. The kit is spent." : "";
    case "chest":
      return prize ? PRIZES[prize] : "";
    case "pulsed":
      return `The pulse found ${mines.length ? counted(mines.length, "mine") : "no mine"}.`;
    case "safe":
      return "The framed numbers prove that the ticked cell is safe.";
    case "mined":
      return "The framed numbers prove that the crossed cell is a mine.";
    case "swept":
      return `The sweep played ${counted(cells.length, "cell")}.`;
    case "shielded":
      return "Your shield is up. The next blast costs nothing.";
    default:
      return (result === "nothing" && FOUND_NOTHING[op]) || "";
  }
}

/**
 * The same where the shared world's rules differ, or "".
 * @type {(op: Op, answer: Answer) => string}
 */
export function explainShared(op, { result, cell, player }) {
  if (result === "wrong_flag") return "No mine there. A wrong flag opens its cell, and costs a hit point.";
  if (op === "reveal" && cell) return "You landed on safe ground. From now on, a dig can hit a mine.";
  if (result !== "nothing") return "";
  if (op === "flag") return "That cell is settled. Every flag here is true, and stays for good.";
  if (op === "defuse") return "Only a hidden cell can be defused here. No kit was spent.";
  if (op === "drop" && player?.ready_at.drop)
    return "Every hidden cell near there is a mine. Learning that used your Drop.";
  return op === "reveal" && !player?.landed ? "There is no safe ground to land on near there. Try elsewhere." : "";
}

/** @type {(country: CountryRow) => string} Or "", with nothing to count. */
export function describeWorkLeft({ cleared, revealed, safe_cells: safe, expected_safe_cells: expected }) {
  if (cleared) return "";
  const left = (safe ?? expected ?? 0) - revealed;
  if (expected === undefined) return left > 0 ? `${formatCount(left)} to go` : "";
  return left > 0 ? `${roughly(left)} to go` : "nearly done";
}

/** @type {(seconds: number) => string} */
export function timeAgo(seconds) {
  const [minutes, hours, days] = [60, 3600, 86_400].map((unit) => Math.floor(seconds / unit));
  if (minutes < 1) return "just now";
  return `${days ? counted(days, "day") : hours ? `${hours} h` : `${minutes} min`} ago`;
}

/** @type {(names: string[]) => string} */
export function listCountries(names) {
  const shown = names.length > 3 ? [...names.slice(0, 2), `${names.length - 2} more`] : names;
  return new Intl.ListFormat("en-GB").format(shown);
}
