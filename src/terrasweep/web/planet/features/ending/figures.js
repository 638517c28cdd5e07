// A campaign in words and numbers, for the card and for the picture to share.

/** @import { Campaign } from "../../../kit/net/wire.js" */
/** @import { Planet } from "../../state/planet.js" */
/** @import { District } from "./timeline.js" */
import { formatCount, formatDensity } from "../../../kit/formats.js";
import { isolated } from "../../../kit/ui/names.js";
import { say } from "../../../kit/words.js";

/** @typedef {ReturnType<typeof summarise>} Story */

const LEAST_SHORTENED = 100_000;
const formatShort = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;

/** @type {(count: number, one: string, many: string) => { value: string, label: string }} */
const figure = (count, one, many) => ({
  value: (count < LEAST_SHORTENED ? formatCount : formatShort)(count),
  label: count === 1 ? one : many,
});

/**
 * @param {Pick<Planet, "world" | "rules" | "density" | "geography">} planet
 * @param {Campaign} campaign
 * @param {District[]} districts
 */
export function summarise(
  { world, rules, density, geography },
  { days, first, last, crews, best_team: team },
  districts,
) {
  const isFinished = districts.length === geography.district_count;
  const stars = districts.reduce((sum, district) => sum + district.stars, 0);
  const byCrews = crews?.cells ?? 0;
  const figures = [
    figure(days, "day", "days"),
    figure(districts.length, "district", "districts"),
    rules.givesStars && figure(stars, "star", "stars"),
    crews && figure(crews.level, "level", "level"),
    figure(world.revealed - byCrews, "cell by hand", "cells by hand"),
    crews && figure(byCrews, "cell by crews", "cells by crews"),
    crews && figure(crews.knots_untied, "knot untied", "knots untied"),
    figure(world.exploded, "blast", "blasts"),
  ];
  const route = districts.length > 1 ? `From ${first} to ${last}` : `${first}`;
  return {
    isFinished,
    title: isFinished ? "Planet cleared!" : rules.isOver ? `Season ${world.season}` : "The story so far",
    route: team ? `${route}. ${isFinished || rules.isOver ? "Won" : "Led"} by ${isolated(team)}` : route,
    recipe: rules.hasOwner
      ? `Seed ${world.seed} · ${formatDensity(density)}`
      : say`Shared Earth · Season ${world.season}`,
    credit: [geography.own?.title, geography.own?.credit].filter(Boolean).join(" · "),
    fileName: `terrasweep-${rules.hasOwner ? `seed-${world.seed}` : `season-${world.season}`}.png`,
    figures: figures.flatMap((each) => each || []),
  };
}
