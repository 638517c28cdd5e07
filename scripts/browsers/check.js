// Holds the page to the oldest browsers in package.json. It checks the folder that it is given, as ./tsconfig.json says.
// A line that does no harm where it is unknown passes, under a comment that starts "Optional:" and says why.

import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { API } from "typescript/sync";
import { faultsInAwaits, faultsInNames, faultsInSyntax } from "./scripts.js";
import { faultsInStyles } from "./styles.js";

const folder = process.argv[2];
const typescript = new API({ cwd: process.cwd() });
const [{ program, checker }] = typescript.createSnapshot({ openProjects: [resolve("tsconfig.json")] }).getProjects();

function faultsIn(path, text) {
  if (path.endsWith(".css")) return faultsInStyles(text);
  const file = program.getSourceFile(resolve(path));
  return [
    ...faultsInSyntax(text, path.endsWith("too-old.js")),
    ...faultsInAwaits(file),
    ...faultsInNames(file, checker),
  ];
}

for (const name of readdirSync(folder, { recursive: true }).filter((name) => /\.(css|js)$/.test(name))) {
  const path = join(folder, name);
  const text = readFileSync(path, "utf8");
  for (const { line, problem } of faultsIn(path, text)) {
    if (/^\s*\/[/*] Optional: \w/.test(text.split("\n")[line - 2])) continue;
    console.error(`${path}:${line}: ${problem}`);
    process.exitCode = 1;
  }
}
typescript.close();
