// The map's districts: which one each cell lies in, what the server says of them, and which are cleared.

/** @import { Point, Size } from "../../kit/grid.js" */
/** @import { ClearedDistrict, DistrictPage, DistrictRow } from "../../kit/net/wire.js" */
import { Emitter } from "../../kit/events.js";
import { CHUNK, tileKey, wrap } from "../../kit/grid.js";
import { get, hasStatus, request, UnreachableError } from "../../kit/net/api.js";
import { LiveCache } from "./cache.js";
import { SPARE_CHUNKS } from "./chunks.js";
import { fetchNumbers } from "./tiles.js";

const RETRY_MS = 2000;

/** @typedef {ReturnType<typeof districtRoutes>} DistrictRoutes */

/** @param {string} worldId */
export const districtRoutes = (worldId) => ({
  numbers: fetchNumbers,
  /** @type {(cell: Point) => Promise<DistrictRow>} */
  at: ({ x, y }) => get(`/api/worlds/${worldId}/districts/at?x=${x}&y=${y}`),
  /** @type {(id: number) => Promise<DistrictRow>} */
  row: (id) => get(`/api/worlds/${worldId}/districts/${id}`),
  /** @type {(id: number) => Promise<DistrictPage>} */
  page: (id) => get(`/page/worlds/${worldId}/districts/${id}`),
  /** @type {() => Promise<ClearedDistrict[]>} */
  cleared: () => get(`/page/worlds/${worldId}/cleared`),
  /** @type {() => Promise<ArrayBuffer>} */
  colours: async () => (await request(`/page/worlds/${worldId}/colours`)).arrayBuffer(),
});

export class Districts {
  /** @type {Emitter<[key: number]>} A chunk's numbers have come. */
  arrived = new Emitter();
  /** @type {Emitter<[ids: number[]]>} More districts turn out to be cleared, whether that is news or not. */
  newlyCleared = new Emitter();
  /** @type {Emitter<[ids: number[]]>} Those of them that were cleared while the page was open, by anyone. */
  justCleared = new Emitter();
  /** @type {Emitter<[ids: number[]]>} These districts have a team's colour now, or have lost it. */
  recoloured = new Emitter();
  /** The server has described a district. */
  described = new Emitter();
  /** A name that was asked for has come. */
  named = new Emitter();
  /** @type {Map<number, { id: number, stars: number, x: number, y: number, land_cells: number }>} `x` and `y` are the heart. */
  cleared = new Map();
  /** @type {Uint8Array | null} By district, 1 more than its team's `colour`, or 0. It is null until a team holds one. */
  colours = null;
  /** @type {Map<number, { page: DistrictPage, turn: number }>} */
  #pages = new Map();
  /** @type {Map<number, string>} It is "" for a while, where the server did not answer. */
  #names = new Map();
  #isAskingName = false;
  #pagesAsked = 0;
  #hasCaughtUp = false;
  #retry = 0;
  #numbers;
  #routes;

  /**
   * @param {Size} grid
   * @param {string | null} address Of the chunks' numbers. A map with no districts has none.
   * @param {DistrictRoutes} routes
   */
  constructor(grid, address, routes) {
    this.grid = grid;
    this.address = address;
    this.exist = Boolean(address);
    /** Races use the server's own districts, and an old planet may have been saved with others. */
    this.canBeRaced = address?.startsWith("/geo/") === true;
    this.#routes = routes;
    this.#numbers = new LiveCache({
      load: (key, signal) => routes.numbers(address ?? "", key, signal),
      onArrival: (key) => this.arrived.emit(key),
      spare: SPARE_CHUNKS,
      restMs: 0,
    });
  }

  /** What a far picture needs to show the teams' colours, if there are any. */
  get territory() {
    return this.colours && this.address ? { colours: this.colours, address: this.address } : undefined;
  }

  /** @param {number[]} keys The chunks whose numbers to load, the most urgent first. */
  want(keys) {
    if (this.exist) this.#numbers.want(keys);
  }

  /**
   * Each cell's district, row by row, and 0 on water. It is undefined until it has come.
   * @param {number} key
   */
  numbersIn(key) {
    return this.#numbers.get(key);
  }

  /**
   * The same for one cell.
   * @param {Point} cell Its column wraps.
   */
  numberAt({ x: column, y }) {
    if (y < 0 || y >= this.grid.height) return 0;
    const x = wrap(column, this.grid.width);
    return this.numbersIn(tileKey(0, Math.floor(x / CHUNK), Math.floor(y / CHUNK)))?.[
      (y % CHUNK) * CHUNK + (x % CHUNK)
    ];
  }

  /**
   * The same, from the server if need be.
   * @param {Point} cell
   */
  async find(cell) {
    try {
      return this.numberAt(cell) ?? (await this.#routes.at(cell)).id;
    } catch (error) {
      if (hasStatus(error, 404) && !(error instanceof UnreachableError)) return 0;
      throw error;
    }
  }

  /**
   * What the server last said of a district, if it has been asked.
   * @param {number} id
   */
  pageOf(id) {
    return this.#pages.get(id)?.page;
  }

  /**
   * Asks the server how a district stands now.
   * @param {number} id
   */
  async describe(id) {
    const turn = ++this.#pagesAsked;
    const page = await this.#routes.page(id);
    if (turn > (this.#pages.get(id)?.turn ?? 0)) this.#pages.set(id, { page, turn });
    this.described.emit();
    return page;
  }

  /**
   * Undefined until it has come. One name is asked for at a time, so a pointer that crosses many districts costs little.
   * @param {number} id
   */
  nameOf(id) {
    const name = this.pageOf(id)?.district.name ?? this.#names.get(id);
    if (name === undefined && !this.#isAskingName) this.#askName(id);
    return name;
  }

  /** @param {number} id */
  async #askName(id) {
    this.#isAskingName = true;
    const row = await this.#routes.row(id).catch(() => void setTimeout(() => this.#names.delete(id), RETRY_MS));
    this.#names.set(id, row?.name ?? "");
    this.#isAskingName = false;
    this.named.emit();
  }

  /** Learns what was cleared while the page had no socket. */
  async catchUp() {
    if (!this.exist) return;
    clearTimeout(this.#retry);
    const rows = await this.#routes.cleared().catch((error) => {
      if (error instanceof UnreachableError || error.retryMs) this.#retry = setTimeout(() => this.catchUp(), RETRY_MS);
    });
    if (!rows) return;
    this.merge(rows, this.#hasCaughtUp);
    this.#hasCaughtUp = true;
  }

  /** Learns which teams hold what, on a world with territory. */
  async fetchColours() {
    this.recolour(new Uint8Array(await this.#routes.colours()));
  }

  /** @param {Uint8Array} colours */
  recolour(colours) {
    const ids = [];
    for (let id = 1; id < colours.length; id++) if (colours[id] !== (this.colours?.[id] ?? 0)) ids.push(id);
    if (ids.length === 0) return;
    this.colours = colours;
    this.recoloured.emit(ids);
  }

  /** @param {ClearedDistrict[]} rows */
  merge(rows, isNews = true) {
    const ids = rows.map(([id]) => id).filter((id) => !this.cleared.has(id));
    for (const [id, stars, x, y, cells] of rows) this.cleared.set(id, { id, stars, x, y, land_cells: cells });
    if (ids.length === 0) return;
    this.newlyCleared.emit(ids);
    if (isNews) this.justCleared.emit(ids);
  }
}
