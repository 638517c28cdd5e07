// The rules of a world, as far as the page has to know them. Only this file tells one kind of world from another.

/** @import { Summary } from "../../kit/net/wire.js" */
import { EARTH } from "../../kit/net/api.js";

/** @typedef {ReturnType<typeof rulesOf>} Rules */

/** @param {Pick<Summary, "id" | "season">} world */
export function rulesOf({ id, season }) {
  const isShared = season !== null;
  return Object.freeze({
    /** One player digs, invites guests and may delete the world. */
    hasOwner: !isShared,
    /** Every visitor is made a player, and may dig. */
    isOpenToAll: id === EARTH,
    /** Nobody digs any more. */
    isOver: isShared && id !== EARTH,
    /** Strangers dig here too, and the features in `features/shared.js` show them. */
    showsPlayers: isShared,
    /** Each player's first dig opens safe ground near the cell, and not the cell itself. */
    landsNewcomers: isShared,
    /** A flag on a mine stays for good, and one on a safe cell costs a hit point. */
    judgesFlags: isShared,
    /** There is no seed to show, and counts of mines are estimates. */
    hasSecretMines: isShared,
    /** A cleared district has a holder, and their team's colour. */
    hasTerritory: isShared,
    /** A cleared district earns stars. */
    givesStars: !isShared,
    /** Clearing districts earns crews, which play the obvious moves. */
    hasCrews: !isShared,
    /** @type {"level" | "shared_level"} Which of a skill's levels in the balance table unlocks it. */
    skillLevel: isShared ? "shared_level" : "level",
    /** The name under which the browser keeps things about this world. `earth` is another world each season. */
    storageName: isShared ? `${EARTH}-${season}` : id,
  });
}
