// Finds what the oldest browsers lack in a script. TypeScript says which built-in or web API each name means.

import { parse } from "acorn";
import { SyntaxKind } from "typescript/ast";
import { data, faultsOf } from "./support.js";

/** The last edition whose syntax they all have. */
const EDITION = 2023;
const IN_LIBRARY = /\/lib\.[\w.]+\.d\.ts$/;
const { api } = data;
const { builtins } = data.javascript;

/** The script that turns older browsers away must run in them. */
export function faultsInSyntax(text, isForAnyBrowser) {
  const options = isForAnyBrowser ? { ecmaVersion: 5 } : { ecmaVersion: EDITION, sourceType: "module" };
  try {
    parse(text, options);
    return [];
  } catch (error) {
    return [{ line: error.loc.line, problem: `This syntax is too new: ${error.message}` }];
  }
}

function nodesIn(node, found = []) {
  found.push(node);
  node.forEachChild((child) => void nodesIn(child, found));
  return found;
}

const lineOf = (node, file) => file.getLineAndCharacterOfPosition(node.getStart()).line + 1;
const isInFunction = ({ parent }) => Boolean(parent) && (Boolean(parent.parameters) || isInFunction(parent));

export const faultsInAwaits = (file) =>
  nodesIn(file)
    .filter((node) => node.kind === SyntaxKind.AwaitExpression && !isInFunction(node))
    .map((node) => ({
      line: lineOf(node, file),
      problem: "An await outside a function can break imports before Safari 27",
    }));

/** The interfaces that extend one. MDN lists the members of a mixin, such as `Body`, under those. */
function heirsOf({ name, parent }) {
  const extendsIt = ({ types }) => types.some((type) => (type.expression ?? type.typeName).text === name.text);
  return (parent.statements ?? [])
    .filter((each) => each.heritageClauses?.some(extendsIt))
    .map((heir) => heir.name.text);
}

/** The features of MDN's that a declaration in TypeScript's library may be. */
function featuresOf(declaration, name) {
  let owner = declaration.parent;
  while (owner && !owner.name) owner = owner.parent;
  if (!owner) return [api[name] ?? api.Window[name] ?? builtins[name]];
  const ownerName = owner.name.text.replace(/^Readonly|(Constructor|Object)$/g, "") || "Object";
  const kind = /^(Big)?(Int|Uint|Float)\d+\w*Array$/.test(ownerName) ? builtins.TypedArray : undefined;
  const member = (holder) => holder?.[name] ?? holder?.[`${name}_static`] ?? holder?.[`${name.slice(2)}_event`];
  const holder = api[ownerName] ?? builtins[ownerName] ?? builtins.Intl[ownerName];
  if (holder) return [member(holder) ?? member(kind)];
  return [api[name], ...heirsOf(owner).map((heir) => member(api[heir]))];
}

/** Whether the code does without the name where it is missing, as in `navigator.vibrate?.()`. */
function isOptional(name) {
  const use = name.parent.name === name ? name.parent : name;
  return use.parent.expression === use && Boolean(use.parent.questionDotToken);
}

/** The name and the features of each event or option that a call of `callee` names in its arguments. */
function inArguments(call, callee, features) {
  const [first] = call.arguments;
  if (callee === "addEventListener" && first.kind === SyntaxKind.StringLiteral) {
    return [[`The event ${first.text}`, Object.values(api).map((target) => target[`${first.text}_event`])]];
  }
  return call.arguments
    .flatMap(({ properties }) => properties?.map(({ name }) => name?.text) ?? [])
    .map((key) => [`The option ${key}`, features.map((feature) => feature?.[`options_${key}_parameter`])]);
}

export function faultsInNames(file, checker) {
  const isRun = ({ kind, parent }) => kind === SyntaxKind.Identifier && parent.kind !== SyntaxKind.TypeReference;
  const names = nodesIn(file).filter((node) => isRun(node) && !isOptional(node));
  return checker.getSymbolAtLocation(names).flatMap((own, index) => {
    const name = names[index];
    const { parent, text } = name;
    const isUnpacked = parent.parent?.kind === SyntaxKind.ObjectBindingPattern && !parent.propertyName;
    const symbol = isUnpacked ? checker.getPropertyOfType(checker.getTypeAtLocation(parent.parent), text) : own;
    const declarations = symbol?.declarations.filter(({ path }) => IN_LIBRARY.test(path)) ?? [];
    if (!declarations.length) return [];
    const features = declarations.flatMap((declaration) => featuresOf(declaration.resolve(), text));
    const use = parent.name === name ? parent : name;
    const isCalled = use.parent.expression === use && use.parent.arguments?.length;
    const uses = [[text, features], ...(isCalled ? inArguments(use.parent, text, features) : [])];
    return uses.flatMap(([what, candidates]) => faultsOf(lineOf(name, file), what, candidates));
  });
}
