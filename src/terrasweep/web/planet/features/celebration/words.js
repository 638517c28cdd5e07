// What the banner says of all that one celebration is for.

/** @import { DistrictPage, Share } from "../../../kit/net/wire.js" */
/** @import { Country } from "../../state/countries.js" */
/** @import { Planet } from "../../state/planet.js" */
import { counted, formatCount, formatList } from "../../../kit/formats.js";
import { STARS } from "../../../kit/ui/stars.js";
import { say } from "../../../kit/words.js";

/**
 * @typedef {object} Party
 * @property {Country[]} countries The largest first.
 * @property {number[]} districts
 * @property {DistrictPage[]} pages Of a few of the districts, with the player's goal first.
 */
/** @typedef {"district" | "province" | "country"} Size */

/** @type {(names: string[], count?: number) => string} `count` is of all, where only some have their names here. */
export function listNames(names, count = names.length) {
  const named = count > Math.min(names.length, 3) ? names.slice(0, 2) : names;
  const rest = count > named.length ? [`${formatCount(count - named.length)} more`] : [];
  return formatList([...named, ...rest]);
}

/** @type {(share: Share, place: string) => string} */
const tallyOf = ({ cleared, districts }, place) =>
  `${formatCount(cleared)} of ${counted(districts, "district")} ${place}`;

/** @type {(planet: Planet, party: Party) => { size: Size, name: string, cells: number, tally: string } | null} */
export function describeParty({ countries, districts }, party) {
  if (party.countries.length) {
    return {
      size: "country",
      name: listNames(party.countries.map(({ name }) => name)),
      cells: party.countries.reduce((sum, country) => sum + country.land_cells, 0),
      tally: say`${countries.clearedCount} of ${countries.atlas.length} countries`,
    };
  }
  if (party.pages.length === 0) return null;
  // A province of one district is no more than that district.
  const finishers = party.pages.filter(
    ({ province: share }) => share && share.districts > 1 && share.cleared === share.districts,
  );
  const { district, province, country, world } = finishers[0] ?? party.pages[0];
  const inCountry =
    country && tallyOf(country, `in ${countries.byId(district.country ?? "")?.name ?? say`the country`}`);
  const onEarth = tallyOf({ ...world, cleared: districts.cleared.size }, say`on Earth`);
  if (finishers.length) {
    const name = listNames([...new Set(finishers.map((page) => page.district.province ?? ""))]);
    return { size: "province", name, cells: 0, tally: inCountry || onEarth };
  }
  const inProvince = province && province.districts > 1 && tallyOf(province, `in ${district.province}`);
  return {
    size: "district",
    name: listNames(
      party.pages.map((page) => page.district.name),
      party.districts.length,
    ),
    cells: party.districts.reduce((sum, id) => sum + (districts.cleared.get(id)?.land_cells ?? 0), 0),
    tally: (party.districts.length === 1 && (inProvince || inCountry)) || onEarth,
  };
}

/** @type {(party: Party, cleared: { has(id: number): boolean }) => DistrictPage["next"]} A flood can outrun a page. */
export const nextAfter = ({ pages }, cleared) => pages.find(({ next }) => next && !cleared.has(next.id))?.next ?? null;

/** @type {(page: DistrictPage) => string} Such as "Two stars. A mine went off here." */
export function explainStars({ district: { stars } }) {
  if (!stars) return "";
  const reasons = STARS.filter(({ star }) => !stars.includes(star)).map(({ whyLost }) => whyLost);
  if (reasons.length === 0) return "Three stars. By hand, with no blast.";
  return `${stars.length === 2 ? "Two stars" : "One star"}. ${reasons.join(" ")}`;
}
