// Finds what the oldest browsers lack in a style sheet.

import { parse } from "postcss";
import { data, faultsOf } from "./support.js";

const { properties, selectors, types, "at-rules": atRules } = data.css;

/** MDN files a function or a unit under the type of value that it gives. */
const typesNamed = (name) => [types, ...Object.values(types)].map((type) => type[name]);
/** The pattern's first group wherever it matches, outside strings and addresses. */
const namesIn = (text, pattern) => [...text.replace(/".*?"|url\(.*?\)/g, "").matchAll(pattern)].map(([, name]) => name);
const ruleAround = ({ parent }) => (!parent || parent.type === "rule" ? parent : ruleAround(parent));
const isGuarded = (node) => Boolean(node) && (node.name === "supports" || isGuarded(node.parent));

// Each of these lists a node's uses: what it is called, and the features of MDN's that it may be.

const usesInValue = (value, property) => [
  ...namesIn(value, /([\w-]+)\(/g).map((name) => [`${name}()`, property?.[name] ? [property[name]] : typesNamed(name)]),
  ...namesIn(value, /([\w-]+)\(\s*from /g).map((name) => [`${name}(from …)`, [types.color[name]?.relative_syntax]]),
  ...namesIn(value, /(?<![\w#-])-?[\d.]+([a-z]+)/g).map((unit) => [unit, typesNamed(unit)]),
  ...namesIn(value, /(?<![\w-])([a-z][\w-]*)(?![\w(-])/g).map((word) => [word, [property?.[word]]]),
];

function usesInDeclaration({ prop, value, parent }) {
  // A prefix says that it is meant for some browsers only.
  if (prop.startsWith("-webkit-")) return [];
  const property = atRules[parent.name]?.[prop] ?? properties[prop];
  const hasAltText = prop === "content" && namesIn(value, /(\/)/g).length > 0;
  const altText = hasAltText ? [["The text after / in content", [property.alt_text]]] : [];
  return [[prop, [property]], ...altText, ...usesInValue(value, property)];
}

const usesInRule = ({ selector }) => namesIn(selector, /:([\w-]+)/g).map((name) => [`:${name}`, [selectors[name]]]);

const usesInAtRule = ({ name, params }) => [
  [`@${name}`, [atRules[name]]],
  ...namesIn(params, /\(([\w-]+)/g).map((feature) => [`(${feature})`, [atRules[name]?.[feature]]]),
];

const USES = { decl: usesInDeclaration, rule: usesInRule, atrule: usesInAtRule };

/** How a node breaks the early forms of nesting. MDN's data does not list these one by one. */
function nestingProblem(node) {
  const rule = ruleAround(node);
  if (!rule) return;
  if (node.type === "rule" && node.selectors.some((selector) => /^[a-z]/i.test(selector))) {
    return "A nested selector cannot start with an element's name before Safari 17.2 and Chrome 120";
  }
  if (node.type === "atrule" && node.name === "supports") {
    return "A nested @supports drops the declarations before it until Safari 17.3";
  }
  if (node.type === "atrule" && rule.selector.includes("::")) {
    return "An at-rule in a pseudo-element's rule does nothing before Safari 18.2, Firefox 132 and Chrome 130";
  }
  if (node.type === "decl" && node.parent.nodes.slice(0, node.parent.index(node)).some((each) => each.nodes)) {
    return "A declaration after a nested rule counts as before it until Safari 18.2, Firefox 132 and Chrome 130";
  }
}

export function faultsInStyles(text) {
  const faults = [];
  parse(text).walk((node) => {
    const { line } = node.source.start;
    const problem = nestingProblem(node);
    if (problem) faults.push({ line, problem });
    if (isGuarded(node)) return;
    const prefixes = node.parent.some(({ prop }) => prop === `-webkit-${node.prop}`) ? ["-webkit-"] : [];
    for (const [name, features] of USES[node.type]?.(node) ?? [])
      faults.push(...faultsOf(line, name, features, prefixes));
  });
  return faults;
}
