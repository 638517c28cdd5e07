// A `Planet` whose server the test plays, on a clock that the test turns.

import { HIDDEN } from "../../src/terrasweep/web/kit/codes.js";
import { CHUNK, tileKey } from "../../src/terrasweep/web/kit/grid.js";
import { Planet } from "../../src/terrasweep/web/planet/state/planet.js";

const BALANCE = {
  hit_points: 3,
  down_seconds: 30,
  skills: {
    drop: { level: 1, shared_level: 1, cooldown_seconds: 9 },
    pulse: { level: 2, shared_level: 5, cooldown_seconds: 9, radius: 3 },
  },
  crews: {
    ranks: [
      { level: 1, crews: 1, cells_a_second: 8, abilities: [] },
      { level: 4, crews: 2, cells_a_second: 8, abilities: [] },
      { level: 9, crews: 2, cells_a_second: 1500, abilities: ["boats"] },
    ],
    bank_seconds: 3600,
  },
};
export const NO_CREWS = { count: 0, level: 1, goal: null, working: [], knots: 0, banked_seconds: 0, waits_for: null };
export const PRIVATE = { id: "p1", season: null, width: 1024, height: 512, version: 1, revealed: 40 };
export const SHARED = { ...PRIVATE, id: "earth", season: 2 };
export const STANDING = { hp: 3, level: 1, kits: 1, landed: true, down_until: null, ready_at: {} };
export const MALTA = { id: "MLT", name: "Malta", revealed: 0, cleared: false };

/** Lets promises settle. */
export const settled = () => new Promise(setImmediate);

/** The arguments of each event from now on. */
export function heard(event) {
  const events = [];
  event.on((...args) => events.push(args));
  return events;
}

/**
 * The planet has had its greeting, and has its first chunk: all of it hidden, but for the `codes` by "x,y".
 * With `districts`, the routes for those, its map has some.
 */
export async function greeted(context, { world = PRIVATE, hello, codes = {}, districts } = {}) {
  context.mock.timers.enable({ apis: ["setTimeout", "Date"] });
  const chunk = { version: 1, codes: new Uint8Array(CHUNK ** 2).fill(HIDDEN), regions: new Uint16Array(CHUNK ** 2) };
  for (const [cell, code] of Object.entries(codes)) {
    const [x, y] = cell.split(",").map(Number);
    chunk.codes[y * CHUNK + x] = code;
  }
  const server = {
    sent: [],
    isClosed: false,
    get moves() {
      return this.sent.filter(({ type }) => type === "move");
    },
    greet: (more) =>
      server.say({
        type: "hello",
        world,
        can_play: true,
        player: STANDING,
        player_id: "ada",
        online: 1,
        now: 0,
        ...more,
      }),
    answer: (move, more) => server.say({ type: "answer", id: move.id, result: "revealed", player: STANDING, ...more }),
    fetchVisitor: async () => ({ player: { id: "ada" } }),
    fetchWorld: async () => world,
    fetchCountries: async () => [MALTA],
    fetchCrews: async () => ({ crews: NO_CREWS, knots: [] }),
    fetchChunk: async () => chunk,
    districts,
    onStoredElsewhere() {},
    openSocket(hear) {
      server.say = hear;
      return { send: (message) => server.sent.push(message), close: () => Object.assign(server, { isClosed: true }) };
    },
  };
  const planet = new Planet(
    { world, balance: BALANCE, atlas: [{ id: MALTA.id }], geography: { districts: districts && "/geo/" } },
    server,
  );
  server.greet(hello);
  planet.watch([tileKey(0, 0, 0)]);
  await settled();
  return { planet, server };
}
