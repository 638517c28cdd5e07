// What a move's answer means, in words.

/** @import { Answer, DistrictRow, Op } from "../../../kit/net/wire.js" */
/** @import { Rules } from "../../state/rules.js" */
import { counted } from "../../../kit/formats.js";

/** @type {Record<string, string>} */
const PRIZES = { kit: "The chest held a kit.", hp: "The chest held a hit point.", xp: "The chest held XP." };

/** @type {Partial<Record<Op, string>>} */
const FOUND_NOTHING = {
  defuse: "Only a hidden or flagged cell can be defused. No kit was spent.",
  drop: "There is no safe ground to drop on near there. Drop is still ready.",
  insight: "The numbers near there prove nothing new. Insight is still ready.",
  sweep: "There is no certain move near there. Sweep is still ready.",
  shield: "Your shield is already up.",
};

/** @type {(op: Op, answer: Answer) => string} A chord can set off several mines, and a shield takes only one. */
function explainBlast(op, { shielded, cells = [], player }) {
  const cost = cells.length - Number(shielded ?? false);
  const harm = player.hp === 0 ? "knocked you down" : `cost ${cost === 1 ? "a hit point" : `${cost} hit points`}`;
  if (cells.length > 1) {
    const cause = `${cells.length} flags were wrong, and ${cells.length} mines went off.`;
    return `${cause} ${shielded ? `Your shield took one, and the ${cost === 1 ? "other" : "others"}` : "They"} ${harm}.`;
  }
  const cause = op === "chord" ? "A flag was wrong, and a mine went off." : "A mine!";
  return `${cause} ${shielded ? "Your shield took the blast." : "It leaves a crater, and it hurts."}`;
}

/**
 * What a move's answer means, or "" where the board says it all.
 * @type {(op: Op, answer: Answer) => string}
 */
export function explain(op, answer) {
  const { result, forced, prize, mines = [], cells = [] } = answer;
  switch (result) {
    case "exploded":
      return explainBlast(op, answer);
    case "defused":
      return forced
        ? "A mine, but no number could have told you. A forced guess is free, so it is defused."
        : "That was a mine. Your kit defused it.";
    case "revealed":
      if (op === "land") return "You landed safely. Other digs here can hit a mine.";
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
      return "Your shield is up. The next mine that explodes costs no hit point.";
    default:
      return (result === "nothing" && FOUND_NOTHING[op]) || "";
  }
}

/**
 * The same where the world's rules give it another meaning, or "".
 * @type {(op: Op, answer: Answer, rules: Rules) => string}
 */
export function explainByRules(op, { result, cell, player }, { landsNewcomers, judgesFlags, hasSecretMines }) {
  if (result === "wrong_flag") return "No mine there. A wrong flag opens its cell, and costs a hit point.";
  if (landsNewcomers && op === "reveal" && cell) return "You landed on safe ground. From now on, a dig can hit a mine.";
  if (result !== "nothing") return "";
  if (judgesFlags && op === "flag") return "That cell is settled. Every flag here is true, and stays for good.";
  if (judgesFlags && op === "defuse") return "Only a hidden cell can be defused here. No kit was spent.";
  if (hasSecretMines && op === "drop" && player.ready_at.drop) {
    return "Every hidden cell near there is a mine. Learning that used your Drop.";
  }
  const foundNoGround = landsNewcomers && op === "reveal" && !player.landed;
  return foundNoGround ? "There is no safe ground to land on near there. Try elsewhere." : "";
}

/** @type {(district: DistrictRow | undefined, hasFirstDig: boolean) => string} Why a landing opened nothing. */
export function explainMissedLanding(district, hasFirstDig) {
  if (!district) return "There was no landing to make there, so nothing was dug.";
  if (district.cleared) return `${district.name} is already cleared.`;
  if (district.revealed === 0) return `${district.name} has no safe cell to land on. Flag its mines to clear it.`;
  const next = hasFirstDig ? "Your first dig is still safe." : "A dig there can hit a mine.";
  return `${district.name} already has open ground, so nothing was dug. ${next}`;
}
