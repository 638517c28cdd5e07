// What differs between the daily place and a district's race.

/** @import { ClassicGame, RaceResult, Record as BestWin, Rules } from "../../kit/net/wire.js" */
import { counted } from "../../kit/formats.js";
import { beginDaily, beginRace, fetchDaily, fetchDistrictRace } from "./api.js";
import { nameOfDay, surroundingsOf } from "./words.js";

/**
 * @typedef {object} RaceEvent
 * @property {string} key Tells it from any other that a tab may have kept a game of.
 * @property {string} kicker The line above its title.
 * @property {string} title
 * @property {string} pitch
 * @property {string} smallPrint
 * @property {number} grade From 1 to 7, or 0 if it has none.
 * @property {string | null} day
 * @property {string | null} game The player's own, if the server knows of one.
 * @property {BestWin[] | null} leaders Null while they are secret.
 * @property {boolean} canRepeat
 * @property {() => Promise<ClassicGame>} begin
 * @property {(day: string | null) => number} secondsLeftOf Until that day's place gives way to the next.
 */

/** @type {(rules: Rules) => string} */
const termsOf = (rules) => `It needs no guess. A blast adds ${rules.blast_seconds} s, and you go on.`;

/** @type {(rules: Rules) => Promise<RaceEvent>} */
export async function dailyEvent(rules) {
  const { day, grade, ends_in, players, streak, game } = await fetchDaily();
  const endsAt = Date.now() + 1000 * ends_in;
  const crowd = players ? `${counted(players, "player")} ${players === 1 ? "has" : "have"} cleared it.` : "";
  return {
    key: "daily",
    kicker: nameOfDay(day, { weekday: "long", day: "numeric", month: "long" }),
    title: "The daily place",
    pitch: `One board for everyone, in the shape of a real place. Clear it to find out where. ${termsOf(rules)}`,
    smallPrint: `You have one try, timed from Start. ${crowd} ${streak ? `Your streak is ${counted(streak, "day")}.` : ""}`,
    grade,
    day,
    game,
    leaders: null,
    canRepeat: false,
    begin: beginDaily,
    // The game may be yesterday's, or tomorrow's if the page has been open over midnight.
    secondsLeftOf: (played) => (endsAt + Date.parse(played ?? day) - Date.parse(day) - Date.now()) / 1000,
  };
}

/** @type {(district: string, rules: Rules) => Promise<RaceEvent>} */
export async function districtEvent(district, rules) {
  const { place, leaders } = await fetchDistrictRace(district);
  return {
    key: String(place.district),
    kicker: surroundingsOf(place),
    title: `Race ${place.name}`,
    pitch: `A new board each time, in the shape of ${place.name}. ${termsOf(rules)}`,
    smallPrint: "The clock runs from Start. The fastest player's name goes on the map.",
    grade: 0,
    day: null,
    game: null,
    leaders,
    canRepeat: true,
    begin: () => beginRace(place.district),
    secondsLeftOf: () => Infinity,
  };
}
