// The player on this planet, with what follows from the server's clock alone.

/** @import { Balance, Standing } from "../../kit/net/wire.js" */
import { Emitter } from "../../kit/events.js";
import { clamp } from "../../kit/grid.js";

export class Player {
  /** @type {Standing | null} Null for a watcher, and until the server has spoken. */
  standing = null;
  /** @type {Emitter<[before: Standing, after: Standing]>} Not for what a greeting brings: that is not news. */
  changed = new Emitter();
  #secondsBehindServer = 0;

  /** @param {Balance} balance */
  constructor(balance) {
    this.balance = balance;
  }

  /**
   * @param {Standing | null} standing
   * @param {number} serverNow
   */
  greet(standing, serverNow) {
    this.standing = standing;
    this.#secondsBehindServer = serverNow - Date.now() / 1000;
  }

  /** @param {Standing} standing */
  update(standing) {
    const before = this.standing;
    this.standing = standing;
    if (before) this.changed.emit(before, standing);
  }

  /** In the server's epoch seconds. */
  get now() {
    return Date.now() / 1000 + this.#secondsBehindServer;
  }

  get secondsDown() {
    return this.#secondsUntil(this.standing?.down_until, this.balance.down_seconds);
  }

  /** No message says when a player is up again. */
  get hp() {
    if (!this.standing) return 0;
    return this.standing.down_until && !this.secondsDown ? this.balance.hit_points : this.standing.hp;
  }

  /** From 0 to 1. */
  get shareOfLevel() {
    if (!this.standing) return 0;
    const { xp, level_xp: start, next_level_xp: end } = this.standing;
    return (xp - start) / (end - start);
  }

  /** The seconds until a countdown next shows another number, or null when none runs. */
  get secondsToNextCount() {
    if (!this.standing) return null;
    const waits = [this.secondsDown, ...Object.keys(this.balance.skills).map((skill) => this.cooldownOf(skill))];
    const running = waits.filter(Boolean).map((wait) => wait % 1 || 1);
    return running.length ? Math.min(...running) : null;
  }

  /** @param {string} skill */
  knows(skill) {
    return (this.standing?.level ?? 0) >= this.balance.skills[skill].level;
  }

  /** @param {string} skill */
  cooldownOf(skill) {
    return this.#secondsUntil(this.standing?.ready_at[skill], this.balance.skills[skill].cooldown_seconds);
  }

  /**
   * @param {number | null | undefined} time
   * @param {number} most The clocks differ by the greeting's delay, which would start a count one too high.
   */
  #secondsUntil(time, most) {
    return time ? clamp(time - this.now, 0, most) : 0;
  }
}
