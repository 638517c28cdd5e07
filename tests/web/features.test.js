import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import * as everywhere from "../../src/terrasweep/web/planet/features/list.js";
import * as shared from "../../src/terrasweep/web/planet/features/shared.js";
import { listenToKeyboard } from "../../src/terrasweep/web/planet/input/keyboard.js";

test("each feature's folder is in exactly one list", () => {
  const entries = readdirSync(new URL("../../src/terrasweep/web/planet/features", import.meta.url));
  const folders = entries.filter((name) => !name.includes("."));
  assert.deepEqual([...Object.keys(everywhere), ...Object.keys(shared)].sort(), folders.sort());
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
