import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { listenToKeyboard } from "../../src/terrasweep/web/planet/input/keyboard.js";

test("each feature's folder is in exactly one list", () => {
  const features = new URL("../../src/terrasweep/web/planet/features/", import.meta.url);
  const lists = ["list.js", "shared.js"].map((name) => readFileSync(new URL(name, features), "utf8"));
  const listed = [...lists.join("").matchAll(/^export .* from "\.\/([\w-]+)\//gm)].map(([, folder]) => folder);
  const folders = readdirSync(features).filter((name) => !name.includes("."));
  assert.deepEqual(listed.sort(), folders.sort());
});

test("a feature's key works, and a second feature cannot take it", () => {
  const [listeners, pressed] = [[], []];
  globalThis.addEventListener = (_type, listener) => listeners.push(listener);
  globalThis.document = { querySelector: () => null };
  const bindKeys = listenToKeyboard({}, {}, {});
  bindKeys({ g: () => pressed.push("first") });
  assert.throws(() => bindKeys({ g: () => pressed.push("second") }), /key g is bound twice/);
  for (const listener of listeners) listener({ key: "G", preventDefault() {} });
  assert.deepEqual(pressed, ["first"]);
});
