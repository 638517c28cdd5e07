// A place in a recording, which moves on with time or jumps.

/** @import { Recording } from "./types.js" */
import { clamp } from "../../kit/grid.js";
import { boardAfter, replayOn } from "./recording.js";

/** The untouched board shows for this long before the first move. */
const LEAD_MS = 500;

export class Playback {
  /** How many of the moves are played. */
  moves = 0;
  #ms = -LEAD_MS;

  /** @param {Recording} recording */
  constructor(recording) {
    this.recording = recording;
    this.position = boardAfter(recording, 0);
  }

  get seconds() {
    return Math.max(this.#ms, 0) / 1000;
  }

  get isAtEnd() {
    return this.moves === this.recording.actions.length;
  }

  get lastAction() {
    return this.moves ? this.recording.actions[this.moves - 1] : null;
  }

  /** @param {number} moves */
  seek(moves) {
    const { mines, actions } = this.recording;
    const target = clamp(moves, 0, actions.length);
    if (target < this.moves) [this.position, this.moves] = [boardAfter(this.recording, 0), 0];
    while (this.moves < target) replayOn(this.position, mines, actions[this.moves++]);
    this.#ms = this.lastAction?.[3] ?? -LEAD_MS;
  }

  /** @param {number} milliseconds */
  advance(milliseconds) {
    const [{ actions }, ms] = [this.recording, this.#ms + milliseconds];
    let moves = this.moves;
    while (moves < actions.length && actions[moves][3] <= ms) moves++;
    this.seek(moves);
    if (!this.isAtEnd) this.#ms = ms;
  }
}
