// Who this browser's player is.

/** @import { Player } from "../../kit/net/wire.js" */
/** @import { Planet } from "../state/planet.js" */
import { Emitter } from "../../kit/events.js";
import { fetchVisitor, retrying, UnreachableError } from "../../kit/net/api.js";

const ASK_AGAIN_MS = 5000;

export class Me {
  changed = new Emitter();
  /** @type {Player | null} */
  identity = null;

  /** @param {Planet} planet */
  constructor(planet) {
    this.planet = planet;
    const asked = retrying(fetchVisitor, (error) => (error instanceof UnreachableError ? ASK_AGAIN_MS : null));
    asked.then(({ player }) => planet.playerId || this.update(player)).catch(() => {});
    /** @type {string | null} */
    let heard = null;
    planet.changed.on(() => {
      const { playerId: id, playerName: name } = planet;
      if (id && name && (name !== heard || id !== this.identity?.id)) this.update({ id, name });
      heard = name;
    });
  }

  /** The socket names the player first, but not in a season that is over. */
  get id() {
    return this.planet.playerId ?? this.identity?.id ?? null;
  }

  /** @param {Player | null} identity */
  update(identity) {
    this.identity = identity;
    this.changed.emit();
  }
}
