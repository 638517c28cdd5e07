// Takes a transfer code: asks before a player with progress is replaced, and goes to where the new one was playing.

/** @import { Career, Handover } from "../net/wire.js" */
import { counted, formatCount, formatList } from "../formats.js";
import { fromPair } from "../grid.js";
import { EARTH, post } from "../net/api.js";
import { forgetWorld, StoredValue } from "../storage.js";
import { say } from "../words.js";
import { arrival } from "./arrival.js";
import { confirmDeletion } from "./confirm.js";
import { replacePlayerInTabs } from "./farewell.js";
import { isolated } from "./names.js";

/** @type {(career: Career) => string} Such as "120 XP and 2 planets", or "" for a newcomer. */
const progressOf = ({ xp, planets, games }) =>
  formatList([
    ...(xp ? [`${formatCount(xp)} XP`] : []),
    ...(planets ? [counted(planets, "planet")] : []),
    ...(games ? [counted(games, "classic game")] : []),
  ]);

/** @param {Career} career Its page is of the kind that is open now, unless the player has only played another. */
function destinationOf({ last_planet: planet, last_season: season, games }) {
  const isOnEarth = new URLSearchParams(location.search).get("world")?.split("-")[0] === EARTH;
  const site = isOnEarth ? (season ?? planet) : (planet ?? season);
  if (!site) return { address: games ? "/classic" : isOnEarth ? `/?world=${EARTH}` : "/", cell: null };
  const address = site.season ? `/?world=${EARTH}&season=${site.season}` : `/?world=${site.world}`;
  return { address, cell: site.cell && fromPair(site.cell) };
}

/** @type {(code: string, handover: Handover) => Promise<void>} */
async function claim(code, { arriving, leaving }) {
  await post("/api/players/claim", { code });
  replacePlayerInTabs();
  // The last move and the chosen country that the browser keeps there are the other player's.
  if (leaving?.last_season) forgetWorld(leaving.last_season.world);
  const [{ address, cell }, progress] = [destinationOf(arriving), progressOf(arriving)];
  const sentence = `You now play as ${isolated(arriving.player.name)}${progress && `, with ${progress}`}.`;
  arrival.write({ sentence, cell });
  location.replace(address);
}

/**
 * Returns a sentence to show beside the code.
 * @param {string} code
 */
export async function enterCode(code) {
  /** @type {Handover} */
  const handover = await post("/page/handover", { code });
  const { arriving, leaving } = handover;
  const name = isolated(arriving.player.name);
  if (leaving?.player.id === arriving.player.id)
    return `You already play as ${name} here. Enter it on the other device.`;
  // Classic's wins that the server has yet to take are the leaving player's too.
  const unsent = new StoredValue("localStorage", "classic/unsent").read();
  const atStake =
    leaving && progressOf({ ...leaving, games: leaving.games + (Array.isArray(unsent) ? unsent.length : 0) });
  if (!atStake) {
    await claim(code, handover);
    return "";
  }
  const subject = {
    verb: "Replace",
    noun: "your player",
    goes: `${isolated(leaving.player.name)}, with ${atStake}, unless another device has that player too. You will play as ${name}.`,
    stays: say`All digging on the shared Earth, and this browser's best times and settings.`,
  };
  confirmDeletion(subject, () => claim(code, handover));
  return "";
}
