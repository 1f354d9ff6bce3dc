/** Zero crossings of the sinc on each side of an output sample. */
const LOBES = 24;
/** Where the filter cuts, as a share of the lower rate's Nyquist frequency. */
const CUTOFF = 0.9;

/** Converts a stream's sample rate with a windowed sinc. How the stream is cut into pieces makes no difference. */
export class Resampler {
  /** One filter for each place between two input samples where an output sample can fall. */
  #filters;
  /** From one output sample to the next, in those places. */
  #step;
  /** Where the next output sample's window starts in `#held`, in those places. */
  #position = 0;
  /** @type {Float32Array} */
  #held;

  /**
   * @param {number} from samples a second
   * @param {number} to samples a second
   */
  constructor(from, to) {
    const divisor = greatestCommonDivisor(from, to);
    const places = to / divisor;
    const cutoff = CUTOFF * Math.min(1, to / from);
    const reach = Math.ceil(LOBES / cutoff);
    this.#step = from / divisor;
    this.#filters = Array.from({ length: places }, (_, place) => filter(place / places, reach, cutoff));
    this.#held = new Float32Array(reach - 1);
  }

  /**
   * Returns every output sample whose window is now complete.
   * @param {Float32Array} samples
   */
  push(samples) {
    const input = new Float32Array(this.#held.length + samples.length);
    input.set(this.#held);
    input.set(samples, this.#held.length);

    const places = this.#filters.length;
    const room = (input.length - this.#filters[0].length + 1) * places - this.#position;
    const output = new Float32Array(Math.max(0, Math.ceil(room / this.#step)));
    for (let i = 0; i < output.length; i++, this.#position += this.#step) {
      const first = Math.floor(this.#position / places);
      const taps = this.#filters[this.#position % places];
      let sum = 0;
      for (let tap = 0; tap < taps.length; tap++) {
        sum += taps[tap] * input[first + tap];
      }
      output[i] = sum;
    }
    this.#held = input.subarray(Math.floor(this.#position / places));
    this.#position %= places;
    return output;
  }
}

/**
 * A low-pass filter under a Blackman window.
 * @param {number} offset of its centre past an input sample, from 0 to 1
 * @param {number} reach input samples on each side
 * @param {number} cutoff as a share of the input's Nyquist frequency
 */
function filter(offset, reach, cutoff) {
  return Float32Array.from({ length: 2 * reach }, (_, tap) => {
    const x = Math.PI * (tap - (reach - 1) - offset);
    const taper = 0.42 + 0.5 * Math.cos(x / reach) + 0.08 * Math.cos((2 * x) / reach);
    return taper * (x === 0 ? cutoff : Math.sin(cutoff * x) / x);
  });
}

/** @type {(a: number, b: number) => number} */
const greatestCommonDivisor = (a, b) => (b === 0 ? a : greatestCommonDivisor(b, a % b));
