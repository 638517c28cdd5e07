// The page's list of a planet's people, and what it says of them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Company } from "../../src/terrasweep/web/planet/features/friends/company.js";
import { describeChange } from "../../src/terrasweep/web/planet/features/friends/news.js";
import { greeted, PRIVATE, settled } from "./fake-planet.js";

const ADA = { id: "ada", name: "Ada", is_owner: true, is_online: true, cell: null };
const BOB = { id: "bob", name: "Bob", is_owner: false, is_online: true, cell: null };
const TICK = { type: "tick", world: PRIVATE, changed: [], level: 0, countries: [], online: 1 };

test("the list is read again only when it may have changed, and a slow, older answer is dropped", async (context) => {
  const { planet, server } = await greeted(context);
  const asked = [];
  const company = new Company(planet, () => new Promise((answer) => asked.push(answer)));
  server.say(TICK);
  assert.deepEqual([asked.length, planet.hasCompany], [1, false]);
  server.say({ ...TICK, names_changed: true });
  assert.deepEqual([asked.length, planet.hasCompany], [2, true]);
  asked[1]({ people: [{ ...ADA }, { ...BOB }] });
  asked[0]({ people: [{ ...ADA }] });
  await settled();
  server.say({ type: "crowd", marks: [["bob", "Bob", 7, 8, "cursor"]] });
  assert.deepEqual(company.present, [{ ...BOB, cell: [7, 8] }]);
});

test("a guest is told whose planet it is, and everyone who came and went", () => {
  const said = (...facts) => describeChange(...facts).replace(/[\u2068\u2069]/g, "");
  assert.equal(said([], [ADA, BOB], "bob"), "You are a guest on Ada's planet.");
  assert.equal(said([], [ADA], "ada"), "");
  assert.equal(said([ADA], [ADA, BOB], "ada"), "Bob has joined.");
  assert.equal(said([ADA, BOB], [ADA], "ada"), "Bob is no longer on this planet.");
  assert.equal(said([ADA, BOB], [], "bob"), "");
});
