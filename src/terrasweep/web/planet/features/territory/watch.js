// Keeps the teams' colours and the player's own team current. A quiet world costs no requests.

/** @import { Membership } from "../../../kit/net/wire.js" */
/** @import { SharedScene } from "../../shared/scene.js" */
import { Emitter } from "../../../kit/events.js";
import { get } from "../../../kit/net/api.js";

export const OWN_TEAM = "/api/players/me/team";
export const INVITATION = "#team=";

/** It is longer than a crowd's shared answer is kept, so the second look after a change is sure to see it. */
const REST_MS = 2100;
/** In a crowd each page waits longer, so that together they ask about 25 times a second at most. */
const REST_MS_A_PLAYER = 40;
/** From about this many players, the server shares its answers. */
const CROWD = 10;

/** Returns a team's code from the address, where the fragment keeps it from servers' logs, and removes it. */
export function takeInvitation() {
  if (!location.hash.startsWith(INVITATION)) return null;
  const code = location.hash.slice(INVITATION.length);
  location.replace("#");
  return code;
}

export class TerritoryWatch {
  /** @type {Membership | null} */
  team = null;
  teamChanged = new Emitter();
  /** Any player or team may have been renamed, or may have gone. */
  namesChanged = new Emitter();
  /** The colours have been read again, as something had changed. */
  looked = new Emitter();
  #looksDue = 0;
  #isResting = false;
  #areNamesStale = false;
  #teamTurn = 0;
  #planet;

  /** @param {SharedScene} scene */
  constructor({ planet, me }) {
    this.#planet = planet;
    let [names, playerId] = [planet.namesVersion, ""];
    planet.districts.newlyCleared.on(() => this.#expire());
    planet.changed.on(() => {
      if (names === planet.namesVersion) return;
      [names, this.#areNamesStale] = [planet.namesVersion, true];
      this.#expire();
    });
    me.changed.on(() => {
      if (me.id && me.id !== playerId) this.fetchTeam().catch(() => {});
      playerId = me.id ?? "";
    });
    document.addEventListener("visibilitychange", () => this.#look());
  }

  async fetchTeam() {
    const turn = ++this.#teamTurn;
    const team = await get(OWN_TEAM);
    if (turn === this.#teamTurn) this.setTeam(team);
  }

  /** @param {Membership | null} team */
  setTeam(team) {
    this.#teamTurn++;
    this.team = team;
    this.teamChanged.emit();
  }

  #expire() {
    this.#looksDue = this.#planet.online < CROWD ? 1 : 2;
    this.#look();
  }

  async #look() {
    if (this.#isResting || this.#looksDue === 0 || document.hidden || this.#planet.link !== "live") return;
    this.#isResting = true;
    this.#looksDue--;
    if (this.#areNamesStale) this.#forgetNames();
    await this.#planet.districts.fetchColours().then(
      () => this.looked.emit(),
      () => this.#looksDue++,
    );
    setTimeout(
      () => {
        this.#isResting = false;
        this.#look();
      },
      Math.max(REST_MS, this.#planet.online * REST_MS_A_PLAYER),
    );
  }

  #forgetNames() {
    this.#areNamesStale = false;
    this.namesChanged.emit();
    if (this.team) this.fetchTeam().catch(() => {});
  }
}
