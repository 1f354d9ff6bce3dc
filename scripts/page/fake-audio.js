/** As much of an AudioContext as the player uses, with a clock that the test moves. */
export class FakeAudioContext {
  currentTime = 0;
  sources = [];

  createBuffer(channels, length, rate) {
    const samples = new Float32Array(length);
    return { duration: length / rate, getChannelData: () => samples };
  }

  createBufferSource() {
    const source = {
      connect() {},
      start: (when) => Object.assign(source, { startsAt: when, endsAt: when + source.buffer.duration }),
      stop: () => (source.endsAt = this.currentTime),
    };
    this.sources.push(source);
    return source;
  }

  /** The sources that are sounding, or are yet to. */
  get live() {
    return this.sources.filter((source) => source.endsAt > this.currentTime);
  }

  advanceTo(seconds) {
    const live = this.live;
    this.currentTime = seconds;
    live.filter((source) => source.endsAt <= seconds).forEach((source) => source.onended?.());
  }
}

export function tone(hertz, seconds, rate = 24000) {
  const length = Math.round(seconds * rate);
  return Float32Array.from({ length }, (_, i) => 0.5 * Math.sin((2 * Math.PI * hertz * i) / rate));
}
