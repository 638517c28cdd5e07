import assert from "node:assert/strict";
import { test } from "node:test";
import { atStartAndRest, whenChanged } from "../../src/terrasweep/web/kit/timing.js";

test("a burst of any length runs the work at its start and after its last call, and one call runs it once", (context) => {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  let [latest, seen] = [0, []];
  const ask = atStartAndRest(() => seen.push(latest), 150);
  for (const calls of [1, 2, 10, 11, 100]) {
    seen = [];
    for (latest = 1; latest < calls; latest++) {
      ask();
      context.mock.timers.tick(15);
    }
    ask();
    for (let rest = 0; rest < 3; rest++) context.mock.timers.tick(150);
    assert.deepEqual(seen, [...new Set([1, calls])]);
  }
});

test("work that depends on some values runs at first, and then only when one has changed", () => {
  let values = [undefined, 1];
  const seen = [];
  const ask = whenChanged(
    () => [...values],
    () => seen.push(String(values)),
  );
  for (values of [values, values, [undefined, 2], [0, 2], [0, 2], [undefined, 1]]) ask();
  assert.deepEqual(seen, [",1", ",2", "0,2", ",1"]);
});
