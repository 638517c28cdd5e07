// Both kinds of match, against a stand-in for the network and with the clock held still.

import assert from "node:assert/strict";
import { afterEach, beforeEach, mock, test } from "node:test";
import { InstantMatch } from "../../src/terrasweep/web/classic/game/instant.js";
import { describeScoring } from "../../src/terrasweep/web/classic/game/measures.js";
import { RankedMatch } from "../../src/terrasweep/web/classic/game/ranked.js";
import { Tickets } from "../../src/terrasweep/web/classic/game/tickets.js";
import { HIDDEN } from "../../src/terrasweep/web/kit/codes.js";

const CHOICE = { width: 9, height: 9, mines: 10, no_guess: false, win_by_flags: false, mode: "instant" };
const TICKET = { id: "game", seed: "3f".repeat(32) };
const [MIDDLE, CORNER] = [
  { x: 4, y: 4 },
  { x: 0, y: 0 },
];
const UNREACHABLE = 0;

/** By the last word of a path: the statuses to answer with before succeeding, and the requests that came. */
let failures, requests;
let endings, ticketArrives, socket;
const listener = { change() {}, refusal() {}, end: (ending) => endings.push(ending) };

beforeEach(() => {
  [failures, requests, endings, ticketArrives] = [{}, {}, [], null];
  mock.timers.enable({ apis: ["setTimeout", "Date"] });
  mock.method(globalThis, "fetch", async (path, options) => {
    const route = path.split("/").at(-1);
    requests[route] = [...(requests[route] ?? []), { ...options, at: Date.now() }];
    if (route === "instant-games") await ticketArrives;
    const status = failures[route]?.shift() ?? 200;
    if (status === UNREACHABLE) throw new TypeError("Failed to fetch");
    const answer = status === 200 ? { ...TICKET, ...SCORED.game } : { error: `Refused with ${status}.` };
    return { ok: status === 200, status, headers: new Map(), json: async () => answer };
  });
});
afterEach(() => mock.reset());

async function pass(milliseconds) {
  for (let passed = 0; passed <= milliseconds; passed += 100) {
    if (passed) mock.timers.tick(100);
    await new Promise(setImmediate);
  }
}

const instant = (saved = null) => new InstantMatch(CHOICE, { most_actions: 20_000 }, new Tickets(), listener, saved);

async function win() {
  const match = instant();
  match.play("reveal", MIDDLE);
  await pass(0);
  for (const [index, isMine] of match.position.mines.entries()) {
    if (!isMine) match.play("reveal", { x: index % 9, y: Math.floor(index / 9) });
  }
  assert.equal(match.position.status, "won");
  await pass(4000);
  return match;
}

const receiptOfAWin = () => win().then(() => endings[0].receipt);

const SCORED = { link: "/classic?replay=game", problem: "", game: { scored: true, seconds: 7 } };

for (const [route, statuses] of [
  ["start", [UNREACHABLE, 409]],
  ["start", [503, 502, 429]],
  ["log", [UNREACHABLE, 503, 502, 429]],
]) {
  test(`a win is scored though its ${route} meets ${statuses}`, async () => {
    failures[route] = [...statuses];
    assert.deepEqual(await receiptOfAWin(), SCORED);
    assert.ok(requests[route].every(({ keepalive }) => keepalive));
  });
}

for (const [route, statuses, why = `Refused with ${statuses.at(-1)}.`] of [
  ["start", [400]],
  ["start", Array(5).fill(503), "The server was away when this game began."],
  ["start", Array(5).fill(429), "The server was limiting requests when this game began."],
  ["log", [400]],
  ["log", [UNREACHABLE, 409]],
]) {
  test(`a win is unscored once its ${route} has met ${statuses}`, async () => {
    failures[route] = [...statuses];
    const { link, problem } = await receiptOfAWin();
    assert.deepEqual([link, problem], [endings[0].link, why]);
    assert.equal(requests[route].length, statuses.length);
    assert.ok(requests[route].at(-1).at - requests[route][0].at < 2000);
  });
}

test("a win that the server timed otherwise says why", () => {
  assert.equal(describeScoring({ scored: true, seconds: 12.345 }, 12.345), "");
  assert.match(describeScoring({ scored: true, seconds: 20 }, 12), /in 12.00 s, but .* late, .* 20.00 s/);
  assert.match(describeScoring({ scored: false, seconds: 12 }, 12), /^Unscored/);
});

