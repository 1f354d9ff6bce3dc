// Runs on the audio thread, and posts the microphone's samples at the protocol's rate.

import { Resampler } from "./resampler.js";

/** The server cannot notice a pause before it has the audio, so a block is short. */
const BLOCK_SECONDS = 0.02;

class Capture extends AudioWorkletProcessor {
  #resampler;
  #block = new Float32Array(Math.round(sampleRate * BLOCK_SECONDS));
  #filled = 0;

  /** @param {{ processorOptions: { rate: number } }} options */
  constructor({ processorOptions }) {
    super();
    this.#resampler = new Resampler(sampleRate, processorOptions.rate);
  }

  /** @param {Float32Array[][]} inputs */
  process(inputs) {
    for (const sample of inputs[0][0] ?? []) {
      this.#block[this.#filled++] = sample;
      if (this.#filled === this.#block.length) {
        const samples = this.#resampler.push(this.#block);
        this.port.postMessage(samples, [samples.buffer]);
        this.#filled = 0;
      }
    }
    return true;
  }
}

registerProcessor("capture", Capture);
