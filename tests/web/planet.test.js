import assert from "node:assert/strict";
import { test } from "node:test";
import { FLAGGED, HIDDEN } from "../../src/terrasweep/web/kit/codes.js";
import { tileKey } from "../../src/terrasweep/web/kit/grid.js";
import { RefusedError, UnreachableError } from "../../src/terrasweep/web/kit/net/api.js";
import { greeted, heard, MALTA, PRIVATE, SHARED, STANDING, settled } from "./fake-planet.js";

const [HERE, THERE] = [
  { x: 5, y: 6 },
  { x: 9, y: 9 },
];
const failWith = (error) => () => Promise.reject(error);
const cellsOf = (moves) => moves.map(({ x, y }) => ({ x, y }));

test("a move goes up the socket, and every listener hears its answer once", async (context) => {
  const { planet, server } = await greeted(context);
  const listeners = [heard(planet.answered), heard(planet.answered)];
  planet.play("reveal", HERE);
  const [move] = server.moves;
  assert.deepEqual(move, { type: "move", op: "reveal", ...HERE, id: move.id });
  for (let times = 0; times < 2; times++) server.answer(move, { player: { ...STANDING, hp: 2 } });
  for (const answers of listeners) {
    assert.deepEqual(
      answers.map(([{ op }, { result }, spot]) => [op, result, spot]),
      [["reveal", "revealed", HERE]],
    );
  }
  assert.deepEqual([planet.player.hp, planet.moves.outbox.moves.size], [2, 0]);
});

test("the player has worked where a move took effect, and nowhere after a shield or a miss", async (context) => {
  const { planet, server } = await greeted(context);
  const spots = heard(planet.workedAt);
  for (const op of ["drop", "shield", "chord"]) planet.play(op, HERE);
  server.answer(server.moves[0], { cell: [THERE.x, THERE.y] });
  server.answer(server.moves[1], { result: "shielded" });
  server.answer(server.moves[2], { result: "nothing" });
  assert.deepEqual(spots, [[THERE]]);
});

test("a flag shows before its answer, and goes if it is refused", async (context) => {
  const { planet, server } = await greeted(context);
  const refusals = heard(planet.refused);
  planet.play("flag", HERE);
  assert.equal(planet.codeAt(HERE), FLAGGED);
  server.say({ type: "error", id: server.moves[0].id, status: 409, error: "You are down.", retry_after: null });
  assert.deepEqual([planet.codeAt(HERE), refusals], [HIDDEN, [["You are down."]]]);
});

test("on the shared Earth a flag waits for its answer, and skills unlock at their shared levels", async (context) => {
  const { planet, server } = await greeted(context, { world: SHARED, hello: { player: { ...STANDING, level: 2 } } });
  planet.play("flag", HERE);
  assert.deepEqual([server.moves.length, planet.codeAt(HERE), planet.player.knows("pulse")], [1, HIDDEN, false]);
});

