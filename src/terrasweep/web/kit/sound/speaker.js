// Synthesises scores with Web Audio.

/** @import { Note } from "./scores.js" */
import { StoredValue } from "../storage.js";

const ATTACK_SECONDS = 0.008;
/** A running context keeps the sound card awake. */
const SLEEP_AFTER_MS = 20_000;

export class Speaker {
  /** @type {StoredValue<boolean>} */
  #muted = new StoredValue("localStorage", "muted");
  isMuted = this.#muted.read() === true;
  /** @type {{ context: AudioContext, output: AudioNode, noise: AudioBuffer } | null} */
  #audio = null;
  #sleepTimer = 0;

  constructor() {
    // Browsers let sound start only within a gesture, and a move's sound comes later, with its answer.
    for (const type of ["pointerup", "keydown"]) addEventListener(type, () => this.#wake(), { capture: true });
  }

  toggleMute() {
    this.isMuted = !this.isMuted;
    this.#muted.write(this.isMuted);
    // Closed, not suspended, or the rest of a fanfare would wait for the next sound.
    this.#audio?.context.close();
    this.#audio = null;
    this.#wake();
  }

  /** @param {Note[]} score */
  play(score) {
    if (!this.#audio) return;
    this.#wake();
    const { context, output, noise } = this.#audio;
    for (const { wave, hz, toHz, at, seconds, gain } of score) {
      const [start, end] = [context.currentTime + at, context.currentTime + at + seconds];
      const envelope = new GainNode(context, { gain: 0 });
      envelope.gain.setValueAtTime(0, start).linearRampToValueAtTime(gain, start + ATTACK_SECONDS);
      envelope.gain.exponentialRampToValueAtTime(gain / 100, end);
      const source =
        wave === "noise"
          ? new AudioBufferSourceNode(context, { buffer: noise, loop: true })
          : new OscillatorNode(context, { type: wave });
      const tuned = source instanceof OscillatorNode ? source : new BiquadFilterNode(context, { type: "lowpass" });
      if (tuned !== source) source.connect(tuned);
      tuned.frequency.setValueAtTime(hz, start).exponentialRampToValueAtTime(toHz ?? hz, end);
      tuned.connect(envelope).connect(output);
      source.start(start);
      source.stop(end);
    }
  }

  #wake() {
    if (this.isMuted || !globalThis.AudioContext) return;
    if (!this.#audio) {
      const context = new AudioContext();
      const output = new DynamicsCompressorNode(context);
      output.connect(context.destination);
      const noise = context.createBuffer(1, context.sampleRate / 2, context.sampleRate);
      const samples = noise.getChannelData(0);
      for (let i = 0; i < samples.length; i++) samples[i] = Math.random() * 2 - 1;
      this.#audio = { context, output, noise };
    }
    // Without a sound card these fail, and the game is silent.
    if (this.#audio.context.state !== "running") this.#audio.context.resume().catch(() => {});
    clearTimeout(this.#sleepTimer);
    this.#sleepTimer = window.setTimeout(() => this.#audio?.context.suspend().catch(() => {}), SLEEP_AFTER_MS);
  }
}
