// What the page says of the crews.

/** @import { CrewReport, DistrictPage } from "../../../kit/net/wire.js" */
/** @import { Crews } from "../../state/crews.js" */
/** @import { Planet } from "../../state/planet.js" */
import { counted, formatCount } from "../../../kit/formats.js";
import { say } from "../../../kit/words.js";
import { percentOf, progressOf } from "../../state/areas.js";
import { gainsBetween } from "../../state/crews.js";

/** @typedef {"working" | "orders" | "done" | NonNullable<CrewReport["waits_for"]>} State What they do, or wait for. */

/** The bar names the crews' place only if they are this near to each other, and if the name will not make it grow. */
const [TOGETHER_CELLS, LONGEST_NAME] = [100, 16];

/** @type {(report: CrewReport) => State} */
export function stateOf({ working, goal, waits_for: waitsFor }) {
  if (!goal) return "orders";
  if (goal.cleared === goal.districts) return "done";
  return (!working.length && waitsFor) || "working";
}

/** @type {(report: CrewReport) => string} Such as "Germany", or "the Earth". */
export const nameOfGoal = ({ goal }) => (goal?.extent === "everything" ? say`the Earth` : (goal?.name ?? ""));

/** @type {(report: CrewReport, place: DistrictPage | undefined) => string} `place` is where the first crew works. */
export function headline(report, place) {
  const [count, district] = [report.working.length || report.count, place?.district];
  const crews = counted(count, "crew");
  const where = (count > 1 && report.goal?.extent !== "district" && district?.province) || district?.name;
  const [[, x, y] = [0, 0, 0]] = report.working;
  const areTogether = report.working.every(
    ([, otherX, otherY]) => Math.hypot(otherX - x, otherY - y) <= TOGETHER_CELLS,
  );
  return {
    working: where && where.length <= LONGEST_NAME && areTogether ? `${crews} in ${where}` : `${crews} at work`,
    orders: `${crews} ready`,
    done: `${crews} done`,
    knots: "Only knots are left",
    boats: `${count === 1 ? "Your crew needs" : "Crews need"} boats`,
    player: "The rest is yours to dig",
  }[stateOf(report)];
}

/** @type {(planet: Planet) => { text: string, share: number } | null} Such as "Germany 41%". */
export function progressOfGoal({ crews: { report }, countries, districts, world }) {
  const { goal } = report;
  if (!goal) return null;
  const [name, cleared] = [goal.extent === "everything" ? say`Earth` : goal.name, goal.cleared === goal.districts];
  const area = {
    district: districts.pageOf(goal.district)?.district,
    province: undefined,
    country: countries.all.find((country) => country.name === goal.name),
    everything: { ...world, safe_cells: world.land_cells - world.mines },
  }[goal.extent];
  if (area) return { text: `${name} ${percentOf({ ...area, cleared })}`, share: progressOf({ ...area, cleared }) };
  const tally = goal.districts > 1 ? ` ${formatCount(goal.cleared)}/${formatCount(goal.districts)}` : "";
  return { text: name + tally, share: goal.cleared / goal.districts };
}

/** @type {(crews: Crews) => string} Such as "Level 12: boats, faster crews". It is "" at the last rank. */
export const nextGift = ({ rank, nextRank }) =>
  nextRank ? `Level ${nextRank.level}: ${gainsBetween(rank, nextRank).join(", ")}` : "";

/** @type {(crews: Crews) => string} Why they have stopped, and what to do about it. It is "" if they have not. */
export function explainIdle({ report, balance }) {
  const [name, boats] = [nameOfGoal(report), balance.ranks.find(({ abilities }) => abilities.includes("boats"))];
  return {
    working: "",
    orders: "",
    done: `The crews have finished ${name}. Send them on.`,
    knots: `The crews have done all that they can in ${name}. Untie their knots, or send them on.`,
    boats: `The rest of ${name} lies across water. Send the crews there yourself${boats ? `, until level ${boats.level} gives them boats` : ""}.`,
    player: `The crews leave the rest of ${name} to you, as you have dug there by hand.`,
  }[stateOf(report)];
}

/** @type {(seconds: number) => string} Such as "2 h 40 min". The more there is, the rounder. */
export function formatWork(seconds) {
  const step = seconds >= 3600 ? 10 : 1;
  const minutes = Math.max(Math.round(seconds / 60 / step) * step, 1);
  const [hours, rest] = [Math.floor(minutes / 60), minutes % 60];
  return [hours && `${hours} h`, rest && `${rest} min`].filter(Boolean).join(" ");
}