for (const [world, why] of [
  [PRIVATE, /another player's planet/],
  [SHARED, /only watch for now/],
  [{ ...SHARED, id: "earth-2" }, /Season 2 is over/],
]) {
  test(`a watcher of ${world.id} sends nothing, and is told why`, async (context) => {
    const { planet, server } = await greeted(context, { world, hello: { can_play: false, player: null } });
    const refusals = heard(planet.refused);
    planet.play("reveal", HERE);
    planet.point(HERE);
    assert.deepEqual(
      server.sent.filter(({ type }) => type !== "watch"),
      [],
    );
    assert.match(refusals[0][0], why);
  });
}

test("after a lost socket, moves go again under their ids, one at a time and in order", async (context) => {
  const { planet, server } = await greeted(context);
  planet.play("flag", HERE);
  const [first] = server.moves;
  server.say({ type: "lost" });
  planet.play("reveal", THERE);
  assert.deepEqual([planet.link, planet.waitingCells, server.moves], ["lost", [HERE, THERE], [first]]);
  server.greet();
  assert.deepEqual([planet.link, server.moves], ["live", [first, first]]);
  server.answer(first);
  assert.deepEqual(cellsOf(server.moves), [HERE, HERE, THERE]);
});

test("a second dig is held back while the first, safe one waits", async (context) => {
  const { planet, server } = await greeted(context, { world: { ...PRIVATE, revealed: 0 } });
  const refusals = heard(planet.refused);
  server.say({ type: "lost" });
  for (const cell of [HERE, THERE]) planet.play("reveal", cell);
  assert.deepEqual(planet.waitingCells, [HERE]);
  assert.match(refusals[0][0], /first dig is still waiting/);
});

test("one player's waiting moves are never played as another's", async (context) => {
  const { planet, server } = await greeted(context);
  server.say({ type: "lost" });
  planet.play("flag", HERE);
  server.greet({ player_id: "bob" });
  assert.deepEqual([server.moves, planet.codeAt(HERE)], [[], HIDDEN]);
});

test("a ban gives up the moves that wait, and that is told until it is read", async (context) => {
  const { planet, server } = await greeted(context);
  planet.play("flag", HERE);
  Object.assign(server, { fetchVisitor: failWith(new RefusedError("", 403, 0)) }).say({ type: "lost" });
  await settled();
  assert.deepEqual([planet.moves.givenUp, planet.waitingCells, planet.codeAt(HERE)], [["ban"], [], HIDDEN]);
  planet.moves.acknowledge();
  assert.deepEqual(planet.moves.givenUp, []);
});

test("a new season ends the planet before any waiting move is sent", async (context) => {
  const { planet, server } = await greeted(context, { world: SHARED });
  const endings = heard(planet.ended);
  server.say({ type: "lost" });
  planet.play("reveal", HERE);
  server.greet({ world: { ...SHARED, season: 3 } });
  assert.deepEqual([endings, server.isClosed, server.moves], [[["season"]], true, []]);
});

for (const [cause, routes, link, endings, isClosed] of [
  ["a deleted planet", { fetchWorld: failWith(new RefusedError("", 404, 0)) }, "lost", [["planet"]], true],
  ["a deleted player", { fetchVisitor: async () => ({ player: null }) }, "lost", [["player"]], true],
  ["a ban", { fetchVisitor: failWith(new RefusedError("", 403, 0)) }, "banned", [], true],
  ["a proxy's 404", { fetchWorld: failWith(new UnreachableError("", 404, 0)) }, "lost", [], false],
  ["a failing save", { fetchVisitor: failWith(new UnreachableError("", 503, 0)) }, "unavailable", [], false],
]) {
  test(`a lost socket is traced to ${cause}`, async (context) => {
    const { planet, server } = await greeted(context);
    const ended = heard(planet.ended);
    Object.assign(server, routes).say({ type: "lost" });
    await settled();
    assert.deepEqual([planet.link, ended, server.isClosed], [link, endings, isClosed]);
  });
}

test("a socket counts as refused once it has failed three times while requests work", async (context) => {
  const { planet, server } = await greeted(context);
  const links = [];
  for (let tries = 0; tries < 3; tries++) {
    server.say({ type: "lost" });
    await settled();
    links.push(planet.link);
  }
  assert.deepEqual(links, ["lost", "lost", "refused"]);
});

test("a country that a tick clears is news once, and the tick brings the counts", async (context) => {
  const { planet, server } = await greeted(context);
  const news = heard(planet.justCleared);
  const [world, countries] = [{ ...PRIVATE, revealed: 90 }, [{ ...MALTA, revealed: 50, cleared: true }]];
  for (const online of [2, 3]) server.say({ type: "tick", world, changed: [], level: 0, countries, online });
  assert.deepEqual([news, planet.world.revealed, planet.online], [[[countries]], 90, 3]);
});

test("the chunks in view are watched once, and again when a limit has passed", async (context) => {
  const { planet, server } = await greeted(context);
  const [east, west] = [tileKey(0, 2, 1), tileKey(0, 1, 1)];
  server.sent.length = 0;
  planet.watch([east, west]);
  planet.watch([west, east]);
  server.say({ type: "error", id: null, status: 429, error: "Too fast.", retry_after: 2 });
  context.mock.timers.tick(1999);
  assert.deepEqual(
    server.sent.map(({ chunks }) => chunks.join(" ")),
    ["1,1 2,1"],
  );
  context.mock.timers.tick(1);
  assert.deepEqual(server.sent.slice(1), [server.sent[0]]);
});

test("the player is not among the others", async (context) => {
  const { planet, server } = await greeted(context, { world: SHARED });
  const seen = heard(planet.othersSeen);
  const [own, other] = ["ada", "bob"].map((id) => [id, "Sam", 1, 1, "cursor"]);
  server.say({ type: "crowd", marks: [own, other] });
  assert.deepEqual(seen, [[[other]]]);
});

test("where the mines are fixed and nothing is open, one refusal ends the promise of a safe dig", async (context) => {
  const { planet, server } = await greeted(context, { world: { ...PRIVATE, revealed: 0 } });
  planet.play("reveal", { x: 1, y: 1 });
  server.say({ type: "error", id: server.moves[0].id, status: 409, error: "Used." });
  planet.play("reveal", { x: 1, y: 1 });
  assert.deepEqual([planet.isFirstDig, ...server.moves.map(({ first }) => first)], [false, true, undefined]);
});

test("a dig that may have been a landing is not sent again once the server could have forgotten it", async (context) => {
  const { planet, server } = await greeted(context, { world: SHARED });
  planet.play("reveal", { x: 1, y: 1 });
  planet.moves.pause();
  context.mock.timers.tick(600_000);
  server.greet();
  assert.deepEqual([server.moves.length, planet.moves.givenUp], [1, ["late"]]);
});
