import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settled } from "node:timers/promises";
import { Finder } from "../../src/terrasweep/web/planet/features/search/finder.js";

function slowFinder() {
  const asked = [];
  const finder = new Finder((text) => new Promise((answer, fail) => asked.push({ text, answer, fail })));
  return { finder, asked, texts: () => asked.map(({ text }) => text) };
}

test("typing makes one request at a time, and the last is for the last text", async () => {
  const { finder, asked, texts } = slowFinder();
  for (const typed of ["b", "be", "ber", "ber "]) finder.seek(typed);
  asked[0].answer(["Brazil"]);
  await settled();
  assert.deepEqual([finder.answer.places, finder.isCurrent], [["Brazil"], false]);
  asked[1].answer(["Berlin"]);
  await settled();
  finder.seek(" ber");
  assert.deepEqual([finder.answer.places, finder.isCurrent, texts()], [["Berlin"], true, ["b", "ber"]]);
});

test("an answer that comes after the box is emptied is dropped", async () => {
  const { finder, asked } = slowFinder();
  finder.seek("b");
  finder.seek("");
  asked[0].answer(["Brazil"]);
  await settled();
  assert.deepEqual([finder.answer, finder.isCurrent], [null, true]);
});

test("a failed search is tried again only when it is asked for", async () => {
  const { finder, asked, texts } = slowFinder();
  finder.seek("b");
  asked[0].fail(new Error("Away"));
  await settled();
  assert.deepEqual([finder.answer.error.message, texts()], ["Away", ["b"]]);
  finder.seek("b");
  assert.deepEqual(texts(), ["b", "b"]);
});
