// The oldest browsers, from package.json, and what MDN's data says that they lack.

import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
export const data = require("@mdn/browser-compat-data");

/** Each browser's name in MDN's data, and its oldest version. */
const OLDEST = Object.entries(require("../../package.json").oldestBrowsers);

const { Element, Touch, TouchEvent, TouchList } = data.api;
const touchEvents = ["start", "move", "end", "cancel"].map((phase) => Element[`touch${phase}_event`]);
/** What a browser lacks only because its devices have no mouse, or no touch screen. Such code never runs there. */
const NEVER_MET = {
  safari_ios: [...Object.values(data.css.properties.cursor), Element.wheel_event, Element.contextmenu_event],
  safari: [...[Touch, TouchEvent, TouchList].flatMap(Object.values), ...touchEvents],
};

/** Whether a version has reached another. MDN writes "≤18" for one that is not known exactly, and false for never. */
function hasReached(version, other) {
  return /\d/.test(other) && version.localeCompare(other.replace("≤", ""), "en", { numeric: true }) >= 0;
}

/**
 * The names of the oldest browsers that lack a feature of MDN's. None lacks a feature that MDN does not know.
 * `prefixes` are those under which the code uses it too.
 */
function lacking(feature, prefixes = []) {
  const works = (way, version) =>
    hasReached(version, way.version_added) &&
    !hasReached(version, way.version_removed) &&
    !way.flags &&
    !way.alternative_name &&
    (!way.prefix || prefixes.includes(way.prefix));
  const support = feature?.__compat?.support;
  if (!support) return [];
  return OLDEST.filter(([browser]) => !NEVER_MET[browser]?.includes(feature))
    .filter(([browser, version]) => ![support[browser]].flat().some((way) => works(way, version)))
    .map(([browser, version]) => `${data.browsers[browser].name} ${version}`);
}

/** A list of one fault or none, for a name that may mean any of these features. */
export function faultsOf(line, name, features, prefixes = []) {
  const lacks = features.filter((feature) => feature?.__compat).map((feature) => lacking(feature, prefixes));
  if (!lacks.length || lacks.some((browsers) => !browsers.length)) return [];
  return [{ line, problem: `${name} is missing from ${lacks[0].join(", ")}` }];
}
