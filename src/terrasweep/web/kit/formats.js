// Numbers and days as the page writes them.

export const formatDay = new Intl.DateTimeFormat("en", { dateStyle: "medium" }).format;

export const formatCount = new Intl.NumberFormat("en").format;

const lists = new Intl.ListFormat("en-GB");

/** @type {(items: Iterable<string>) => string} Such as "Chad, Mali and Niger". */
export const formatList = (items) => lists.format(items);

/** @type {(seconds: number) => string} Such as "1:07.4". */
export function formatRaceTime(seconds) {
  const tenths = Math.floor(Math.round(1000 * seconds) / 100);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

/** @type {(density: number | null) => string} */
export const formatDensity = (density) =>
  density === null ? "mines by terrain" : `${Number((density * 100).toFixed(2))}% mines`;

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

const formatCompact = new Intl.NumberFormat("en", { notation: "compact" }).format;

/** @type {(expected: number) => string} Such as "about 14M". */
export const roughly = (expected) => `about ${formatCompact(expected)}`;
