/**
 * @typedef {object} World
 * @property {string} id
 * @property {number} width
 * @property {number} height
 * @property {number} land_cells
 * @property {number} seed
 * @property {number} density
 * @property {number} version
 * @property {number} mines
 * @property {number} revealed
 * @property {number} flagged
 * @property {number} defused
 * @property {number} exploded
 * @property {boolean} flooding
 */
/** @typedef {{ id: string, seed: number, density: number, revealed: number, played_at: number }} Listing */
/** @typedef {{ player: { id: string, name: string } | null, planets: Listing[] }} Visitor */
/** @typedef {{ seed?: number, density?: number }} Recipe */

export class UnreachableError extends Error {}
export class NotFoundError extends Error {}

/**
 * Throws an error whose message is a sentence for the player.
 * @type {(path: string, options?: RequestInit) => Promise<Response>}
 */
export async function request(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new UnreachableError("The server cannot be reached.");
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({}));
  const Kind = response.status === 404 ? NotFoundError : Error;
  throw new Kind(answer.error ?? `The server answered with status ${response.status}.`);
}

/** @type {(path: string, body: object) => Promise<any>} */
async function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  return (await request(path, { method: "POST", headers, body: JSON.stringify(body) })).json();
}

/** @type {() => Promise<Visitor>} */
export const fetchVisitor = async () => (await request("/page/visitor")).json();

/** @type {(id: string) => Promise<World>} */
export const fetchWorld = async (id) => (await request(`/api/worlds/${encodeURIComponent(id)}`)).json();

/**
 * Makes a planet, and first a player if this browser has none.
 * @type {(recipe: Recipe) => Promise<World>}
 */
export async function createWorld(recipe) {
  if (!(await fetchVisitor()).player) {
    await post("/api/players", {});
    if (!(await fetchVisitor()).player) throw new Error("Allow cookies for this site: one keeps your planets yours.");
  }
  return post("/api/worlds", recipe);
}
