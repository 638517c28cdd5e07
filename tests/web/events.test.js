import assert from "node:assert/strict";
import { test } from "node:test";
import { Emitter } from "../../src/terrasweep/web/kit/events.js";

test("every listener hears every event, in the order in which they were added", () => {
  const [moved, heard] = [new Emitter(), []];
  moved.emit(0, 0);
  for (const name of ["sound", "coach"]) moved.on((x, y) => heard.push(`${name} ${x},${y}`));
  moved.emit(1, 2);
  moved.emit(3, 4);
  assert.deepEqual(heard, ["sound 1,2", "coach 1,2", "sound 3,4", "coach 3,4"]);
});