test("a win's log is sent until it is taken, even once the player has begun another game", async () => {
  failures.log = [...Array(20).fill(UNREACHABLE), 503, 429];
  const match = await win();
  assert.match(match.warning, /cannot be reached. Your win will be sent again/);
  match.close();
  await pass(60_000);
  assert.deepEqual(await endings[0].receipt, SCORED);
  assert.deepEqual([requests.log.length, match.saved.receipt], [23, SCORED]);
});

for (const [lateMs, warning] of [
  [3900, ""],
  [4100, "The server's seed did not arrive in time. This game is unscored."],
]) {
  test(`a first click ${lateMs} ms before its seed waits off the clock, and takes no blind click after it`, async () => {
    ticketArrives = new Promise((arrive) => setTimeout(arrive, lateMs));
    const match = instant();
    match.play("reveal", MIDDLE);
    match.play("reveal", CORNER);
    await pass(Math.min(lateMs, 4000));
    assert.deepEqual([match.saved.actions, match.seconds, match.warning], [[["reveal", 4, 4, 0]], 0, warning]);
  });
}

test("a game that is being brought back can be saved again, and takes no blind click", async () => {
  const saved = { deal: { ...TICKET, startedAt: 0, problem: "" }, actions: [["reveal", 4, 4, 0]], receipt: undefined };
  const match = instant(structuredClone(saved));
  assert.deepEqual(match.saved, saved);
  match.play("reveal", CORNER);
  await pass(0);
  assert.deepEqual([match.saved, match.position.status], [saved, "playing"]);
});

class FakeSocket {
  static OPEN = 1;
  readyState = 1;
  sent = [];
  constructor() {
    socket = this;
  }
  send = (text) => this.sent.push(JSON.parse(text));
  close() {}
  answer = (message) => this.onmessage({ data: JSON.stringify(message) });
  show = (id, status, more) =>
    this.answer({ type: "game", id, game: { ...CHOICE, id: "game", status, cells: Array(81).fill(HIDDEN), ...more } });
}

async function ranked(status) {
  const page = { window: globalThis, location: { origin: "http://here" }, addEventListener() {} };
  Object.assign(globalThis, page, { WebSocket: FakeSocket });
  const match = new RankedMatch({ ...CHOICE, mode: "ranked" }, listener, null);
  await pass(0);
  socket.show(null, status);
  return match;
}

test("a ranked game takes a second reveal only once the first has opened, and then without waiting", async () => {
  const match = await ranked("ready");
  for (const cell of [MIDDLE, CORNER]) match.play("reveal", cell);
  socket.show(socket.sent[0].id, "playing");
  for (const x of [1, 2]) match.play("reveal", { x, y: 0 });
  assert.deepEqual(
    socket.sent.map(({ x }) => x),
    [4, 1, 2],
  );
});

test("a ranked game that another tab has ended shows its end at the next click", async () => {
  const match = await ranked("playing");
  const first = socket;
  match.play("reveal", CORNER);
  first.answer({ type: "error", id: first.sent[0].id, status: 409, error: "This game is over." });
  assert.notEqual(socket, first);
  socket.show(null, "won", { mine_cells: [], seconds: 7, clicks: 3 });
  assert.deepEqual([match.position.status, endings[0].key, endings[0].seconds], ["won", "game", 7]);
});

for (const status of [503, 429]) {
  test(`ranked moves refused with ${status} go again in their order and under their ids, over a new socket too`, async () => {
    const match = await ranked("playing");
    const first = socket;
    for (const op of ["flag", "reveal"]) match.play(op, CORNER);
    for (const { id } of first.sent) first.answer({ type: "error", id, status, error: "Later.", retry_after: 2 });
    match.play("reveal", MIDDLE);
    assert.match(match.warning, /Your 3 moves will be/);
    first.onclose();
    await pass(300);
    socket.show(null, "playing");
    assert.deepEqual([first.sent.length, socket.sent], [2, []]);
    await pass(3000);
    for (const count of [1, 2, 3]) {
      assert.equal(socket.sent.length, count);
      socket.show(socket.sent.at(-1).id, "playing");
    }
    assert.deepEqual([socket.sent.slice(0, 2), socket.sent[2].x, match.warning], [first.sent, MIDDLE.x, ""]);
  });
}
