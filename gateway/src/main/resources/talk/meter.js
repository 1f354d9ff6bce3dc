import { element } from "./dom.js";

const BARS = 40;
/** The microphone's blocks are 20 ms long. */
const BLOCKS_A_BAR = 3;
/** The level, in dB below full scale, at which a bar starts to rise. */
const FLOOR = 60;

/** The microphone's recent levels, moving past. For those who want less motion, the present level alone. */
export class Meter {
  #bars = Array.from({ length: BARS }, () => element("span", ""));
  #levels = this.#bars.map(() => 0);
  /** @type {number[]} */
  #blocks = [];
  #still = matchMedia("(prefers-reduced-motion: reduce)");

  /** @param {HTMLElement} container */
  constructor(container) {
    container.append(...this.#bars);
  }

  /** @param {Float32Array} samples */
  add(samples) {
    const power = samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length;
    if (this.#blocks.push(1 + (10 * Math.log10(power)) / FLOOR) < BLOCKS_A_BAR) return;
    const level = Math.max(0, ...this.#blocks.splice(0));
    this.#levels = [...this.#levels.slice(1), level];
    this.#bars.forEach((bar, i) => {
      const height = this.#still.matches ? (i < level * BARS ? 0.4 : 0) : this.#levels[i];
      bar.style.setProperty("--level", height.toFixed(2));
    });
  }
}
