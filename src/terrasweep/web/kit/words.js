// Fits the page's own sentences to a map that is not Earth, and whose goals may be regions and not countries.

/** @type {[RegExp, string][]} */
const OFF_EARTH = [
  [/^Earth$/g, "Whole map"],
  [/\bon Earth\b/g, "on the map"],
  [/(?<!Natural )\bEarth\b/g, "map"],
];
/** @type {[RegExp, string][]} */
const WITH_REGIONS = [
  [/\bprovinces, (?=countries)/g, ""],
  [/\bcountry\b/g, "region"],
  [/\bcountries\b/g, "regions"],
  [/\bCountry\b/g, "Region"],
  [/\bCountries\b/g, "Regions"],
];

/** The server marks every page when its map is not Earth, as even Classic names the shared world. */
let changes = globalThis.document?.querySelector?.('meta[name="own-map"]') ? OFF_EARTH : [];

/** @param {{ has_regions: boolean }} map */
export function speakOf(map) {
  changes = map.has_regions ? [...OFF_EARTH, ...WITH_REGIONS] : OFF_EARTH;
}

/** @type {(text: string) => string} */
const reworded = (text) => changes.reduce((sofar, [from, to]) => sofar.replace(from, to), text);

/**
 * For a sentence that speaks of Earth or of countries, as in say`Every country is cleared.` Its values stay as they are.
 * @type {(parts: TemplateStringsArray, ...values: unknown[]) => string}
 */
export const say = (parts, ...values) => String.raw({ raw: parts.map(reworded) }, ...values);

/** @type {(root: DocumentFragment) => void} Does the same for the text and the labels of some markup. */
export function rewordMarkup(root) {
  for (const element of changes.length ? root.querySelectorAll("*") : []) {
    const labels = ["aria-label", "title"].flatMap((name) => element.getAttributeNode(name) ?? []);
    for (const node of [...element.childNodes, ...labels]) node.nodeValue &&= reworded(node.nodeValue);
  }
}
