import { RATE } from "./pcm.js";

/** Samples between the present and a start from silence, so that the next chunk has time to arrive. */
const HEAD_START = 0.04 * RATE;

/**
 * Positions are whole samples on the context's clock, so that no rounding builds up.
 * @typedef {{ itemId: string, source: AudioBufferSourceNode, start: number, end: number }} Chunk
 */

/** Plays replies without gaps, and knows how much of each has been heard. */
export class Player {
  /** Called when the last chunk has played out. */
  onIdle = () => {};

  #context;
  /** @type {Chunk[]} */
  #queue = [];
  /** @type {Map<string, number>} Samples of each item that have played or are queued. */
  #samples = new Map();

  /** @param {AudioContext} context at the protocol's rate: any other would resample each chunk alone, with seams */
  constructor(context) {
    this.#context = context;
  }

  /** The items that still have audio to play. */
  get pending() {
    const now = this.#now();
    return new Set(this.#queue.filter((chunk) => chunk.end > now).map((chunk) => chunk.itemId));
  }

  /** Browsers let sound start only from a click or a key press, so call this from one. */
  unlock() {
    void this.#context.resume();
  }

  /**
   * @param {string} itemId
   * @param {Float32Array} samples
   */
  play(itemId, samples) {
    if (samples.length === 0) return;
    const buffer = this.#context.createBuffer(1, samples.length, RATE);
    buffer.getChannelData(0).set(samples);
    const source = this.#context.createBufferSource();
    source.buffer = buffer;
    source.connect(this.#context.destination);

    const now = this.#now();
    const lastEnd = this.#queue.at(-1)?.end ?? 0;
    const start = lastEnd > now ? lastEnd : now + HEAD_START;
    source.onended = () => {
      this.#queue = this.#queue.filter((chunk) => chunk.source !== source);
      if (this.#queue.length === 0) this.onIdle();
    };
    source.start(start / RATE);
    this.#queue.push({ itemId, source, start, end: start + samples.length });
    this.#count(itemId, samples.length);
  }

  /** Falls silent at once, and forgets what was queued. */
  stop() {
    const now = this.#now();
    for (const { itemId, source, start, end } of this.#queue.splice(0)) {
      source.onended = null;
      source.stop();
      this.#count(itemId, -Math.max(0, end - Math.max(start, now)));
    }
  }

  /**
   * How much of an item was played, once it has ended or been stopped. Waits for late audio do not count.
   * @param {string} itemId
   */
  playedMs(itemId) {
    return Math.floor((1000 * (this.#samples.get(itemId) ?? 0)) / RATE);
  }

  /**
   * @param {string} itemId
   * @param {number} samples
   */
  #count(itemId, samples) {
    this.#samples.set(itemId, (this.#samples.get(itemId) ?? 0) + samples);
  }

  #now() {
    return Math.round(this.#context.currentTime * RATE);
  }
}
